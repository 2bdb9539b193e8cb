#include "tl-profile.h"

#include "tl-costs.h"
#include "tl-series-private.h"

#include <string.h>

typedef struct
{
  TlProfile *profile;
  TlSeriesKind kind;
  double factor;
  double covered_ns;
} Visit;

TlSums *
tl_sums_new (guint32 n_keys)
{
  TlSums *self = g_new (TlSums, 1);

  *self = (TlSums){ g_new0 (double, n_keys + 1), g_array_new (FALSE, FALSE, sizeof (guint32)),
                    g_new0 (guint8, n_keys + 1) };
  return self;
}

void
tl_sums_free (TlSums *self)
{
  g_free (self->values);
  g_array_unref (self->keys);
  g_free (self->is_used);
  g_free (self);
}

void
tl_sums_reset (TlSums *self)
{
  for (guint i = 0; i < self->keys->len; i++)
    {
      self->values[tl_sums_get (self, i).key] = 0;
      self->is_used[tl_sums_get (self, i).key] = FALSE;
    }
  g_array_set_size (self->keys, 0);
}

TlSum
tl_sums_find_greatest (const TlSums *self)
{
  TlSum greatest = { 0 };

  for (guint i = 0; i < self->keys->len; i++)
    if (tl_sums_get (self, i).value > greatest.value)
      greatest = tl_sums_get (self, i);
  return greatest;
}

static int
compare_sums (gconstpointer a, gconstpointer b)
{
  const TlSum *left = a, *right = b;

  return left->value != right->value ? TL_COMPARE (right->value, left->value)
                                     : TL_COMPARE (left->key, right->key);
}

GArray *
tl_sums_rank (const TlSums *self)
{
  GArray *ranks = g_array_new (FALSE, FALSE, sizeof (TlSum));

  for (guint i = 0; i < self->keys->len; i++)
    {
      TlSum sum = tl_sums_get (self, i);

      if (sum.value > 0)
        g_array_append_val (ranks, sum);
    }

  g_array_sort (ranks, compare_sums);
  return ranks;
}

void
tl_profile_reset (TlProfile *self)
{
  tl_sums_reset (self->functions);
  memset (self->activities, 0, sizeof self->activities);
}

void
tl_profile_add (TlProfile *self, guint32 context, double time_ns)
{
  TlCharge charge = self->charges[context];

  self->activities[charge.activity] += time_ns;
  if (!self->wants_work || charge.activity <= TL_ACTIVITY_OVERHEAD)
    tl_sums_add (self->functions, charge.function, time_ns);
}

static void
add_points (guint32 context, double count, double time_ns, gpointer user_data)
{
  Visit *visit = user_data;
  TlProfile *self = visit->profile;
  guint32 parent = tl_trace_get_contexts (self->trace)[context].parent;

  if (visit->kind == TL_SERIES_WAITS)
    {
      if (context != TL_ROOT)
        tl_profile_add (self, context, -time_ns * visit->factor);
      return;
    }

  tl_profile_add (self, context, time_ns * visit->factor);
  if (visit->kind == TL_SERIES_LANE && context != TL_ROOT && parent != TL_ROOT
      && tl_trace_get_context_frame (self->trace, context)->edge != TL_EDGE_LAUNCHED)
    tl_profile_add (self, parent, -time_ns * visit->factor);
  else
    visit->covered_ns += time_ns;
}

/* For many short stretches one pass over the points is cheaper than a search for each. Runs of one
 * context are reported together. */
static void
sweep (Visit *visit, const TlSeries *series, const TlStretch *stretches, gsize n_stretches)
{
  const TlStretch *next = stretches, *last = stretches + n_stretches - 1;
  g_autofree TlPointBatch *batch = g_new (TlPointBatch, 1);
  struct
  {
    guint32 context;
    gint64 time_ns;
  } held[16] = { { 0 } };
  guint64 row, end_row;

  tl_stretch_find_rows ((TlStretch){ next->begin_ns, last->end_ns }, series, &row, &end_row);
  for (; row < end_row; row += batch->length)
    {
      tl_point_batch_read (batch, series, row, end_row);
      for (guint i = 0; i < batch->length; i++)
        {
          gint64 begin_ns = batch->times_ns[i], end_ns = begin_ns + batch->values[i];
          guint32 context = (guint32) batch->contexts[i], slot = context % G_N_ELEMENTS (held);

          while (next < last && next->end_ns <= begin_ns)
            next++;
          if (next->begin_ns >= end_ns)
            continue;

          if (held[slot].context != context)
            {
              if (held[slot].time_ns > 0)
                add_points (held[slot].context, 0, (double) held[slot].time_ns, visit);
              held[slot].context = context;
              held[slot].time_ns = 0;
            }
          for (const TlStretch *at = next; at <= last && at->begin_ns < end_ns; at++)
            held[slot].time_ns += MAX (MIN (end_ns, at->end_ns) - MAX (begin_ns, at->begin_ns), 0);
        }
    }

  for (guint slot = 0; slot < G_N_ELEMENTS (held); slot++)
    if (held[slot].time_ns > 0)
      add_points (held[slot].context, 0, (double) held[slot].time_ns, visit);
}

static void
add_series (Visit *visit, guint32 track, const TlStretch *stretches, gsize n_stretches)
{
  gsize n_series;
  const TlSeries *series =
      tl_trace_get_series (visit->profile->trace, visit->kind, track, &n_series);
  TlFilter range = TL_FILTER_ALL;

  for (gsize i = 0; i < n_series; i++)
    if (n_stretches > 1 + tl_series_get_length (&series[i]) / 512)
      sweep (visit, &series[i], stretches, n_stretches);
    else
      for (gsize j = 0; j < n_stretches; j++)
        {
          range.begin_ns = stretches[j].begin_ns;
          range.end_ns = stretches[j].end_ns;
          tl_costs_visit_lane (&series[i], &range, add_points, visit);
        }
}

double
tl_profile_add_track (TlProfile *self,
                      guint32 track,
                      const TlStretch *stretches,
                      gsize n_stretches,
                      double factor)
{
  Visit visit = { self, self->kind, factor, 0 };

  add_series (&visit, track, stretches, n_stretches);
  visit.kind = TL_SERIES_WAITS;
  if (self->kind == TL_SERIES_LANE)
    add_series (&visit, track, stretches, n_stretches);
  return visit.covered_ns;
}

void
tl_point_batch_read (TlPointBatch *self, const TlSeries *series, guint64 row, guint64 end_row)
{
  self->length = (guint) MIN (end_row - row, TL_CHUNK_ROWS - row % TL_CHUNK_ROWS);
  tl_column_read (&series->points, row, self->length, POINT_TIME, self->times_ns);
  tl_column_read (&series->points, row, self->length, POINT_VALUE, self->values);
  tl_column_read (&series->points, row, self->length, POINT_CONTEXT, self->contexts);

  for (guint i = 0; series->offset_ns != 0 && i < self->length; i++)
    self->times_ns[i] += series->offset_ns;
  for (guint i = 0; series->context_map != NULL && i < self->length; i++)
    self->contexts[i] = series->context_map[self->contexts[i]];
}

void
tl_stretch_find_rows (TlStretch self, const TlSeries *lane, guint64 *first, guint64 *end)
{
  *first = tl_series_search (lane, self.begin_ns);
  *first -= *first > 0;
  *end = tl_series_search (lane, self.end_ns);
}
