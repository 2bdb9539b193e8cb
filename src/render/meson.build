render_deps = [analysis_dep, cairo_dep, pango_dep]

render_lib = static_library('tl-render',
  'tl-arrows.c',
  'tl-canvas.c',
  'tl-curves.c',
  'tl-heatmap-painter.c',
  'tl-labels.c',
  'tl-raster.c',
  'tl-row-header.c',
  'tl-ruler.c',
  'tl-strips.c',
  'tl-theme.c',
  'tl-timeline-hit.c',
  'tl-timeline-layout.c',
  'tl-timeline-painter.c',
  'tl-utilisation.c',
  c_args: core_args,
  dependencies: render_deps,
)

render_dep = declare_dependency(link_with: render_lib, include_directories: '.',
                                dependencies: render_deps)
