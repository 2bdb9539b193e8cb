support_sources += files('../support/tl-test-run.c')
unit_tests += files(
  'test-comparison.c',
  'test-findings-cli.c',
  'test-findings.c',
)

ui_tests += files('test-findings-window.c')
