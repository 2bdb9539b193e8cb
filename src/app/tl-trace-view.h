#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* The views of one trace, under their toolbar. Emits "ready" once, when they have all been
 * painted with their data. */
#define TL_TYPE_TRACE_VIEW (tl_trace_view_get_type ())
G_DECLARE_FINAL_TYPE (TlTraceView, tl_trace_view, TL, TRACE_VIEW, AdwBin)

/* `options` is put at the end of the toolbar, and must have no parent. */
TlTraceView *tl_trace_view_new (TlTrace *trace, GtkWidget *options);
TlDocument *tl_trace_view_get_document (TlTraceView *self);
