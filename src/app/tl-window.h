#pragma once

#include <adwaita.h>

#define TL_TYPE_WINDOW (tl_window_get_type ())
G_DECLARE_FINAL_TYPE (TlWindow, tl_window, TL, WINDOW, AdwApplicationWindow)

TlWindow *tl_window_new (GtkApplication *application);

/* Opens a tab for each trace that the files and folders belong to. */
void tl_window_open (TlWindow *self, GFile **files, guint n_files);
