app_sources += files(
  'tl-heatmap-view.c',
  'tl-memory-pane.c',
)
