ui_resources = gnome.compile_resources('tl-resources', 'traceloom.gresource.xml',
  source_dir: ['.', '../data/icons'],
  c_name: 'tl',
)

foreach area : ['compare', 'export', 'findings', 'index', 'memory', 'saved', 'timeline', 'tree']
  ui_resources += gnome.compile_resources('tl-@0@-resources'.format(area),
                                          area / area + '.gresource.xml', source_dir: area,
                                          c_name: 'tl_' + area)
endforeach
