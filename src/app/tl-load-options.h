#pragma once

#include <gtk/gtk.h>

/* The button for choices that make a new snapshot of the trace. It activates "page.align-clocks",
 * "page.load-nodes" and "page.choose-symbols". `nodes` is NULL if there are none to choose. */
GtkWidget *tl_load_options_new (gboolean can_align,
                                gboolean is_aligned,
                                const char *nodes,
                                gboolean lacks_symbols);
