reader_sources += files(
  'tl-rlog.c',
  'tl-rlog-arrows.c',
  'tl-rlog-dump.c',
  'tl-rlog-import.c',
  'tl-rlog-merge.c',
  'tl-rlog-parse.c',
)
