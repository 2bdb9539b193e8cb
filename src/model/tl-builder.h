#pragma once

#include "tl-series-writer.h"
#include "tl-trace.h"

/* What readers write a trace through. A builder belongs to one thread; a trace of many files gets
 * a builder for each part, with ids of its own, and the parts are then joined.
 *
 * Strings are copied and made valid UTF-8. No call fails: when memory runs out the builder drops
 * what follows, and tl_builder_check() says so. */
typedef struct _TlBuilder TlBuilder;

/* One end of a message. The k-th send of a (sender, receiver, tag, communicator), in time order,
 * pairs with its k-th receive. */
typedef struct
{
  gint64 time_ns;
  gint64 size; /* only a send's is used */
  guint32 track;
  guint32 lane;
  guint32 sender; /* a rank, not a track: the other end's thread is not known */
  guint32 receiver;
  guint32 tag;
  guint32 communicator;
  gboolean is_send;
  TlMessageFlags flags;
} TlEndpoint;

TlBuilder *tl_builder_new (void);
void tl_builder_free (TlBuilder *self);

gboolean tl_builder_check (TlBuilder *self, GError **error);

/* For readers whose own memory ran out. */
void tl_builder_fail (TlBuilder *self);

/* Moves all of `part` into `self` and frees it. Tracks, functions and contexts that both have
 * become one. No column is rewritten: each keeps a map from the part's context ids. */
void tl_builder_join (TlBuilder *self, TlBuilder *part);

/* For a snapshot of a file that grows: gives `self`, which has nothing yet but warnings and
 * properties, all that a part could carry over from `from`, and its heap. Ids stay the same, and
 * sealed chunks are shared. `from` can go on, and must last until `self` is joined or finished. */
void tl_builder_copy (TlBuilder *self, TlBuilder *from);

/* The writer that tl_builder_copy() made for one of the original's. */
gpointer tl_builder_get_twin (TlBuilder *self, gconstpointer writer);

/* Matches messages and makes the trace; the builder can then only be freed. */
TlTrace *tl_builder_finish (TlBuilder *self, GError **error);

void tl_builder_set_format (TlBuilder *self, const char *id, const char *title);
void tl_builder_set_advice (TlBuilder *self, TlTopic topic, const char *advice);
void tl_builder_mark_incomplete (TlBuilder *self);

/* Makes the trace cover a time at which nothing else is recorded. */
void tl_builder_cover_time (TlBuilder *self, gint64 time_ns);

/* Warnings with the same file and message are counted as one. */
void tl_builder_add_warning (TlBuilder *self, const TlWarning *warning);
void tl_builder_warn (TlBuilder *self, const char *file, guint64 offset_bytes, const char *message);

void tl_builder_add_property (TlBuilder *self, guint32 track, const char *key, const char *value);
void tl_builder_add_tally (TlBuilder *self, const TlTally *tally);

/* Finds or adds the track with that parent (or TL_NONE), kind and number. */
guint32 tl_builder_add_track (TlBuilder *self,
                              guint32 parent,
                              TlTrackKind kind,
                              guint64 number,
                              const char *name);

void tl_builder_set_capacity (TlBuilder *self, guint32 track, double capacity_bytes);

TlSymbols *tl_builder_get_symbols (TlBuilder *self);

/* Finds or adds the context that `frame` has under `parent`. */
guint32 tl_builder_add_context (TlBuilder *self, guint32 parent, guint32 frame);

/* Fixes a metric's place in their order before it has values. The first of one name counts. */
void tl_builder_add_metric (TlBuilder *self, const TlMetric *metric);

gboolean tl_builder_has_metric (TlBuilder *self, const char *name);

/* See TlMetric. */
void tl_builder_set_metric_total (TlBuilder *self, const char *name, double total);

/* The writers that these return belong to the builder. Metrics are identified by name; those of
 * spans and allocations are added without being asked for. */
TlSeriesWriter *tl_builder_add_series (TlBuilder *self,
                                       TlSeriesKind kind,
                                       guint32 track,
                                       guint32 index,
                                       const char *name);
TlSeriesWriter *tl_builder_add_lane (TlBuilder *self, guint32 track, guint32 lane);
TlSeriesWriter *tl_builder_add_counter (TlBuilder *self, guint32 track, const char *name);
TlSeriesWriter *tl_builder_add_real_counter (TlBuilder *self, guint32 track, const char *name);
TlSeriesWriter *tl_builder_add_charges (TlBuilder *self, guint32 track, const TlMetric *metric);
TlColumnWriter *tl_builder_add_values (TlBuilder *self, guint32 track, const TlMetric *metric);

/* Ends all writers so far, which frees their buffers. */
void tl_builder_seal (TlBuilder *self);

/* Appends to a writer from tl_builder_add_values(); see TlValueField. */
void tl_values_append (TlColumnWriter *values,
                       guint32 context,
                       double self_value,
                       double callees_value);

void tl_builder_add_endpoint (TlBuilder *self, const TlEndpoint *endpoint);

/* The rest is not carried over from a part. */

/* Adds a message whose ends are known to belong together. */
void tl_builder_add_message (TlBuilder *self, const TlEndpoint *send, const TlEndpoint *receive);
void tl_builder_set_message_unit (TlBuilder *self, TlUnit unit);
void tl_builder_add_latency (TlBuilder *self, const TlLatency *latency);

/* Takes TL_N_ITEM_FIELDS values. Links belong to the item that was added last. */
void tl_builder_add_item (TlBuilder *self, const gint64 *fields);
void tl_builder_add_link (TlBuilder *self, TlLinkKind kind, guint64 target_key);

/* Takes key, value, key, value..., ending with a NULL key, and returns their id. A pair with no
 * value is left out. */
guint32 tl_builder_add_notes (TlBuilder *self, const char *const *pairs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlBuilder, tl_builder_free)
