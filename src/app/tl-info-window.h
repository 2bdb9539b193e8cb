#pragma once

#include "tl-trace.h"

#include <adwaita.h>

/* What a trace says about its run, and the list of its warnings. */
#define TL_TYPE_INFO_WINDOW (tl_info_window_get_type ())
G_DECLARE_FINAL_TYPE (TlInfoWindow, tl_info_window, TL, INFO_WINDOW, AdwWindow)

GtkWindow *tl_info_window_new (GtkWindow *parent, TlTrace *trace, gboolean show_warnings);

/* Appends a row with a key above its value, which looks and acts like a link if asked. */
void tl_info_list_append (GtkListBox *list, const char *key, const char *value, gboolean is_link);
