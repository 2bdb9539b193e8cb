build_id = vcs_tag(command: [meson.current_source_dir() / 'hash-sources'],
                   input: 'tl-build-id.h.in', output: 'tl-build-id.h')

index_lib = static_library('tl-index',
  'tl-codec.c',
  'tl-crc.c',
  'tl-index-cache.c',
  'tl-index-file.c',
  'tl-index-job.c',
  'tl-index-key.c',
  'tl-receipt.c',
  'tl-sources.c',
  'tl-trace-check.c',
  'tl-trace-codec.c',
  build_id,
  c_args: core_args,
  dependencies: formats_dep,
)

index_dep = declare_dependency(link_with: index_lib, include_directories: '.',
                               dependencies: formats_dep)
