#include "tl-rlog-merge.h"

#include "tl-sort.h"

#include <string.h>

static int
compare_equal_starts (gint64 left, gint64 right, gpointer user_data)
{
  const TlRlogEvent *events = user_data;

  return tl_rlog_precedes (&events[right], &events[left])
         - tl_rlog_precedes (&events[left], &events[right]);
}

static gboolean
sort_run (TlRlogEvent *events, gsize n_events)
{
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, n_events);
  g_autofree TlRlogEvent *sorted = g_try_new (TlRlogEvent, n_events);

  if (order == NULL || sorted == NULL)
    return FALSE;

  for (gsize i = 0; i < n_events; i++)
    order[i] = (TlSortEntry){ events[i].begin_ns, (gint64) i };
  if (!tl_sort (order, n_events, compare_equal_starts, events))
    return FALSE;

  for (gsize i = 0; i < n_events; i++)
    sorted[i] = events[order[i].value];
  memcpy (events, sorted, n_events * sizeof *events);
  return TRUE;
}

/* A span that takes no time is written before the next, which may start at the same time and so
 * belongs before it. Such swaps are made in passing; more disorder than that takes a sort. */
static gboolean
order_run (TlRlogEvent *events, gsize n_events)
{
  gsize moves_left = n_events;

  for (gsize i = 1; i < n_events; i++)
    if (G_UNLIKELY (tl_rlog_precedes (&events[i], &events[i - 1])))
      {
        TlRlogEvent moved = events[i];
        gsize j = i;

        for (; j > 0 && tl_rlog_precedes (&moved, &events[j - 1]); j--)
          events[j] = events[j - 1];
        events[j] = moved;

        if (i - j > moves_left)
          return sort_run (events, n_events);
        moves_left -= i - j;
      }

  return TRUE;
}

/* The index of the first event of a later run. */
static gsize
find_run_end (const TlVector *events, guint run)
{
  gsize low = 0, high = events->length;

  while (low < high)
    {
      gsize middle = low + (high - low) / 2;

      if (tl_rlog_get_run (&tl_vector_at (events, TlRlogEvent, middle)) <= run)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

gboolean
tl_rlog_group_by_level (TlRlogRank *rank, gsize *ends)
{
  const TlRlogEvent *events = rank->events.data;
  gsize counts[TL_RLOG_MOST_RUNS] = { 0 };
  TlVector grouped = { 0 };

  for (guint run = 0; !rank->are_runs_mixed && run < TL_RLOG_MOST_RUNS; run++)
    ends[run] = find_run_end (&rank->events, run);
  if (!rank->are_runs_mixed)
    return TRUE;
  if (!tl_vector_reserve (&grouped, sizeof *events, rank->events.length))
    return FALSE;

  for (gsize i = 0; i < rank->events.length; i++)
    counts[tl_rlog_get_run (&events[i])]++;
  for (guint run = 0; run < TL_RLOG_MOST_RUNS; grouped.length += counts[run++])
    ends[run] = grouped.length;
  for (gsize i = 0; i < rank->events.length; i++)
    tl_vector_at (&grouped, TlRlogEvent, ends[tl_rlog_get_run (&events[i])]++) = events[i];

  tl_vector_clear (&rank->events);
  rank->events = grouped;
  rank->are_runs_mixed = FALSE;
  return TRUE;
}

gboolean
tl_rlog_merge_init (TlRlogMerge *self, TlRlogRank *rank)
{
  gsize ends[TL_RLOG_MOST_RUNS];

  if (!tl_rlog_group_by_level (rank, ends))
    return FALSE;

  self->first = TL_RLOG_MOST_RUNS;
  for (gsize run = 0, begin = 0; run < TL_RLOG_MOST_RUNS; begin = ends[run++])
    {
      TlRlogEvent *events = rank->events.data;

      if (ends[run] == begin)
        continue;
      if (!order_run (events + begin, ends[run] - begin))
        return FALSE;

      self->first--;
      tl_rlog_merge_replace_first (self, events + begin, events + ends[run]);
    }

  return TRUE;
}
