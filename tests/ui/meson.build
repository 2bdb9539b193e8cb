with_desktop = find_program('../support/with-desktop')
has_desktop = true
foreach tool : ['xvfb-run', 'openbox', 'xdotool', 'dbus-run-session', 'gdbus']
  has_desktop = has_desktop and find_program(tool, required: false).found()
endforeach

ui_support_lib = static_library('tl-test-ui', '../support/tl-test-ui.c', c_args: gui_args,
                                dependencies: [support_dep, app_dep.partial_dependency(compile_args: true, includes: true)])

foreach name : ['views', 'window']
  exe = executable('test-' + name, 'test-' + name + '.c', c_args: gui_args,
                   link_with: ui_support_lib, dependencies: [support_dep, app_dep])
  if has_desktop
    test(name, with_desktop, args: exe, suite: 'ui', env: test_env, protocol: 'tap', timeout: 600)
  endif
endforeach

bench_window = executable('bench-window', '../bench/bench-window.c', c_args: gui_args,
                          link_with: ui_support_lib, dependencies: [support_dep, app_dep])

if has_desktop
  benchmark('window', with_desktop, args: [bench_window, files('../data/deep-recursion.ctf')],
            env: test_env, verbose: true)
  test('installed', with_desktop, args: [files('../scripts/test-installed'), meson.project_build_root()],
       suite: 'ui', env: test_env, timeout: 300, depends: [app_exe, cli_exe, desktop_file])
else
  warning('The UI tests need Xvfb, openbox, xdotool and D-Bus; build-aux/check installs them.')
endif

desktop_file_validate = find_program('desktop-file-validate', required: false)
if desktop_file_validate.found()
  test('desktop-entry', desktop_file_validate, args: desktop_file, suite: 'project')
endif
