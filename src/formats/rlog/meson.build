reader_sources += files(
  'tl-rlog.c',
  'tl-rlog-dump.c',
  'tl-rlog-import.c',
  'tl-rlog-parse.c',
)
