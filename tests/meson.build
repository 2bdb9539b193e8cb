test_env = environment({
  'G_TEST_SRCDIR': meson.project_source_root(),
  'G_SLICE': 'always-malloc',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'support' / 'leaks.supp',
  'TRACELOOM_CLI': cli_exe.full_path(),
})

support_lib = static_library('tl-test',
  'support/tl-test.c',
  'support/tl-test-memtrace.c',
  'support/tl-test-random.c',
  'support/tl-test-tau.c',
  c_args: core_args,
  dependencies: [formats_dep, render_dep],
)
support_dep = declare_dependency(link_with: support_lib, include_directories: 'support',
                                 dependencies: [formats_dep, render_dep])

foreach name : ['call-tree', 'cli', 'columns', 'contexts', 'damage', 'heap', 'legion', 'locate',
                'memtrace', 'painters', 'rlog', 'series', 'sort', 'source', 'tau-profile', 'tau-trace', 'units']
  exe = executable('test-' + name, 'unit' / 'test-' + name + '.c', c_args: core_args,
                   dependencies: support_dep)
  test(name, exe, suite: 'unit', env: test_env, protocol: 'tap', timeout: 300, depends: cli_exe)
endforeach

benchmark('views', executable('bench-views', 'bench/bench-views.c', c_args: core_args,
                              dependencies: support_dep),
          env: test_env, timeout: 900, verbose: true)

test('translatable', find_program('scripts/test-translatable'), suite: 'project', env: test_env)

if build_gui
  with_desktop = find_program('support/with-desktop')
  has_desktop = true
  foreach tool : ['xvfb-run', 'openbox', 'xdotool', 'dbus-run-session', 'gdbus']
    has_desktop = has_desktop and find_program(tool, required: false).found()
  endforeach

  ui_support_lib = static_library('tl-test-ui', 'support/tl-test-ui.c', c_args: gui_args,
                                  dependencies: [support_dep, app_dep.partial_dependency(compile_args: true, includes: true)])

  foreach name : ['views', 'window']
    exe = executable('test-' + name, 'ui' / 'test-' + name + '.c', c_args: gui_args,
                     link_with: ui_support_lib, dependencies: [support_dep, app_dep])
    if has_desktop
      test(name, with_desktop, args: exe, suite: 'ui', env: test_env, protocol: 'tap', timeout: 600)
    endif
  endforeach

  bench_window = executable('bench-window', 'bench/bench-window.c', c_args: gui_args,
                            link_with: ui_support_lib, dependencies: [support_dep, app_dep])

  if has_desktop
    benchmark('window', with_desktop, args: [bench_window, files('data/deep-recursion.ctf')],
              env: test_env, verbose: true)
    test('installed', with_desktop, args: [files('scripts/test-installed'), meson.project_build_root()],
         suite: 'ui', env: test_env, timeout: 300, depends: [app_exe, cli_exe, desktop_file])
  else
    warning('The UI tests need Xvfb, openbox, xdotool and D-Bus; build-aux/check installs them.')
  endif

  desktop_file_validate = find_program('desktop-file-validate', required: false)
  if desktop_file_validate.found()
    test('desktop-entry', desktop_file_validate, args: desktop_file, suite: 'project')
  endif
endif
