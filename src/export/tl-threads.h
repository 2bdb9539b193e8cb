#pragma once

#include "tl-export-private.h"

/* A trace as the formats of entries and exits want it: threads on which spans nest, each a list of
 * events in time order. Spans of a track that overlap without nesting go to further threads. */

typedef enum
{
  TL_EVENT_ENTER,   /* the id is the first function of that name; the value is the duration */
  TL_EVENT_LEAVE,   /* the same id */
  TL_EVENT_SEND,    /* the id is the other thread; the value is the message's row */
  TL_EVENT_RECEIVE, /* likewise */
  TL_EVENT_READING, /* the id is the counter; the value is from tl_column_pack_real() */
} TlEventKind;

typedef struct
{
  gint64 time_ns; /* from the trace's start */
  gint64 value;
  guint32 id;
  TlEventKind kind;
} TlEvent;

typedef struct
{
  char *name;
  guint32 process;
  TlVector events;
} TlExportThread;

typedef struct
{
  GArray *threads;      /* by process, and never empty */
  GPtrArray *processes; /* their names */
  GPtrArray *counters;  /* their names */
  guint8 *is_entered;   /* by function */
  guint64 n_events;
} TlThreads;

/* Reports what no such format can carry. Returns NULL after setting the exporter's error. */
TlThreads *tl_threads_new (TlExporter *exporter);
void tl_threads_free (TlThreads *self);

static inline const TlExportThread *
tl_threads_get (const TlThreads *self, guint thread)
{
  return &g_array_index (self->threads, TlExportThread, thread);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlThreads, tl_threads_free)
