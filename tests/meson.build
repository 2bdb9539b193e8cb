named_code = executable('named-code', 'support/named-code.c', pie: true,
                        override_options: ['debug=true', 'b_sanitize=none', 'b_lto=false'])

test_env = environment({
  'G_TEST_SRCDIR': meson.project_source_root(),
  'G_SLICE': 'always-malloc',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'support' / 'leaks.supp',
  'TRACELOOM_CLI': cli_exe.full_path(),
  'TRACELOOM_NAMED_CODE': named_code.full_path(),
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
})

support_sources = files(
  'support/tl-test.c',
  'support/tl-test-hpc.c',
  'support/tl-test-memtrace.c',
  'support/tl-test-random.c',
  'support/tl-test-tau.c',
)
unit_tests = files(
  'unit/test-cli.c',
  'unit/test-columns.c',
  'unit/test-contexts.c',
  'unit/test-painters.c',
  'unit/test-samples.c',
  'unit/test-series.c',
  'unit/test-sort.c',
  'unit/test-units.c',
)
ui_tests = files(
  'ui/test-drop.c',
  'ui/test-follow.c',
  'ui/test-saved.c',
  'ui/test-settings.c',
  'ui/test-stress.c',
  'ui/test-views.c',
  'ui/test-window.c',
)
benchmarks = files('bench/bench-views.c')

# Each adds to the lists above.
foreach area : ['exchange', 'findings', 'index', 'memory', 'readers', 'timeline', 'tree']
  subdir(area)
endforeach

support_deps = [export_dep, formats_dep, index_dep, render_dep]
support_lib = static_library('tl-test', support_sources, c_args: core_args,
                             include_directories: 'support', dependencies: support_deps)
support_dep = declare_dependency(link_with: support_lib, include_directories: 'support',
                                 dependencies: support_deps)

# Rows of test tables leave out the fields at their end that are 0.
test_args = [core_args, '-Wno-missing-field-initializers']

foreach source : unit_tests
  exe = executable(fs.stem(source), source, c_args: test_args, dependencies: support_dep)
  test(fs.stem(source).substring(5), exe, suite: 'unit', env: test_env, protocol: 'tap',
       timeout: 600, depends: [cli_exe, named_code])
endforeach

bench_programs = {}
foreach source : benchmarks
  exe = executable(fs.stem(source), source, c_args: test_args, dependencies: support_dep)
  bench_programs += {fs.stem(source): exe}
  benchmark(fs.stem(source).substring(6), exe, env: test_env, timeout: 900, verbose: true)
endforeach

bench_cancel = executable('bench-cancel', 'bench/bench-cancel.c', c_args: test_args, dependencies: support_dep)
benchmark('scale', find_program('bench/bench-scale'),
          args: [cli_exe, make_tau, bench_programs['bench-views'], bench_cancel], env: test_env, timeout: 3600, verbose: true)

test('translatable', find_program('scripts/test-translatable'), suite: 'project', env: test_env)

subdir('fuzz')

if build_gui
  subdir('ui')
endif
