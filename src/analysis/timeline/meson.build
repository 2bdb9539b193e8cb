analysis_sources += files(
  'tl-details.c',
  'tl-samples.c',
  'tl-waiting.c',
)
