app_deps = [export_dep, formats_dep, index_dep, render_dep, gtk_dep, adwaita_dep, sourceview_dep]
data_dir = get_option('prefix') / get_option('datadir')
locale_dir = get_option('prefix') / get_option('localedir')

app_sources = files(
  'tl-application.c',
  'tl-array-model.c',
  'tl-details-pane.c',
  'tl-document-actions.c',
  'tl-document.c',
  'tl-drop-area.c',
  'tl-file-actions.c',
  'tl-follower.c',
  'tl-info-window.c',
  'tl-install.c',
  'tl-load-options.c',
  'tl-page.c',
  'tl-painted.c',
  'tl-pane-share.c',
  'tl-pane.c',
  'tl-pictures.c',
  'tl-plot.c',
  'tl-portal.c',
  'tl-preferences.c',
  'tl-query.c',
  'tl-recent.c',
  'tl-save.c',
  'tl-selection-bar.c',
  'tl-settings.c',
  'tl-trace-view.c',
  'tl-welcome.c',
  'tl-window.c',
)
subdir('compare')
subdir('export')
subdir('findings')
subdir('index')
subdir('memory')
subdir('saved')
subdir('timeline')
subdir('tree')
app_includes = include_directories('.', 'compare', 'export', 'findings', 'index', 'memory', 'saved',
                                   'timeline', 'tree')

# A library, so that the UI tests link the very code that is installed.
app_lib = static_library('tl-app',
  app_sources,
  ui_resources,
  include_directories: app_includes,
  c_args: gui_args + [
    '-DTL_PREFIX="@0@"'.format(get_option('prefix')),
    '-DTL_BINDIR="@0@"'.format(get_option('prefix') / get_option('bindir')),
    '-DTL_DATA_DIR="@0@"'.format(data_dir / 'traceloom'),
    '-DTL_LOCALE_DIR="@0@"'.format(locale_dir),
  ],
  dependencies: app_deps,
)

app_dep = declare_dependency(link_whole: app_lib, include_directories: app_includes, dependencies: app_deps)

app_exe = executable('traceloom', 'main.c', c_args: gui_args, dependencies: app_dep, install: true)

# These let a program that runs from the build folder find its data.
data_links = {
  'catalogues': meson.project_build_root() / 'po',
  'samples': meson.project_source_root() / 'data' / 'samples',
  'schemas': meson.project_build_root() / 'data',
}
foreach name, folder : data_links
  custom_target(name + '-link', output: name, command: ['ln', '-sfn', folder, '@OUTPUT@'],
                build_by_default: true)
endforeach
