reader_sources += files(
  'tl-tau.c',
  'tl-tau-dump.c',
  'tl-tau-edf.c',
  'tl-tau-files.c',
  'tl-tau-names.c',
  'tl-tau-profile.c',
  'tl-tau-profile-file.c',
  'tl-tau-profile-tree.c',
  'tl-tau-records.c',
  'tl-tau-thread.c',
  'tl-tau-trace.c',
)
