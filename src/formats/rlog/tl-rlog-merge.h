#pragma once

#include "tl-rlog.h"

/* Gives a rank's events in order of start, the longer and then the outer first. */

typedef struct
{
  gint64 begin_ns; /* of `next` */
  const TlRlogEvent *next;
  const TlRlogEvent *end;
} TlRlogRun;

typedef struct
{
  TlRlogRun runs[TL_RLOG_MOST_RUNS]; /* from `first` on: what is left, in order of next event */
  guint first;
} TlRlogMerge;

/* Puts the rank's events run after run, and notes where each ends. Both of these return FALSE if
 * memory ran out. */
gboolean tl_rlog_group_by_level (TlRlogRank *rank, gsize *ends);

/* Also sorts any run that needs it. */
gboolean tl_rlog_merge_init (TlRlogMerge *self, TlRlogRank *rank);

static inline gboolean
tl_rlog_precedes (const TlRlogEvent *left, const TlRlogEvent *right)
{
  if (left->begin_ns != right->begin_ns)
    return left->begin_ns < right->begin_ns;
  return left->end_ns != right->end_ns ? left->end_ns > right->end_ns : left->level < right->level;
}

static inline void
tl_rlog_merge_replace_first (TlRlogMerge *self, const TlRlogEvent *next, const TlRlogEvent *end)
{
  TlRlogRun *place = &self->runs[self->first];
  gint64 begin_ns = next->begin_ns;

  __builtin_prefetch ((const guint8 *) next + 256);
  for (; place < &self->runs[TL_RLOG_MOST_RUNS - 1] && place[1].begin_ns <= begin_ns
         && (place[1].begin_ns < begin_ns || tl_rlog_precedes (place[1].next, next));
       place++)
    place[0] = place[1];
  *place = (TlRlogRun){ begin_ns, next, end };
}

/* The next event if it starts before `limit_ns`, or else NULL. */
static inline const TlRlogEvent *
tl_rlog_merge_take (TlRlogMerge *self, gint64 limit_ns)
{
  const TlRlogRun *run = &self->runs[self->first];
  const TlRlogEvent *event;

  if (self->first == TL_RLOG_MOST_RUNS || run->begin_ns >= limit_ns)
    return NULL;

  event = run->next;
  if (event + 1 == run->end)
    self->first++;
  else
    tl_rlog_merge_replace_first (self, event + 1, run->end);
  return event;
}
