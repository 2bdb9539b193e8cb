app_sources += files(
  'tl-export-dialog.c',
  'tl-export-job.c',
)
