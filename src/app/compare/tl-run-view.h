#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* One of two runs that are compared: its name and its timeline, with the keys that zoom. */
#define TL_TYPE_RUN_VIEW (tl_run_view_get_type ())
G_DECLARE_FINAL_TYPE (TlRunView, tl_run_view, TL, RUN_VIEW, AdwBin)

GtkWidget *tl_run_view_new (TlDocument *document, const char *title);
