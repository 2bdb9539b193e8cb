#pragma once

#include <gtk/gtk.h>

/* Saving what a tab shows. `widget` is any widget of the tab. */

typedef void (*TlSaveFunc) (GtkWidget *widget, GFile *file);

/* Asks where to save, through the portal in a sandbox. `chosen` is not called if the user cancels
 * or the widget is gone by then. */
void tl_save_choose (GtkWidget *widget, const char *title, const char *name, TlSaveFunc chosen);

/* The same for a file or folder that is there. */
void tl_choose_file (GtkWidget *widget, const char *title, TlSaveFunc chosen);
void tl_choose_folder (GtkWidget *widget, const char *title, TlSaveFunc chosen);

/* Replaces the file as a whole, in the background, and tells the user how that went. */
void tl_save_bytes (GtkWidget *widget, GFile *file, GBytes *bytes);

/* Shows a line of plain text for a while. */
void tl_toast (GtkWidget *widget, const char *text);
