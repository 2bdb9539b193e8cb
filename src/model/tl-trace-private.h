#pragma once

#include "tl-trace.h"

/* The contents of a trace. A builder fills one in and then hands it to the trace. */
typedef struct
{
  const char *format_id;
  const char *format_title;
  gboolean is_incomplete;
  gint64 begin_ns; /* after end_ns while nothing has a time */
  gint64 end_ns;
  const char *advice[TL_N_TOPICS];

  GPtrArray *stores;
  TlSymbols *symbols;
  TlContext *contexts;
  guint32 n_contexts;
  guint32 max_depth;

  GArray *tracks;
  guint32 first_track;
  GArray *series[TL_N_SERIES_KINDS];
  GArray *tables[TL_N_TABLE_KINDS];
  TlColumn messages;
  TlHeap heap;

  GArray *metrics;
  GArray *tallies;
  GArray *properties;
  GArray *warnings;
} TlTraceData;

TlTraceData *tl_trace_data_new (void);
void tl_trace_data_free (TlTraceData *self);

TlTrace *tl_trace_new_take (TlTraceData *data);
