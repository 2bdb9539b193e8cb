app_sources += files(
  'tl-cache-group.c',
  'tl-loading-view.c',
)
