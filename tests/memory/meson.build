unit_tests += files(
  'test-heap.c',
)
ui_tests += files('test-memory-pane.c')
