#pragma once

/* Events come in any order, so all are collected before any is added to the model. */

#include "tl-chrome-events.h"
#include "tl-sample-writer.h"

#define TL_CHROME_OPEN G_MAXINT64

typedef struct
{
  gint64 begin_ns;
  gint64 end_ns; /* or TL_CHROME_OPEN */
  guint32 frame;
  guint32 notes;
} TlChromeSpan;

/* A beginning or an end. */
typedef struct
{
  gint64 time_ns;
  guint32 span; /* or TL_NONE for an end */
  guint32 key;  /* what async ones are matched by; else 0 */
  guint32 notes;
} TlChromeMark;

/* One row's intervals. */
typedef struct
{
  TlVector spans;
  TlVector marks;
} TlChromeRow;

typedef struct
{
  gint64 time_ns;
  gint64 size_bytes;
  guint32 key;
  guint32 track; /* these two once spans are nested */
  guint32 lane;
  char phase; /* s, t or f */
  gboolean is_for_next_span;
} TlChromeFlow;

/* A process or thread. */
typedef struct
{
  char *id;
  gboolean is_numbered;
  char *name; /* these two may be NULL */
  char *labels;
  double sort_index;
  gboolean has_events;
  GPtrArray *threads;
  GHashTable *thread_ids;

  TlChromeRow calls;
  TlChromeRow instants;
  TlChromeRow async;
  TlVector flows;       /* places in the trace's */
  GHashTable *counters; /* a TlVector of TlSortEntry for each interned name */
  TlSampleWriter samples;
} TlChromeOwner;

typedef struct
{
  TlBuilder *builder;
  const char *file;
  TlChromeOwner *root; /* its threads are the processes */
  TlVector flows;
  gint64 end_ns;
} TlChromeTrace;

gboolean tl_chrome_collect (TlChromeTrace *self, TlSource *source, GError **error);
void tl_chrome_build (TlChromeTrace *self);
void tl_chrome_trace_clear (TlChromeTrace *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlChromeTrace, tl_chrome_trace_clear)
