with_desktop = find_program('../support/with-desktop')
has_desktop = true
foreach tool : ['xvfb-run', 'openbox', 'xdotool', 'dbus-run-session', 'gdbus']
  has_desktop = has_desktop and find_program(tool, required: false).found()
endforeach

schemas_link = custom_target('test-schemas-link', output: 'schemas', depends: schemas, build_by_default: true,
                             command: ['ln', '-sfn', data_links['schemas'], '@OUTPUT@'])

ui_support_lib = static_library('tl-test-ui', '../support/tl-test-ui.c', '../support/tl-test-views.c',
                                c_args: gui_args,
                                dependencies: [support_dep, app_dep.partial_dependency(compile_args: true, includes: true)])

drag_source = executable('drag-source', '../support/drag-source.c', c_args: gui_args, dependencies: gtk_dep)

tsan_dep = []
if get_option('b_sanitize') == 'thread'
  wraps = []
  foreach name : ['mutex_lock', 'mutex_unlock', 'cond_wait', 'once_init_enter', 'once_init_leave', 'task_new',
                  'task_run_in_thread', 'thread_pool_new', 'thread_pool_push', 'thread_pool_free']
    wraps += '-Wl,--wrap=g_' + name
  endforeach
  tsan_dep = declare_dependency(sources: '../support/tl-test-tsan.c', link_args: wraps)
endif

ui_programs = {}
foreach source : ui_tests
  exe = executable(fs.stem(source), source, c_args: gui_args, link_with: ui_support_lib,
                   dependencies: [support_dep, app_dep, tsan_dep])
  ui_programs += {fs.stem(source).substring(5): exe}
endforeach

bench_window = executable('bench-window', '../bench/bench-window.c', c_args: gui_args,
                          link_with: ui_support_lib, dependencies: [support_dep, app_dep])

if not has_desktop
  warning('The UI tests need Xvfb, openbox, xdotool and D-Bus; build-aux/check installs them.')
  subdir_done()
endif

ui_test = {'suite': 'ui', 'env': test_env, 'protocol': 'tap', 'timeout': 900,
           'depends': [app_exe, cli_exe, drag_source, schemas_link]}

foreach name, exe : ui_programs
  # GTK leaks the X11 stream of each drop, with a stack too short to be suppressed by name.
  test(name, with_desktop, args: name == 'drop' ? ['env', 'ASAN_OPTIONS=detect_leaks=0', exe] : exe,
       kwargs: ui_test)
endforeach

test('high-contrast-at-scale-2', with_desktop, kwargs: ui_test,
     args: ['env', 'ADW_DEBUG_HIGH_CONTRAST=1', 'GDK_SCALE=2', ui_programs['settings'], '-p', '/settings/look'])

benchmark('window', with_desktop, args: [bench_window, files('../data/deep-recursion.ctf')],
          env: test_env, verbose: true)
