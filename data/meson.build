datadir = get_option('datadir')

foreach program : build_gui ? ['traceloom', 'traceloom-cli'] : ['traceloom-cli']
  install_man('man' / program + '.1')
  install_data('completion' / program + '.bash', rename: program,
               install_dir: datadir / 'bash-completion' / 'completions')
endforeach
install_data('completion/_traceloom', install_dir: datadir / 'zsh' / 'site-functions')

if not build_gui
  subdir_done()
endif

desktop_file = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)

metainfo_file = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)

legion_globs = []
foreach node : range(256)
  legion_globs += '    <glob pattern="prof_@0@.gz"/>'.format(node)
endforeach

mime_file = i18n.merge_file(
  input: configure_file(input: app_id + '.mime.xml.in', output: app_id + '.mime.xml',
                        configuration: {'LEGION_GLOBS': '\n'.join(legion_globs)}),
  output: app_id + '.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'mime' / 'packages',
)

# The program's own copy; see tl-settings.c.
schemas = custom_target('schemas',
  input: app_id + '.gschema.xml',
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir', '@OUTDIR@',
            meson.current_source_dir()],
  install: true,
  install_dir: datadir / 'traceloom',
)

icons_dir = datadir / 'icons' / 'hicolor'
install_data('icons' / app_id + '.svg', install_dir: icons_dir / 'scalable' / 'apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: icons_dir / 'symbolic' / 'apps')
install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0' / 'schemas')
install_subdir('samples', install_dir: datadir / 'traceloom')

meson.add_install_script(find_program('../build-aux/update-caches'), datadir)
