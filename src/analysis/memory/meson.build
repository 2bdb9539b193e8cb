analysis_sources += files(
  'tl-blocks.c',
  'tl-heatmap.c',
)
