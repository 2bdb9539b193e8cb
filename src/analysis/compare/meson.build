analysis_sources += files(
  'tl-comparison-csv.c',
  'tl-comparison.c',
  'tl-name-match.c',
)
