app_sources += files(
  'tl-column-chooser.c',
  'tl-name-cell.c',
  'tl-tree-columns.c',
  'tl-tree-model.c',
  'tl-tree-pane.c',
  'tl-value-cell.c',
)
