reader_sources += files(
  'tl-vtf3-import.c',
  'tl-vtf3.c',
)
