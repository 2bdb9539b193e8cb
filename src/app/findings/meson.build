app_sources += files(
  'tl-findings-pane.c',
)
