if find_program('zsh', required: false).found()
  test('manuals', find_program('test-manuals'), args: cli_exe, suite: 'project', env: test_env,
       timeout: 300)
endif

mandoc = find_program('mandoc', required: false)
if mandoc.found()
  test('man-pages', mandoc, suite: 'project',
       args: ['-Tlint', '-Werror', files('../../data/man/traceloom.1', '../../data/man/traceloom-cli.1')])
endif

if find_program('zstd', required: false).found() and archive_dep.found() and otf2_dep.found()
  test('brought', find_program('test-brought'), args: cli_exe, suite: 'project', env: test_env, timeout: 600)
endif

# Sanitizers reserve more memory than the cap allows.
if get_option('b_sanitize') == 'none' and yaml_dep.found()
  test('limits', find_program('test-limits'), args: [cli_exe, make_tau], suite: 'project', env: test_env,
       timeout: 600)
endif

if not build_gui
  subdir_done()
endif

desktop_file_validate = find_program('desktop-file-validate', required: false)
if desktop_file_validate.found()
  test('desktop-entry', desktop_file_validate, args: desktop_file, suite: 'project')
endif

appstreamcli = find_program('appstreamcli', required: false)
if appstreamcli.found()
  test('metainfo', appstreamcli, args: ['validate', '--no-net', metainfo_file], suite: 'project',
       timeout: 300)
endif

if has_desktop
  foreach name, argument : {'german': app_exe, 'installed': meson.project_build_root(), 'screen-reader': app_exe}
    test(name, with_desktop, args: [files('test-' + name), argument], kwargs: ui_test)
  endforeach
endif
