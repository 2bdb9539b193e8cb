app_sources += files(
  'tl-change-flame.c',
  'tl-change-table.c',
  'tl-compare-window.c',
  'tl-run-view.c',
)
