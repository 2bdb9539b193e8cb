#pragma once

#include "tl-trace.h"

/* The contents of a trace. A builder fills one in and then hands it to the trace. What is added
 * here, or to the records, must also be added to src/index/tl-trace-codec.c. */
typedef struct
{
  TlTrace *base; /* of a shifted trace; it owns the symbols, contexts and strings */
  const char *format_id;
  const char *format_title;
  gboolean is_incomplete;
  gint64 begin_ns; /* after end_ns while nothing has a time */
  gint64 end_ns;
  const char *advice[TL_N_TOPICS];

  GPtrArray *stores;
  TlSymbols *symbols;
  TlContext *contexts;
  gboolean has_mapped_contexts; /* they are read-only, and a store keeps them */
  guint32 n_contexts;
  guint32 max_depth;

  GArray *tracks;
  guint32 first_track;
  GArray *series[TL_N_SERIES_KINDS];
  GArray *tables[TL_N_TABLE_KINDS];
  TlColumn messages;
  TlUnit message_unit;
  TlColumn items;
  TlColumn links;
  GPtrArray *notes;
  GArray *latencies;
  gboolean has_launches;
  gboolean has_sites;
  TlHeap heap;

  GArray *metrics;
  GArray *tallies;
  GArray *properties;
  GArray *warnings;
} TlTraceData;

/* A part's map of context ids is preceded by its length. */
static inline guint32
tl_context_map_get_length (const guint32 *map)
{
  return map[-1];
}

TlTraceData *tl_trace_data_new (void);
void tl_trace_data_free (TlTraceData *self);

TlTrace *tl_trace_new_take (TlTraceData *data);
const TlTraceData *tl_trace_get_data (TlTrace *self);

void tl_trace_data_cover_time (TlTraceData *self, gint64 time_ns);
void tl_trace_data_cover_series (TlTraceData *self, const TlSeries *series);

/* Sets first_track, and the children and siblings of tracks that have none yet. */
void tl_trace_data_link_tracks (TlTraceData *data);

/* Merges the tracks' heap changes into the live curve, and finds its peak. */
void tl_trace_data_merge_live_curve (TlTraceData *self, TlStore *store);
