#pragma once

#include "tl-rlog.h"

/* Gives a rank's events in order of start, the longer and then the outer first. */

typedef struct
{
  const TlRlogEvent *next;
  const TlRlogEvent *end;
} TlRlogRun;

typedef struct
{
  TlRlogRun runs[TL_RLOG_MOST_RUNS]; /* from `first` on: what is left, in order of next event */
  guint first;
} TlRlogMerge;

/* Sorts any of the rank's runs that needs it. Returns FALSE if memory ran out. */
gboolean tl_rlog_merge_init (TlRlogMerge *self, TlRlogRank *rank);

/* The next event if it starts before `limit_ns`, or else NULL. */
const TlRlogEvent *tl_rlog_merge_take (TlRlogMerge *self, gint64 limit_ns);
