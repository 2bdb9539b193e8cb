#pragma once

#include <gtk/gtk.h>

/* Keeps where the user leaves a vertical pane's handle in a setting, as the lower child's share of
 * the height. `key` is static. */
void tl_pane_share_bind (GtkPaned *paned, const char *key);
