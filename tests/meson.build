named_code = executable('named-code', 'support/named-code.c', pie: true,
                        override_options: ['debug=true', 'b_sanitize=none', 'b_lto=false'])

test_env = environment({
  'G_TEST_SRCDIR': meson.project_source_root(),
  'G_SLICE': 'always-malloc',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'support' / 'leaks.supp',
  'TRACELOOM_CLI': cli_exe.full_path(),
  'TRACELOOM_NAMED_CODE': named_code.full_path(),
})

support_lib = static_library('tl-test',
  'support/tl-test.c',
  'support/tl-test-hpc.c',
  'support/tl-test-memtrace.c',
  'support/tl-test-random.c',
  'support/tl-test-tau.c',
  c_args: core_args,
  dependencies: [formats_dep, render_dep],
)
support_dep = declare_dependency(link_with: support_lib, include_directories: 'support',
                                 dependencies: [formats_dep, render_dep])

unit_tests = ['call-tree', 'cli', 'columns', 'contexts', 'damage', 'formula', 'heap', 'hpc-classic',
              'hpc-database', 'hpc-names', 'hpc-raw', 'legion', 'locate', 'memtrace', 'painters', 'rlog',
              'samples', 'series', 'sort', 'source', 'tau-profile', 'tau-trace', 'units']

# Rows of test tables leave out the fields at their end that are 0.
foreach name : unit_tests
  exe = executable('test-' + name, 'unit' / 'test-' + name + '.c',
                   c_args: [core_args, '-Wno-missing-field-initializers'], dependencies: support_dep)
  test(name, exe, suite: 'unit', env: test_env, protocol: 'tap', timeout: 600,
       depends: [cli_exe, named_code])
endforeach

benchmark('views', executable('bench-views', 'bench/bench-views.c', c_args: core_args,
                              dependencies: support_dep),
          env: test_env, timeout: 900, verbose: true)

test('translatable', find_program('scripts/test-translatable'), suite: 'project', env: test_env)

if build_gui
  subdir('ui')
endif
