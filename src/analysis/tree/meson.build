analysis_sources += files(
  'tl-call-paths.c',
  'tl-call-tree.c',
  'tl-derived.c',
  'tl-row-text.c',
  'tl-totals.c',
  'tl-tree-rows.c',
)
