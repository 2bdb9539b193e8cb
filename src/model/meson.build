model_deps = [gobject_dep, math_dep]

model_lib = static_library('tl-model',
  'tl-builder.c',
  'tl-builder-finish.c',
  'tl-builder-join.c',
  'tl-column.c',
  'tl-contexts.c',
  'tl-error.c',
  'tl-heap-writer.c',
  'tl-id-map.c',
  'tl-lane-packer.c',
  'tl-live-curve.c',
  'tl-matcher.c',
  'tl-series.c',
  'tl-series-writer.c',
  'tl-sort.c',
  'tl-span-stack.c',
  'tl-store.c',
  'tl-symbols.c',
  'tl-trace.c',
  'tl-trace-shift.c',
  'tl-vector.c',
  c_args: core_args,
  dependencies: model_deps,
)

model_dep = declare_dependency(link_with: model_lib, include_directories: '.',
                               dependencies: model_deps)
