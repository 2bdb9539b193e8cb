#pragma once

#include <gtk/gtk.h>

/* Saving the views of a tab as PNG, SVG or PDF. A view is a TlPainted, or a table or list that has
 * been given a title. */

void tl_pictures_set_title (gpointer widget, const char *title);

/* Lists the views in sight below `tab`, as items that give their index to `action`. */
void tl_pictures_fill_menu (GtkWidget *tab, GMenu *menu, const char *action);

/* Asks where to save the view with that index; with -1, the focused view or else the first. */
void tl_pictures_choose (GtkWidget *tab, int index);

/* The file's name gives the type. */
void tl_pictures_save (GtkWidget *view, GFile *file);
