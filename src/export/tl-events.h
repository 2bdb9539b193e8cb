#pragma once

#include "tl-threads.h"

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

/* One thread's events in time order, made as they are asked for. */
typedef struct _TlEvents TlEvents;

TlEvents *tl_events_new (const TlThreads *threads, guint thread);
void tl_events_free (TlEvents *self);

/* Returns FALSE at the end. */
gboolean tl_events_next (TlEvents *self, TlEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlEvents, tl_events_free)
