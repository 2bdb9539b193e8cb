#include "tl-rlog-merge.h"

#include "tl-sort.h"

static inline gboolean
precedes (const TlRlogEvent *left, const TlRlogEvent *right)
{
  if (left->begin_ns != right->begin_ns)
    return left->begin_ns < right->begin_ns;
  return left->end_ns != right->end_ns ? left->end_ns > right->end_ns : left->level < right->level;
}

static int
compare_equal_starts (gint64 left, gint64 right, gpointer user_data)
{
  const TlRlogEvent *events = user_data;

  return precedes (&events[right], &events[left]) - precedes (&events[left], &events[right]);
}

static gboolean
sort_run (TlVector *run)
{
  TlRlogEvent *events = run->data;
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, run->length);
  g_autofree TlRlogEvent *sorted = g_try_new (TlRlogEvent, run->length);

  if (order == NULL || sorted == NULL)
    return FALSE;

  for (gsize i = 0; i < run->length; i++)
    order[i] = (TlSortEntry){ events[i].begin_ns, (gint64) i };
  if (!tl_sort (order, run->length, compare_equal_starts, events))
    return FALSE;

  for (gsize i = 0; i < run->length; i++)
    sorted[i] = events[order[i].value];
  g_free (events);
  *run = (TlVector){ g_steal_pointer (&sorted), run->length, run->length };
  return TRUE;
}

/* A span that takes no time is written before the next, which may start at the same time and so
 * belongs before it. Such swaps are made in passing; more disorder than that takes a sort. */
static gboolean
order_run (TlVector *run)
{
  TlRlogEvent *events = run->data;
  gsize moves_left = run->length;

  for (gsize i = 1; i < run->length; i++)
    if (G_UNLIKELY (precedes (&events[i], &events[i - 1])))
      {
        TlRlogEvent moved = events[i];
        gsize j = i;

        for (; j > 0 && precedes (&moved, &events[j - 1]); j--)
          events[j] = events[j - 1];
        events[j] = moved;

        if (i - j > moves_left)
          return sort_run (run);
        moves_left -= i - j;
      }

  return TRUE;
}

static inline void
replace_first (TlRlogMerge *self, const TlRlogEvent *next, const TlRlogEvent *end)
{
  TlRlogRun *place = &self->runs[self->first];

  for (; place < &self->runs[TL_RLOG_MOST_RUNS - 1] && precedes (place[1].next, next); place++)
    place[0] = place[1];
  *place = (TlRlogRun){ next, end };
}

gboolean
tl_rlog_merge_init (TlRlogMerge *self, TlRlogRank *rank)
{
  self->first = TL_RLOG_MOST_RUNS;
  for (guint i = 0; i < rank->n_runs; i++)
    {
      TlVector *run = &rank->runs[i];

      if (run->length == 0)
        continue;
      if (!order_run (run))
        return FALSE;

      self->first--;
      replace_first (self, run->data, (TlRlogEvent *) run->data + run->length);
    }

  return TRUE;
}

const TlRlogEvent *
tl_rlog_merge_take (TlRlogMerge *self, gint64 limit_ns)
{
  const TlRlogRun *run = &self->runs[self->first];
  const TlRlogEvent *event = self->first < TL_RLOG_MOST_RUNS ? run->next : NULL;

  if (event == NULL || event->begin_ns >= limit_ns)
    return NULL;

  if (event + 1 == run->end)
    self->first++;
  else
    replace_first (self, event + 1, run->end);
  return event;
}
