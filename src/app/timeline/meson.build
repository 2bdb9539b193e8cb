app_sources += files(
  'tl-timeline-speech.c',
  'tl-timeline.c',
)
