model_deps = [gobject_dep, math_dep]

# Anonymous mappings and madvise() are beyond POSIX.
pages_lib = static_library('tl-pages', 'tl-pages.c', c_args: core_args + ['-D_DEFAULT_SOURCE'],
                           dependencies: model_deps)

# The compiler inlines a public function only if no other library could replace it.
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
  'tl-row-sorter.c',
  'tl-scope.c',
  'tl-series.c',
  'tl-series-writer.c',
  'tl-sort.c',
  'tl-span-stack.c',
  'tl-spill.c',
  'tl-store.c',
  'tl-symbols.c',
  'tl-trace.c',
  'tl-trace-shift.c',
  'tl-vector.c',
  c_args: core_args,
  gnu_symbol_visibility: 'hidden',
  link_with: pages_lib,
  dependencies: model_deps,
)

model_dep = declare_dependency(link_with: model_lib, include_directories: '.',
                               dependencies: model_deps)
