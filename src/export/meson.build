export_deps = [analysis_dep, formats_dep]

export_lib = static_library('tl-export',
  'tl-chrome-writer.c',
  'tl-events.c',
  'tl-export.c',
  'tl-folded-writer.c',
  'tl-merge.c',
  'tl-otf2-writer.c',
  'tl-span-walk.c',
  'tl-threads.c',
  'tl-vtf3-writer.c',
  c_args: core_args,
  dependencies: export_deps,
)

export_dep = declare_dependency(link_with: export_lib, include_directories: '.',
                                dependencies: export_deps)
