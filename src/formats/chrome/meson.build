reader_sources += files(
  'tl-chrome-build.c',
  'tl-chrome-collect.c',
  'tl-chrome-events.c',
  'tl-chrome-profile.c',
  'tl-chrome.c',
  'tl-json.c',
)
