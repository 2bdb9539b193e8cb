unit_tests += files(
  'test-call-tree.c',
  'test-formula.c',
)
ui_tests += files('test-tree-pane.c')
