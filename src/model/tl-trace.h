#pragma once

#include "tl-contexts.h"
#include "tl-records.h"
#include "tl-symbols.h"

#include <glib-object.h>

/* An immutable snapshot of a run, which any thread may read without locks. Everything that a
 * getter returns lives as long as the trace. Made by TlBuilder. */
#define TL_TYPE_TRACE (tl_trace_get_type ())
G_DECLARE_FINAL_TYPE (TlTrace, tl_trace, TL, TRACE, GObject)

/* For display and for scripts only: no behaviour may depend on the format. */
const char *tl_trace_get_format_id (TlTrace *self);
const char *tl_trace_get_format_title (TlTrace *self);

/* FALSE if the end of the run is known to be missing. */
gboolean tl_trace_is_complete (TlTrace *self);

/* Whether anything has a time. If not, the trace begins and ends at 0. */
gboolean tl_trace_has_times (TlTrace *self);
gint64 tl_trace_get_begin_ns (TlTrace *self);
gint64 tl_trace_get_end_ns (TlTrace *self);

/* How to record what the trace lacks, or NULL. */
const char *tl_trace_get_advice (TlTrace *self, TlTopic topic);

guint32 tl_trace_get_n_tracks (TlTrace *self);
const TlTrack *tl_trace_get_track (TlTrace *self, guint32 track);

/* The first track without a parent, or TL_NONE; its siblings are the others. */
guint32 tl_trace_get_first_track (TlTrace *self);

/* The ancestor that has no parent. */
guint32 tl_trace_get_process (TlTrace *self, guint32 track);

/* The name with those of its ancestors, as in "Rank 1/Thread 0". */
char *tl_trace_dup_track_path (TlTrace *self, guint32 track);

/* The series of one kind on one track, or with TL_NONE on all, ordered by track. None is empty.
 * A track's lanes are in order of depth. */
const TlSeries *tl_trace_get_series (TlTrace *self,
                                     TlSeriesKind kind,
                                     guint32 track,
                                     gsize *n_series);

/* The one with that index, or NULL. */
const TlSeries *tl_trace_find_series (TlTrace *self,
                                      TlSeriesKind kind,
                                      guint32 track,
                                      guint32 index);

/* A track's lanes of spans, or else of boxes. */
const TlSeries *tl_trace_get_lanes (TlTrace *self, guint32 track, gsize *n_lanes);

const TlTable *tl_trace_get_tables (TlTrace *self, TlTableKind kind, gsize *n_tables);
const TlColumn *tl_trace_get_messages (TlTrace *self);
TlUnit tl_trace_get_message_unit (TlTrace *self);
const TlColumn *tl_trace_get_items (TlTrace *self);
const TlColumn *tl_trace_get_links (TlTrace *self);

/* Key, value, key, value..., ending with NULL. */
const char *const *tl_trace_get_notes (TlTrace *self, guint32 notes);

/* Those that the message column does not show. */
const TlLatency *tl_trace_get_latencies (TlTrace *self, gsize *n_latencies);

/* Whether some frame is launched, so that inclusive values hold more than callees. */
gboolean tl_trace_has_launches (TlTrace *self);

/* Whether some frame is a loop or line, or has a site or a mark. */
gboolean tl_trace_has_sites (TlTrace *self);

/* A snapshot in which each track's clock is later by its offset, which is not negative and keeps
 * the trace within TL_TIME_MAX. It shares all chunks but those of messages and the live heap.
 * Fails only when memory runs out. */
TlTrace *tl_trace_new_shifted (TlTrace *self, const gint64 *offsets_ns, GError **error);

const TlHeap *tl_trace_get_heap (TlTrace *self);

const TlSymbols *tl_trace_get_symbols (TlTrace *self);

/* Their depths count calls: a loop or line is as deep as its function. */
const TlContext *tl_trace_get_contexts (TlTrace *self);
guint32 tl_trace_get_n_contexts (TlTrace *self);
guint32 tl_trace_get_max_depth (TlTrace *self);
const TlFrame *tl_trace_get_context_frame (TlTrace *self, guint32 context);
const TlFunction *tl_trace_get_context_function (TlTrace *self, guint32 context);
const TlFunction *tl_trace_get_function (TlTrace *self, guint32 function);

guint tl_trace_get_n_metrics (TlTrace *self);
const TlMetric *tl_trace_get_metric (TlTrace *self, guint metric);

/* The one that views start with: the first that is neither hidden nor empty. TL_NONE if there are
 * none at all. */
guint tl_trace_get_main_metric (TlTrace *self);

/* The first metric with that source, or TL_NONE. */
guint tl_trace_find_metric (TlTrace *self, TlMetricSource source);

const TlTally *tl_trace_get_tallies (TlTrace *self, gsize *n_tallies);
const TlProperty *tl_trace_get_properties (TlTrace *self, gsize *n_properties);
const TlWarning *tl_trace_get_warnings (TlTrace *self, gsize *n_warnings);

/* One line with the file, the message, the count and the offset. */
char *tl_warning_to_string (const TlWarning *self);
