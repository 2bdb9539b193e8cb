render_sources += files(
  'tl-heatmap-painter.c',
)
