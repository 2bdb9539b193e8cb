#pragma once

#include "tl-view-keeper.h"

#include <adwaita.h>

/* The views of one trace, under their toolbar. Emits "ready" once, when they have all been
 * painted with their data. */
#define TL_TYPE_TRACE_VIEW (tl_trace_view_get_type ())
G_DECLARE_FINAL_TYPE (TlTraceView, tl_trace_view, TL, TRACE_VIEW, AdwBin)

/* `options` is put at the end of the toolbar, and must have no parent. */
TlTraceView *tl_trace_view_new (TlTrace *trace, GtkWidget *options);
TlDocument *tl_trace_view_get_document (TlTraceView *self);

/* The first call restores the trace's saved view. By then the document has a path, and the view is
 * in its tab. */
TlViewKeeper *tl_trace_view_get_keeper (TlTraceView *self);

/* Takes over the zoom, selection, choices and panes of a view of an earlier reading of the trace.
 */
void tl_trace_view_imitate (TlTraceView *self, TlTraceView *other);
