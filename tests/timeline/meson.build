unit_tests += files('test-palette.c', 'test-selection-figures.c')
ui_tests += files('test-links.c')
