analysis_sources += files(
  'tl-details.c',
  'tl-legend.c',
  'tl-matrix.c',
  'tl-samples.c',
  'tl-search.c',
  'tl-shares.c',
  'tl-statistics.c',
  'tl-steps.c',
  'tl-waiting.c',
)
