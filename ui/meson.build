ui_resources = gnome.compile_resources('tl-resources', 'traceloom.gresource.xml',
  source_dir: ['.', '../data/icons'],
  c_name: 'tl',
)
