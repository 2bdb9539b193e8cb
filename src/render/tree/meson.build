render_sources += files(
  'tl-flame-painter.c',
  'tl-spread-painter.c',
)
