reader_sources += files(
  'tl-memtrace.c',
  'tl-memtrace-decoder.c',
  'tl-memtrace-dump.c',
  'tl-memtrace-import.c',
  'tl-memtrace-locations.c',
  'tl-memtrace-stack.c',
)
