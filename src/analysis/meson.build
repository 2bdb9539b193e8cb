analysis_deps = [model_dep, gio_dep]

analysis_lib = static_library('tl-analysis',
  'tl-alignment.c',
  'tl-blocks.c',
  'tl-call-paths.c',
  'tl-call-tree.c',
  'tl-costs.c',
  'tl-derived.c',
  'tl-details.c',
  'tl-filter.c',
  'tl-focus.c',
  'tl-formula.c',
  'tl-heatmap.c',
  'tl-row-text.c',
  'tl-samples.c',
  'tl-selection.c',
  'tl-summary.c',
  'tl-totals.c',
  'tl-tree-rows.c',
  'tl-units.c',
  'tl-waiting.c',
  c_args: core_args,
  dependencies: analysis_deps,
)

analysis_dep = declare_dependency(link_with: analysis_lib, include_directories: '.',
                                  dependencies: analysis_deps)
