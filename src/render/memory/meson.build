render_sources += files(
  'tl-chart-painter.c',
  'tl-heatmap-painter.c',
  'tl-memory-frame.c',
  'tl-memory-text.c',
)
