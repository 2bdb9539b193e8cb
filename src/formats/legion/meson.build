reader_sources += files(
  'tl-legion.c',
  'tl-legion-collect.c',
  'tl-legion-decoder.c',
  'tl-legion-details.c',
  'tl-legion-dump.c',
  'tl-legion-events.c',
  'tl-legion-instances.c',
  'tl-legion-log.c',
  'tl-legion-machine.c',
  'tl-legion-names.c',
  'tl-legion-timeline.c',
)
