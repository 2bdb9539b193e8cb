render_sources += files(
  'tl-arrows.c',
  'tl-curves.c',
  'tl-row-header.c',
  'tl-strips.c',
  'tl-timeline-hit.c',
  'tl-timeline-layout.c',
  'tl-timeline-painter.c',
  'tl-utilisation.c',
)
