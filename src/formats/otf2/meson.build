reader_sources += files('tl-otf2.c')

if otf2_dep.found()
  reader_sources += files(
    'tl-otf2-archive.c',
    'tl-otf2-check.c',
    'tl-otf2-definitions.c',
    'tl-otf2-events.c',
    'tl-otf2-heap.c',
    'tl-otf2-measures.c',
  )
endif
