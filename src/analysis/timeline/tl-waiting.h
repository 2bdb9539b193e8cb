#pragma once

#include "tl-filter.h"

#include <gio/gio.h>

/* How long each track spends in calls that send, receive or synchronise, within a time range. */
typedef struct
{
  double longest_ns;
  double track_ns[]; /* a parent has its longest child's */
} TlWaiting;

/* Only the filter's time range applies. The result is partial if cancelled. Free with g_free(). */
TlWaiting *tl_waiting_new (TlTrace *trace, const TlFilter *filter, GCancellable *cancellable);
