support_sources += files('tl-test-heap.c', '../support/tl-test-cli.c')
unit_tests += files(
  'test-bins.c',
  'test-conditions.c',
  'test-heap.c',
  'test-memory-cli.c',
  'test-memory-painters.c',
)
ui_tests += files('test-memory-pane.c')
benchmarks += files('bench-filters.c')
