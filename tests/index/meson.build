unit_tests += files('test-index.c')
ui_tests += files('test-index-window.c')

make_tau = executable('make-tau', 'make-tau.c', c_args: core_args, dependencies: gobject_dep)
