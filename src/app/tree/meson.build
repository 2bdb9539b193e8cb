app_sources += files(
  'tl-column-chooser.c',
  'tl-context-menu.c',
  'tl-flame-view.c',
  'tl-formula-editor.c',
  'tl-name-cell.c',
  'tl-row-finder.c',
  'tl-scrolling.c',
  'tl-spread-pane.c',
  'tl-spread-view.c',
  'tl-tree-actions.c',
  'tl-tree-chips.c',
  'tl-tree-columns.c',
  'tl-tree-export.c',
  'tl-tree-header.c',
  'tl-tree-model.c',
  'tl-tree-pane.c',
  'tl-tree-row.c',
  'tl-tree-state.c',
  'tl-tree-table.c',
  'tl-value-cell.c',
)

if sourceview_dep.found()
  app_sources += files('tl-cost-gutter.c', 'tl-source-pane.c')
endif
