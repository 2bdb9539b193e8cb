app_sources += files(
  'tl-band-editor.c',
  'tl-block-model.c',
  'tl-block-table.c',
  'tl-chart-panel.c',
  'tl-chart-view.c',
  'tl-condition-editor.c',
  'tl-filter-sentence.c',
  'tl-heatmap-view.c',
  'tl-memory-pane.c',
)
