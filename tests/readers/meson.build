support_sources += files('../support/tl-test-fingerprint.c', '../support/tl-test-show.c')

unit_tests += files(
  'test-damage.c',
  'test-hpc-classic.c',
  'test-hpc-database.c',
  'test-hpc-names.c',
  'test-hpc-raw.c',
  'test-legion.c',
  'test-locate.c',
  'test-memtrace.c',
  'test-rlog.c',
  'test-source.c',
  'test-tail.c',
  'test-tau-profile.c',
  'test-tau-trace.c',
)
