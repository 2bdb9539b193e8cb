formats_deps = [model_dep, gio_dep, zlib_dep, isal_dep, expat_dep, yaml_dep, dw_dep,
                demangler_dep, otf2_dep]

# tl-archive.c loads the library itself, when a file needs it.
archive_dep = dependency('libarchive', version: '>= 3.3.3', required: get_option('archive'),
                         include_type: 'system')
archive_args = archive_dep.found() ? ['-DHAVE_ARCHIVE'] : []
if archive_dep.found()
  formats_deps += [archive_dep.partial_dependency(compile_args: true, includes: true), dependency('dl')]
endif

reader_sources = []
subdir('chrome')
subdir('hpctoolkit')
subdir('legion')
subdir('memtrace')
subdir('otf2')
subdir('rlog')
subdir('tau')
subdir('vtf3')

formats_lib = static_library('tl-formats',
  'tl-archive.c',
  'tl-archive-cache.c',
  'tl-binary.c',
  'tl-demangle.c',
  'tl-folder.c',
  'tl-format.c',
  'tl-input.c',
  'tl-loader.c',
  'tl-locate.c',
  'tl-mpi.c',
  'tl-fast-gzip.c',
  'tl-parts.c',
  'tl-progress.c',
  'tl-ranges.c',
  'tl-registry.c',
  'tl-sample-writer.c',
  'tl-slice.c',
  'tl-source.c',
  'tl-tail.c',
  'tl-thread.c',
  'tl-unpack.c',
  'tl-xml.c',
  dw_dep.found() ? ['tl-dwarf.c'] : [],
  reader_sources,
  c_args: core_args + archive_args,
  gnu_symbol_visibility: 'hidden',
  dependencies: formats_deps,
)

formats_dep = declare_dependency(link_with: formats_lib, include_directories: '.',
                                 dependencies: formats_deps)
