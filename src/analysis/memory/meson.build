analysis_sources += files(
  'tl-block-list.c',
  'tl-block-peak.c',
  'tl-blocks.c',
  'tl-condition.c',
  'tl-condition-parser.c',
  'tl-groups.c',
  'tl-heatmap.c',
  'tl-live-chart.c',
  'tl-memo.c',
  'tl-pattern.c',
  'tl-sieve.c',
  'tl-stacks.c',
)
