render_deps = [analysis_dep, cairo_dep, pango_dep]

render_sources = files(
  'tl-canvas.c',
  'tl-labels.c',
  'tl-picture.c',
  'tl-raster.c',
  'tl-ruler.c',
  'tl-theme.c',
)
subdir('compare')
subdir('memory')
subdir('timeline')
subdir('tree')
render_includes = include_directories('.', 'compare', 'memory', 'timeline', 'tree')

render_lib = static_library('tl-render',
  render_sources,
  include_directories: render_includes,
  c_args: core_args,
  dependencies: render_deps,
)

render_dep = declare_dependency(link_with: render_lib, include_directories: render_includes,
                                dependencies: render_deps)
