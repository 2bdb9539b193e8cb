#include "tl-statistics.h"

#include "tl-costs.h"
#include "tl-error.h"
#include "tl-focus.h"
#include "tl-formula.h"
#include "tl-shares.h"
#include "tl-waiting.h"

#include <math.h>

/* Sums are of differences from the first value, which keeps the variance of large values exact. */
typedef struct
{
  double count;
  double first;
  double sum;
  double squares;
  double min;
  double max;
} Moments;

typedef struct
{
  Moments spans;
  double n_samples;
  double total_ns;
  double self_ns;
} Function;

typedef struct
{
  TlTrace *trace;
  const TlFilter *filter;
  GCancellable *cancellable;
  guint32 *name_of_context;
  guint8 *is_outermost; /* of its name */
  Function *functions;
} Sums;

typedef struct
{
  TlStat by;
  int sign;
} Order;

static inline void
add_value (Moments *self, double value)
{
  if (self->count++ == 0)
    self->first = self->min = self->max = value;

  self->sum += value - self->first;
  self->squares += (value - self->first) * (value - self->first);
  self->min = MIN (self->min, value);
  self->max = MAX (self->max, value);
}

static TlStatisticsRow *
add_row (TlStatistics *self, char *name, guint32 id, const Moments *moments)
{
  TlStatisticsRow row = { .name = name, .id = id };

  for (guint i = 0; i < TL_N_STATS; i++)
    row.values[i] = NAN;

  if (moments != NULL && moments->count > 0)
    {
      double offset = moments->sum / moments->count;

      row.values[TL_STAT_COUNT] = moments->count;
      row.values[TL_STAT_MEAN] = moments->first + offset;
      row.values[TL_STAT_DEVIATION] =
          sqrt (fmax (moments->squares / moments->count - offset * offset, 0));
      row.values[TL_STAT_MIN] = moments->min;
      row.values[TL_STAT_MAX] = moments->max;
    }

  g_array_append_val (self->rows, row);
  return &g_array_index (self->rows, TlStatisticsRow, self->rows->len - 1);
}

/* Walks the tree in depth-first order, counting the open contexts of each name. A launched context
 * is inside its launcher too, as in the summary. */
static gboolean
classify_contexts (Sums *self, guint32 n_functions)
{
  guint32 n_contexts = tl_trace_get_n_contexts (self->trace);
  const TlContext *contexts = tl_trace_get_contexts (self->trace);
  g_autofree guint32 *first_child = g_try_new0 (guint32, n_contexts);
  g_autofree guint32 *next_sibling = g_try_new0 (guint32, n_contexts);
  g_autofree guint32 *n_open = g_new0 (guint32, n_functions);

  if (first_child == NULL || next_sibling == NULL)
    return FALSE;

  for (guint32 context = TL_ROOT + 1; context < n_contexts; context++)
    {
      self->name_of_context[context] =
          tl_trace_get_context_function (self->trace, context)->namesake;
      next_sibling[context] = first_child[contexts[context].parent];
      first_child[contexts[context].parent] = context;
    }

  for (guint32 context = first_child[TL_ROOT]; context != TL_ROOT;)
    {
      self->is_outermost[context] = n_open[self->name_of_context[context]]++ == 0;
      if (first_child[context] != TL_ROOT)
        {
          context = first_child[context];
          continue;
        }

      for (; context != TL_ROOT && next_sibling[context] == TL_ROOT;
           context = contexts[context].parent)
        n_open[self->name_of_context[context]]--;
      if (context != TL_ROOT)
        n_open[self->name_of_context[context]]--;
      context = next_sibling[context];
    }

  return TRUE;
}

static void
add_spans (Sums *self, const TlSeries *lane)
{
  const TlFilter *filter = self->filter;
  guint64 first = tl_series_search (lane, filter->begin_ns),
          end = tl_series_search (lane, filter->end_ns);

  for (guint64 row = first - (first > 0); row < end; row++)
    {
      TlPoint span = tl_series_get (lane, row);
      gint64 inside_ns =
          MIN (span.time_ns + span.value, filter->end_ns) - MAX (span.time_ns, filter->begin_ns);
      Function *function = &self->functions[self->name_of_context[span.context]];

      if (row % TL_CHUNK_ROWS == 0 && g_cancellable_is_cancelled (self->cancellable))
        return;
      if (row < first && inside_ns <= 0)
        continue;

      add_value (&function->spans, (double) inside_ns);
      if (self->is_outermost[span.context])
        function->total_ns += (double) inside_ns;
    }
}

static void
add_self_time (guint32 context, double count, double duration_ns, gpointer user_data)
{
  const Sums *self = user_data;

  self->functions[self->name_of_context[context]].self_ns += duration_ns;
}

static void
add_samples (guint32 context, double count, double duration_ns, gpointer user_data)
{
  ((TlCost *) user_data)[context].exclusive += count;
  ((TlCost *) user_data)[context].inclusive += duration_ns;
}

/* A sample's time counts for all the functions on its stack. */
static gboolean
sum_samples (Sums *self)
{
  gsize n_series;
  const TlSeries *series = tl_trace_get_series (self->trace, TL_SERIES_SAMPLES, TL_NONE, &n_series);
  g_autofree TlCost *sums =
      n_series > 0 ? g_try_new0 (TlCost, tl_trace_get_n_contexts (self->trace)) : NULL;

  if (sums == NULL)
    return n_series == 0;

  for (gsize i = 0; i < n_series; i++)
    if (tl_filter_accepts_track (self->filter, series[i].track)
        && tl_trace_find_series (self->trace, TL_SERIES_LANE, series[i].track, 0) == NULL)
      tl_costs_visit_lane (&series[i], self->filter, add_samples, sums);

  for (guint32 context = tl_trace_get_n_contexts (self->trace); context-- > TL_ROOT + 1;)
    {
      Function *function = &self->functions[self->name_of_context[context]];

      function->n_samples += sums[context].exclusive;
      if (self->is_outermost[context])
        function->total_ns += sums[context].inclusive;
      sums[tl_trace_get_contexts (self->trace)[context].parent].inclusive +=
          sums[context].inclusive;
    }

  return TRUE;
}

static gboolean
list_functions (TlStatistics *self,
                TlTrace *trace,
                const TlFilter *filter,
                GCancellable *cancellable)
{
  guint32 n_functions = tl_symbols_get_n_functions (tl_trace_get_symbols (trace));
  g_autofree guint32 *names = g_try_new0 (guint32, tl_trace_get_n_contexts (trace));
  g_autofree guint8 *is_outermost = g_try_new0 (guint8, tl_trace_get_n_contexts (trace));
  g_autofree Function *functions = g_new0 (Function, n_functions);
  Sums sums = { trace, filter, cancellable, names, is_outermost, functions };
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_series (trace, TL_SERIES_LANE, TL_NONE, &n_lanes);

  if (names == NULL || is_outermost == NULL || !classify_contexts (&sums, n_functions)
      || !sum_samples (&sums))
    return FALSE;

  for (gsize i = 0; i < n_lanes; i++)
    if (tl_filter_accepts_track (filter, lanes[i].track))
      add_spans (&sums, &lanes[i]);
  for (guint32 track = 0; track < tl_trace_get_n_tracks (trace); track++)
    if (tl_filter_accepts_track (filter, track))
      tl_visit_self_time (trace, track, filter, add_self_time, &sums);

  for (guint32 id = TL_ROOT + 1; id < n_functions; id++)
    if (functions[id].spans.count > 0 || functions[id].total_ns > 0)
      {
        double *values = add_row (self, g_strdup (tl_trace_get_function (trace, id)->label), id,
                                  &functions[id].spans)
                             ->values;

        values[TL_STAT_COUNT] = functions[id].spans.count + functions[id].n_samples;
        values[TL_STAT_TOTAL] = functions[id].total_ns;
        values[TL_STAT_SELF] = functions[id].self_ns;
      }

  return TRUE;
}

static void
add_time (guint32 context, double count, double duration_ns, gpointer time_ns)
{
  *(double *) time_ns += duration_ns;
}

/* When anything runs on a thread or device, or NaN if the trace does not tell. */
static double
sum_busy (TlTrace *trace, guint32 track, const TlFilter *filter)
{
  TlTrackKind kind = tl_trace_get_track (trace, track)->kind;
  const TlSeries *series = tl_trace_find_series (trace, TL_SERIES_BUSY, track, 0);
  double busy_ns = 0;
  gsize n_busy;

  if (kind != TL_TRACK_THREAD && kind != TL_TRACK_DEVICE)
    return NAN;

  if (series == NULL)
    series = tl_trace_find_series (trace, TL_SERIES_LANE, track, 0);
  if (series == NULL)
    series = tl_trace_find_series (trace, TL_SERIES_SAMPLES, track, 0);
  if (series != NULL)
    tl_costs_visit_lane (series, filter, add_time, &busy_ns);

  tl_trace_get_series (trace, TL_SERIES_BUSY, TL_NONE, &n_busy);
  return series != NULL || n_busy > 0 ? busy_ns : NAN;
}

static void
list_tracks (TlStatistics *self, TlTrace *trace, const TlFilter *filter, GCancellable *cancellable)
{
  g_autofree TlWaiting *waiting = tl_waiting_new (trace, filter, cancellable);
  gint64 begin_ns, end_ns;
  double sum = 0, n_tracks = 0;

  tl_filter_get_times (filter, trace, &begin_ns, &end_ns);
  for (guint32 track = 0; end_ns > begin_ns && track < tl_trace_get_n_tracks (trace); track++)
    {
      double busy_ns =
          tl_filter_accepts_track (filter, track) ? sum_busy (trace, track, filter) : NAN;
      double computing_ns = fmax (busy_ns - waiting->track_ns[track], 0), *values;
      double utilisation = 100 * computing_ns / (double) (end_ns - begin_ns);

      if (isnan (busy_ns))
        continue;

      sum += utilisation;
      n_tracks++;
      if (self->table != TL_TABLE_OF_TRACKS)
        continue;

      values = add_row (self, tl_describe_track (trace, track), track, NULL)->values;
      values[TL_STAT_UTILISATION] = utilisation;
      values[TL_STAT_COMPUTING] = computing_ns;
      values[TL_STAT_COMMUNICATING] = waiting->track_ns[track];
      values[TL_STAT_IDLE] = fmax ((double) (end_ns - begin_ns) - busy_ns, 0);
    }

  self->mean_utilisation = n_tracks > 0 ? sum / n_tracks : NAN;
}

static Moments *
get_counter (GHashTable *counters, const char *name)
{
  if (!g_hash_table_contains (counters, name))
    g_hash_table_insert (counters, (gpointer) name, g_new0 (Moments, 1));
  return g_hash_table_lookup (counters, name);
}

/* A tally has no squares, so its counter has no deviation. */
static void
add_tally (Moments *self, const TlTally *tally)
{
  self->min = self->count > 0 ? MIN (self->min, tally->min) : tally->min;
  self->max = self->count > 0 ? MAX (self->max, tally->max) : tally->max;
  self->count += tally->count;
  self->sum += tally->sum - tally->count * self->first;
  self->squares = NAN;
}

static void
list_counters (TlStatistics *self,
               TlTrace *trace,
               const TlFilter *filter,
               GCancellable *cancellable)
{
  g_autoptr (GHashTable) counters = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  gsize n_series, n_tallies;
  const TlSeries *series = tl_trace_get_series (trace, TL_SERIES_COUNTER, TL_NONE, &n_series);
  const TlTally *tallies = tl_trace_get_tallies (trace, &n_tallies);
  GHashTableIter iter;
  gpointer name, moments;

  for (gsize i = 0; i < n_series && !g_cancellable_is_cancelled (cancellable); i++)
    {
      guint64 end = tl_filter_accepts_track (filter, series[i].track)
                        ? tl_series_search (&series[i], filter->end_ns)
                        : 0;
      Moments *counter = get_counter (counters, series[i].name);

      for (guint64 row = tl_series_search (&series[i], filter->begin_ns); row < end; row++)
        add_value (counter, tl_series_unpack (&series[i], tl_series_get (&series[i], row).value));
    }

  for (gsize i = 0; i < n_tallies && !tl_filter_has_times (filter); i++)
    if (tallies[i].count > 0 && tl_filter_accepts_track (filter, tallies[i].track))
      add_tally (get_counter (counters, tallies[i].name), &tallies[i]);

  g_hash_table_iter_init (&iter, counters);
  while (g_hash_table_iter_next (&iter, &name, &moments))
    if (((Moments *) moments)->count > 0)
      {
        double *values = add_row (self, g_strdup (name), TL_NONE, moments)->values;

        if (isnan (((Moments *) moments)->squares))
          values[TL_STAT_DEVIATION] = NAN;
      }
}

static void
clear_row (gpointer row)
{
  g_free (((TlStatisticsRow *) row)->name);
}

TlStatistics *
tl_statistics_new (TlTrace *trace,
                   const TlFilter *filter,
                   TlStatisticsTable table,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (TlStatistics) self = g_new0 (TlStatistics, 1);

  self->table = table;
  self->rows = g_array_new (FALSE, FALSE, sizeof (TlStatisticsRow));
  g_array_set_clear_func (self->rows, clear_row);

  list_tracks (self, trace, filter, cancellable);
  if (table == TL_TABLE_OF_COUNTERS)
    list_counters (self, trace, filter, cancellable);
  if (table == TL_TABLE_OF_FUNCTIONS && !list_functions (self, trace, filter, cancellable))
    {
      tl_error_no_memory (error);
      return NULL;
    }

  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

void
tl_statistics_free (TlStatistics *self)
{
  g_array_unref (self->rows);
  g_free (self);
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const TlStatisticsRow *left = a, *right = b;
  const Order *order = user_data;
  double x = order->by < TL_N_STATS ? left->values[order->by] : 0,
         y = order->by < TL_N_STATS ? right->values[order->by] : 0;
  /* Tracks are in the trace's order, which has "Rank 2" before "Rank 10". */
  int by_name = isnan (left->values[TL_STAT_UTILISATION])
                    ? g_ascii_strcasecmp (left->name, right->name)
                    : TL_COMPARE (left->id, right->id);

  if (order->by == TL_N_STATS)
    return order->sign * by_name;
  if (isnan (x) || isnan (y))
    return isnan (x) && isnan (y) ? by_name : isnan (x) ? 1 : -1;
  return x != y ? order->sign * TL_COMPARE (x, y) : by_name;
}

void
tl_statistics_sort (TlStatistics *self, TlStat by, gboolean descending)
{
  g_array_sort_with_data (self->rows, compare_rows, &(Order){ by, descending ? -1 : 1 });
}
