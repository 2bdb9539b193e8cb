analysis_deps = [model_dep, gio_dep]

analysis_sources = files(
  'tl-alignment.c',
  'tl-costs.c',
  'tl-filter.c',
  'tl-focus.c',
  'tl-formula.c',
  'tl-output.c',
  'tl-selection.c',
  'tl-summary.c',
  'tl-units.c',
)
subdir('compare')
subdir('findings')
subdir('memory')
subdir('timeline')
subdir('tree')
analysis_includes = include_directories('.', 'compare', 'findings', 'memory', 'timeline', 'tree')

analysis_lib = static_library('tl-analysis',
  analysis_sources,
  include_directories: analysis_includes,
  c_args: core_args,
  dependencies: analysis_deps,
)

analysis_dep = declare_dependency(link_with: analysis_lib, include_directories: analysis_includes,
                                  dependencies: analysis_deps)
