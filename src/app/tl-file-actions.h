#pragma once

#include <gtk/gtk.h>

/* The actions of TlTraceView that ask for a file: exports, pictures, saved views and comparing. */
void tl_file_actions_install (GtkWidgetClass *view_class);
