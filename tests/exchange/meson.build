support_sources += files('tl-test-exchange.c')

unit_tests += files(
  'test-chrome.c',
  'test-convert.c',
  'test-exchange-damage.c',
  'test-export.c',
  'test-otf2.c',
  'test-round-trip.c',
  'test-vtf3.c',
)

benchmarks += files('bench-export.c')
ui_tests += files('test-export-dialog.c')
