#pragma once

#include "tl-arrangement.h"
#include "tl-coloring.h"
#include "tl-findings.h"
#include "tl-selection.h"

/* What the views of one open trace share: the trace, the selection and the visible stretch of time.
 * Emits "moved" when that stretch changes. */
#define TL_TYPE_DOCUMENT (tl_document_get_type ())
G_DECLARE_FINAL_TYPE (TlDocument, tl_document, TL, DOCUMENT, GObject)

TlDocument *tl_document_new (TlTrace *trace);

TlTrace *tl_document_get_trace (TlDocument *self);

/* The file or folder that stands for the trace, or NULL. */
const char *tl_document_get_path (TlDocument *self);
void tl_document_set_path (TlDocument *self, const char *path);

TlSelection *tl_document_get_selection (TlDocument *self);
const TlFilter *tl_document_get_filter (TlDocument *self);

void tl_document_get_visible (TlDocument *self, gint64 *begin_ns, gint64 *end_ns);

/* Lets that much time be shown even if the trace is shorter, and shows all of it. */
void tl_document_extend (TlDocument *self, gint64 length_ns);

/* These three keep the stretch inside the trace. */
void tl_document_set_visible (TlDocument *self, gint64 begin_ns, gint64 end_ns);

/* Zooms in by `factor`, around the pointer if it is over a view of time and else the middle. */
void tl_document_zoom (TlDocument *self, double factor);

/* Moves later by a fraction of the visible stretch. */
void tl_document_pan (TlDocument *self, double fraction);

/* Goes to the stretch before the last change, or after it again. A run of zooms or of pans is one
 * change. */
gboolean tl_document_can_retrace (TlDocument *self, gboolean forward);
void tl_document_retrace (TlDocument *self, gboolean forward);

/* Where the pointer is, from 0 to 1 across the visible stretch, or -1 for elsewhere. */
void tl_document_set_pointer (TlDocument *self, double fraction);

/* Selects from `begin_ns` up to `end_ns`, or through it if that is the trace's end. Takes away any
 * range of sizes. */
void tl_document_select_times (TlDocument *self, gint64 begin_ns, gint64 end_ns);

/* Selects a track alone, or with `adds` beside the others. Choosing the one track that is chosen
 * already takes the choice back. */
void tl_document_choose_track (TlDocument *self, guint32 track, gboolean adds);

/* Focuses an item and pans to it, with `may_zoom` so that it has a good size. Emits "revealed", for
 * the timeline to scroll to it. */
void tl_document_reveal (TlDocument *self, const TlFocus *focus, gboolean may_zoom);

/* The call-stack depth that rows of samples show; see tl-samples.h. Setting it emits
 * "depth-changed". */
guint32 tl_document_get_depth (TlDocument *self);
void tl_document_set_depth (TlDocument *self, guint32 depth);

/* Whoever changes one of these tells the views, which emits "rows-changed" or "colors-changed". */
TlArrangement *tl_document_get_arrangement (TlDocument *self);
void tl_document_rows_changed (TlDocument *self);
TlColoring *tl_document_get_coloring (TlDocument *self);
void tl_document_colors_changed (TlDocument *self);

/* The critical path that the timeline draws, or NULL. Setting it emits "colors-changed". */
const TlCriticalPath *tl_document_get_drawn_path (TlDocument *self);
void tl_document_set_drawn_path (TlDocument *self, TlFindings *findings);

/* Counts the queries that are under way. Emits "busy-changed" for the first and the last. */
void tl_document_hold (TlDocument *self);
void tl_document_release (TlDocument *self);
gboolean tl_document_is_busy (TlDocument *self);

/* Calls `callback` with `observer` as its first argument, for as long as that lives. */
#define tl_watch(source, signal, callback, observer)                                               \
  g_signal_connect_object (source, signal, G_CALLBACK (callback), observer, G_CONNECT_SWAPPED)
