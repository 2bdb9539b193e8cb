#pragma once

#include "tl-document.h"

#include <gio/gio.h>

/* A question that a view asks again and again, answered on a worker thread. A new request cancels
 * the one under way and starts when that has stopped, so a drag never piles up work. */
typedef struct _TlQuery TlQuery;

typedef struct
{
  /* On a worker. It may read the trace, the filter and the request, and nothing else. Once
   * cancelled, it may return NULL with no error. */
  gpointer (*run) (TlTrace *trace,
                   const TlFilter *filter,
                   gconstpointer request,
                   GCancellable *cancellable,
                   GError **error);

  /* On the main thread, for the newest request only. Takes `result`, which is NULL on error. */
  void (*done) (gpointer owner, gpointer result, const GError *error);

  GDestroyNotify free_request;
  GDestroyNotify free_result;
} TlQueryKind;

TlQuery *tl_query_new (const TlQueryKind *kind, TlDocument *document, gpointer owner);

/* After this, `done` is not called. */
void tl_query_free (TlQuery *self);

/* Asks with the selection as it is now. Takes `request`, which may be NULL. */
void tl_query_ask (TlQuery *self, gpointer request);
gboolean tl_query_is_running (const TlQuery *self);
