unit_tests += files(
  'test-call-tree.c',
  'test-formula.c',
  'test-tree-shapes.c',
)
ui_tests += files('test-tree-pane.c')
