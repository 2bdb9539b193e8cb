project('traceloom', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.62.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'io.github.traceloom.Traceloom'
cc = meson.get_compiler('c')
fs = import('fs')
i18n = import('i18n')

gtk_dep = dependency('gtk4', version: '>= 4.8', required: get_option('gui'), include_type: 'system')
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui'),
                         include_type: 'system')
build_gui = gtk_dep.found() and adwaita_dep.found()
sourceview_dep = dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system',
                            required: get_option('sourceview').disable_auto_if(not build_gui))

# Clusters have GLib 2.68, so the command-line tool alone asks for no more.
glib_floor = build_gui ? '2.74' : '2.68'
gobject_dep = dependency('gobject-2.0', version: '>= ' + glib_floor, include_type: 'system')
gio_dep = dependency('gio-2.0', version: '>= ' + glib_floor, include_type: 'system')
zlib_dep = dependency('zlib', include_type: 'system')
isal_dep = dependency('libisal', required: get_option('isal'), include_type: 'system')
expat_dep = dependency('expat', include_type: 'system')
yaml_dep = dependency('yaml-0.1', required: get_option('yaml'), include_type: 'system')
dw_dep = dependency('libdw', required: get_option('libdw'), include_type: 'system')
otf2_dep = dependency('otf2', version: '>= 3.0', required: get_option('otf2'), include_type: 'system')
# The C++ run-time library is wherever GCC is, and has the demangler.
demangler_dep = cc.find_library('stdc++', required: get_option('demangler'))
cairo_dep = dependency('cairo', include_type: 'system')
pango_dep = dependency('pangocairo', include_type: 'system')
math_dep = cc.find_library('m', required: false)

# Newer API is a compile error, and later deprecations stay quiet.
core_args = ['-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68',
             '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68']
gui_args = ['-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
            '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
            '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
            '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
            '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
            '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2']

add_project_arguments(
  '-D_XOPEN_SOURCE=700',
  '-DG_LOG_DOMAIN="Traceloom"',
  '-DGETTEXT_PACKAGE="traceloom"',
  '-DTL_APP_ID="@0@"'.format(app_id),
  '-DTL_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wfloat-conversion', '-Wformat=2', '-Wmissing-prototypes', '-Wold-style-definition',
    '-Wpointer-arith', '-Wshadow', '-Wstrict-prototypes', '-Wundef', '-Wvla', '-Wwrite-strings',
    # Callbacks have the parameters that GLib gives them.
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

foreach name, dep : {'DEMANGLER': demangler_dep, 'ISAL': isal_dep, 'LIBDW': dw_dep, 'OTF2': otf2_dep,
                     'SOURCEVIEW': sourceview_dep, 'YAML': yaml_dep}
  if dep.found()
    add_project_arguments('-DHAVE_' + name, language: 'c')
  endif
endforeach

subdir('src/model')
subdir('src/formats')
subdir('src/index')
subdir('src/analysis')
subdir('src/export')
subdir('src/render')
subdir('src/cli')

if build_gui
  gnome = import('gnome')
  subdir('ui')
  subdir('src/app')
  subdir('po')
endif

subdir('data')

if get_option('tests')
  subdir('tests')
  subdir('tests/scripts')
endif
