#pragma once

#include "tl-export-private.h"
#include "tl-span-walk.h"

/* A trace as the formats of entries and exits want it: threads on which spans nest. Spans of a
 * track that overlap without nesting go to further threads. This is only the plan; tl-events.h
 * makes a thread's events as they are written. */

typedef struct
{
  const TlSeries *series;
  guint32 id;    /* its place in TlThreads.counters */
  guint64 first; /* the rows in the range */
  guint64 end;
} TlExportCounter;

typedef struct
{
  char *name;
  guint32 process;
  TlSpanWalk spans; /* not begun */
  GArray *counters; /* TlExportCounter */
  TlVector ends; /* TlSortEntry, in order: a time, and twice a message's row plus 1 if received */
  guint64 n_events;
} TlExportThread;

typedef struct
{
  TlTrace *trace;
  const TlFilter *filter;
  GArray *threads;          /* by process, and never empty */
  GPtrArray *processes;     /* their names */
  GPtrArray *counters;      /* their names */
  guint32 *thread_of_track; /* its first, or TL_NONE */
  guint8 *is_entered;       /* by function */
  gboolean has_nanoseconds; /* not every time is a whole number of microseconds from the start */
  GPtrArray *lanes; /* a GArray of TlWalkedLane for each track, which the walks point into */
} TlThreads;

/* Reports what no such format can carry. Returns NULL after setting the exporter's error. */
TlThreads *tl_threads_new (TlExporter *exporter);
void tl_threads_free (TlThreads *self);

static inline TlExportThread *
tl_threads_get (const TlThreads *self, guint thread)
{
  return &g_array_index (self->threads, TlExportThread, thread);
}

/* A time as it is written: within the range, and from the trace's start. */
static inline gint64
tl_threads_place (const TlThreads *self, gint64 time_ns)
{
  return CLAMP (time_ns, self->filter->begin_ns, self->filter->end_ns)
         - tl_trace_get_begin_ns (self->trace);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlThreads, tl_threads_free)
