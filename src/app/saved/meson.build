app_sources += files(
  'tl-bookmarks.c',
  'tl-saved-filter.c',
  'tl-saved-view.c',
  'tl-view-file.c',
  'tl-view-keeper.c',
)
