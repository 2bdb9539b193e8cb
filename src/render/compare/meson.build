render_sources += files('tl-change-painter.c')
