#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* Two runs: their timelines on one scale, and what has changed within the selection of each. */
#define TL_TYPE_COMPARE_WINDOW (tl_compare_window_get_type ())
G_DECLARE_FINAL_TYPE (TlCompareWindow, tl_compare_window, TL, COMPARE_WINDOW, AdwWindow)

/* Compares a document's trace, as the run before, with the one at a path, which it loads. */
void tl_compare_window_present (GtkWidget *parent, TlDocument *before, const char *after_path);
