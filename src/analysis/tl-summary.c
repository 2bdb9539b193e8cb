#include "tl-summary.h"

#include "tl-blocks.h"
#include "tl-call-paths.h"
#include "tl-costs.h"
#include "tl-derived.h"
#include "tl-error.h"

#include <math.h>
#include <string.h>

typedef struct
{
  TlTrace *trace;
  const TlContext *contexts;
  guint32 *name_of_frame; /* the first function with that name */
  guint32 n_functions;
  double **self_by_name; /* by metric, made on first use */
  guint8 **is_listed; /* likewise: a function that was measured is listed even with a value of 0 */
  TlCost *totals;     /* by metric */
  double *duration_of_path;
  const TlCallPaths *paths;
} Sums;

static inline void
add_to_name (Sums *sums, guint metric, guint32 name, double self)
{
  if (G_UNLIKELY (sums->self_by_name[metric] == NULL))
    {
      sums->self_by_name[metric] = g_new0 (double, sums->n_functions);
      sums->is_listed[metric] = g_new0 (guint8, sums->n_functions);
    }

  sums->self_by_name[metric][name] += self;
  sums->is_listed[metric][name] = TRUE;
}

static void
add_cost (guint metric, guint32 context, double self, double callees, gpointer user_data)
{
  Sums *sums = user_data;

  add_to_name (sums, metric, sums->name_of_frame[sums->contexts[context].frame], self);
}

static void
add_stated_total (guint metric,
                  guint32 context,
                  double exclusive,
                  double inclusive,
                  gpointer user_data)
{
  if (context == TL_ROOT)
    ((Sums *) user_data)->totals[metric] = (TlCost){ inclusive, inclusive };
}

static TlCost
make_cost (const Sums *sums, guint metric, double value)
{
  if (tl_trace_get_metric (sums->trace, metric)->source == TL_METRIC_STATED)
    value = NAN;
  return (TlCost){ value, value };
}

static void
sum_totals (Sums *sums, const TlFilter *filter)
{
  for (guint metric = 0; metric < tl_trace_get_n_metrics (sums->trace); metric++)
    {
      double total = 0, unrounded = tl_trace_get_metric (sums->trace, metric)->total;

      for (guint32 name = 0; sums->self_by_name[metric] != NULL && name < sums->n_functions; name++)
        total += sums->self_by_name[metric][name];
      sums->totals[metric] =
          make_cost (sums, metric, unrounded != 0 && tl_filter_is_all (filter) ? unrounded : total);
    }

  if (tl_filter_is_all (filter))
    tl_costs_visit_stated (sums->trace, add_stated_total, sums);
}

/* A function's inclusive values are not summed here, so formulas get NaN for them. */
static void
derive (Sums *sums)
{
  guint n_metrics = tl_trace_get_n_metrics (sums->trace);
  g_autoptr (TlDerived) derived = tl_derived_new (sums->trace);
  g_autofree TlCost *costs = g_new (TlCost, n_metrics);

  tl_derived_fill (derived, sums->totals);
  for (guint32 name = 0; name < sums->n_functions; name++)
    {
      for (guint metric = 0; metric < n_metrics; metric++)
        costs[metric] = (TlCost){
          make_cost (sums, metric,
                     sums->self_by_name[metric] != NULL ? sums->self_by_name[metric][name] : 0)
              .exclusive,
          NAN
        };

      tl_derived_fill (derived, costs);
      for (guint metric = 0; metric < n_metrics; metric++)
        if (tl_trace_get_metric (sums->trace, metric)->source == TL_METRIC_DERIVED
            && isfinite (costs[metric].exclusive) && costs[metric].exclusive != 0)
          add_to_name (sums, metric, name, costs[metric].exclusive);
    }
}

static void
add_duration (guint32 context, double count, double duration_ns, gpointer user_data)
{
  Sums *sums = user_data;

  sums->duration_of_path[sums->paths->path_of_context[context]] += duration_ns;
}

/* Returns the time of the outermost spans by name, or NULL if memory ran out. */
static double *
sum_outermost (Sums *sums, const TlFilter *filter)
{
  g_autoptr (TlCallPaths) paths = tl_call_paths_new (sums->trace, NULL);
  g_autofree double *durations = paths != NULL ? g_try_new0 (double, paths->n_paths) : NULL;
  g_autofree guint32 *covered_end = g_new0 (guint32, sums->n_functions);
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_series (sums->trace, TL_SERIES_LANE, TL_NONE, &n_lanes);
  double *totals;

  if (durations == NULL)
    return NULL;

  sums->paths = paths;
  sums->duration_of_path = durations;
  for (gsize i = 0; i < n_lanes; i++)
    if (tl_filter_accepts_track (filter, lanes[i].track))
      tl_costs_visit_lane (&lanes[i], filter, add_duration, sums);

  totals = g_new0 (double, sums->n_functions);
  for (guint32 path = TL_ROOT + 1; path < paths->n_paths; path++)
    {
      guint32 name =
          tl_trace_get_function (sums->trace, tl_call_paths_get_frame (paths, path)->function)
              ->namesake;

      if (path >= covered_end[name])
        {
          totals[name] += durations[path];
          covered_end[name] = paths->paths[path].end;
        }
    }

  return totals;
}

static int
compare_spans (gconstpointer a, gconstpointer b)
{
  const TlSpanSummary *left = a, *right = b;

  return left->self_ns != right->self_ns ? TL_COMPARE (right->self_ns, left->self_ns)
                                         : strcmp (left->function->name, right->function->name);
}

static gboolean
summarize_spans (TlSummary *self, Sums *sums, const TlFilter *filter)
{
  guint time_metric = tl_trace_find_metric (sums->trace, TL_METRIC_SPAN_TIME);
  const double *counts;
  g_autofree double *totals = NULL;

  if (time_metric == TL_NONE || sums->self_by_name[time_metric] == NULL)
    return TRUE;

  counts = sums->self_by_name[tl_trace_find_metric (sums->trace, TL_METRIC_SPAN_COUNT)];
  totals = sum_outermost (sums, filter);
  if (totals == NULL)
    return FALSE;

  for (guint32 name = 0; name < sums->n_functions; name++)
    {
      TlSpanSummary span = { tl_trace_get_function (sums->trace, name), counts[name], totals[name],
                             sums->self_by_name[time_metric][name] };

      self->n_spans += span.count;
      if (span.count > 0 || span.self_ns != 0)
        g_array_append_val (self->spans, span);
    }

  g_array_sort (self->spans, compare_spans);
  return TRUE;
}

static int
compare_values (gconstpointer a, gconstpointer b)
{
  const TlFunctionValue *left = a, *right = b;

  return left->value != right->value ? TL_COMPARE (right->value, left->value)
                                     : strcmp (left->function->name, right->function->name);
}

static void
summarize_metric (TlSummary *self, const Sums *sums, guint metric)
{
  const double *values = sums->self_by_name[metric];
  TlMetricSummary summary = { tl_trace_get_metric (sums->trace, metric),
                              sums->totals[metric].inclusive,
                              g_array_new (FALSE, FALSE, sizeof (TlFunctionValue)) };

  for (guint32 name = 0; values != NULL && name < sums->n_functions; name++)
    {
      TlFunctionValue value = { tl_trace_get_function (sums->trace, name), values[name] };

      if (name != TL_ROOT && sums->is_listed[metric][name])
        g_array_append_val (summary.functions, value);
    }

  g_array_sort (summary.functions, compare_values);
  g_array_append_val (self->metrics, summary);
}

static gboolean
summarize_costs (TlSummary *self, TlTrace *trace, const TlFilter *filter)
{
  const TlSymbols *symbols = tl_trace_get_symbols (trace);
  guint n_metrics = tl_trace_get_n_metrics (trace);
  g_autofree guint32 *name_of_frame = g_new (guint32, tl_symbols_get_n_frames (symbols));
  g_autofree double **self_by_name = g_new0 (double *, n_metrics + 1);
  g_autofree guint8 **is_listed = g_new0 (guint8 *, n_metrics + 1);
  g_autofree TlCost *totals = g_new0 (TlCost, n_metrics + 1);
  Sums sums = { .trace = trace,
                .totals = totals,
                .contexts = tl_trace_get_contexts (trace),
                .name_of_frame = name_of_frame,
                .n_functions = tl_symbols_get_n_functions (symbols),
                .self_by_name = self_by_name,
                .is_listed = is_listed };
  gboolean succeeded;

  for (guint32 frame = 0; frame < tl_symbols_get_n_frames (symbols); frame++)
    {
      const TlFrame *entry = &tl_symbols_get_frames (symbols)[frame];

      name_of_frame[frame] =
          tl_trace_get_function (trace, entry->host != TL_ROOT ? entry->host : entry->function)
              ->namesake;
    }

  tl_costs_visit (trace, filter, add_cost, &sums, NULL);
  sum_totals (&sums, filter);
  if (tl_trace_find_metric (trace, TL_METRIC_DERIVED) != TL_NONE)
    derive (&sums);
  succeeded = summarize_spans (self, &sums, filter);

  for (guint metric = 0; metric < n_metrics; metric++)
    {
      if (!(tl_trace_get_metric (trace, metric)->flags & TL_METRIC_AUXILIARY)
          && !isnan (totals[metric].inclusive))
        summarize_metric (self, &sums, metric);
      g_free (self_by_name[metric]);
      g_free (is_listed[metric]);
    }

  return succeeded;
}

static void
summarize_messages (TlSummary *self, const TlColumn *messages, const TlFilter *filter)
{
  guint64 end = tl_column_search (messages, TL_MESSAGE_SEND_NS, filter->end_ns);

  for (guint64 row = tl_column_search (messages, TL_MESSAGE_SEND_NS, filter->begin_ns); row < end;
       row++)
    if (tl_filter_accepts_track (filter,
                                 (guint32) tl_column_get (messages, row, TL_MESSAGE_SEND_TRACK)))
      {
        self->n_messages++;
        self->n_backward += tl_column_get (messages, row, TL_MESSAGE_RECEIVE_NS)
                            < tl_column_get (messages, row, TL_MESSAGE_SEND_NS);
        self->message_bytes += (double) tl_column_get (messages, row, TL_MESSAGE_SIZE);
      }
}

static void
count_samples (TlSummary *self, TlTrace *trace, const TlFilter *filter)
{
  gsize n_series;
  const TlSeries *series = tl_trace_get_series (trace, TL_SERIES_SAMPLES, TL_NONE, &n_series);

  for (gsize i = 0; i < n_series; i++)
    if (tl_filter_accepts_track (filter, series[i].track))
      self->n_samples += tl_series_search (&series[i], filter->end_ns)
                         - tl_series_search (&series[i], filter->begin_ns);
}

static void
count_blocks (const TlBlockBatch *batch, gpointer user_data)
{
  TlSummary *self = user_data;
  gint64 weight = 0;

  for (guint i = 0; i < batch->n_blocks; i++)
    {
      self->n_freed += batch->fields[TL_BLOCK_LIFETIME_NS][i] >= 0;
      self->n_promoted += batch->fields[TL_BLOCK_PROMOTION_AGE_NS][i] != TL_NOT_PROMOTED;
      weight = tl_add_saturating (weight, batch->fields[TL_BLOCK_WEIGHT][i]);
    }

  self->n_blocks += batch->n_blocks;
  self->allocated_weight += (double) weight;
}

static gboolean
summarize_blocks (TlSummary *self, TlTrace *trace, const TlFilter *filter)
{
  guint fields = TL_BLOCK_FIELD (TL_BLOCK_LIFETIME_NS) | TL_BLOCK_FIELD (TL_BLOCK_PROMOTION_AGE_NS)
                 | TL_BLOCK_FIELD (TL_BLOCK_WEIGHT);
  double bytes_per_weight = tl_trace_get_heap (trace)->bytes_per_weight;
  TlPeak peak;

  if (!tl_blocks_find_peak (trace, filter, &peak, NULL))
    return FALSE;

  tl_blocks_visit (trace, filter, fields, count_blocks, self, NULL);
  self->allocated_bytes = self->allocated_weight * bytes_per_weight;
  self->peak_bytes = peak.size_bytes;
  return TRUE;
}

static void
add_counter (GArray *counters, GHashTable *indices, TlCounterSummary counter)
{
  guint position = GPOINTER_TO_UINT (g_hash_table_lookup (indices, counter.name));
  TlCounterSummary *total;

  if (position == 0)
    {
      g_array_append_val (counters, counter);
      g_hash_table_insert (indices, (gpointer) counter.name, GUINT_TO_POINTER (counters->len));
      return;
    }

  total = &g_array_index (counters, TlCounterSummary, position - 1);
  total->count += counter.count;
  total->min = MIN (total->min, counter.min);
  total->max = MAX (total->max, counter.max);
}

static int
compare_counters (gconstpointer a, gconstpointer b)
{
  return strcmp (((const TlCounterSummary *) a)->name, ((const TlCounterSummary *) b)->name);
}

static void
clear_metric_summary (gpointer data)
{
  g_array_unref (((TlMetricSummary *) data)->functions);
}

GArray *
tl_summarize_counters (TlTrace *trace, const TlFilter *filter)
{
  GArray *counters = g_array_new (FALSE, FALSE, sizeof (TlCounterSummary));
  g_autoptr (GHashTable) indices = g_hash_table_new (NULL, NULL);
  gsize n_series, n_tallies;
  const TlSeries *series = tl_trace_get_series (trace, TL_SERIES_COUNTER, TL_NONE, &n_series);
  const TlTally *tallies = tl_trace_get_tallies (trace, &n_tallies);

  for (gsize i = 0; i < n_series; i++)
    {
      TlDigest digest =
          tl_series_digest (&series[i], tl_series_search (&series[i], filter->begin_ns),
                            tl_series_search (&series[i], filter->end_ns));

      if (digest.n_points > 0 && tl_filter_accepts_track (filter, series[i].track))
        add_counter (counters, indices,
                     (TlCounterSummary){ series[i].name, (double) digest.n_points,
                                         tl_series_unpack (&series[i], digest.min),
                                         tl_series_unpack (&series[i], digest.max) });
    }

  for (gsize i = 0; i < n_tallies; i++)
    if (tl_filter_accepts_track (filter, tallies[i].track))
      add_counter (
          counters, indices,
          (TlCounterSummary){ tallies[i].name, tallies[i].count, tallies[i].min, tallies[i].max });

  g_array_sort (counters, compare_counters);
  return counters;
}

TlSummary *
tl_summary_new (TlTrace *trace, const TlFilter *filter, GError **error)
{
  g_autoptr (TlSummary) self = g_new0 (TlSummary, 1);
  gint64 begin_ns, end_ns;

  self->spans = g_array_new (FALSE, FALSE, sizeof (TlSpanSummary));
  self->metrics = g_array_new (FALSE, FALSE, sizeof (TlMetricSummary));
  g_array_set_clear_func (self->metrics, clear_metric_summary);
  self->counters = tl_summarize_counters (trace, filter);

  tl_filter_get_times (filter, trace, &begin_ns, &end_ns);
  self->duration_ns = end_ns - begin_ns;
  for (guint32 track = 0; track < tl_trace_get_n_tracks (trace); track++)
    self->n_locations += tl_trace_get_track (trace, track)->kind == TL_TRACK_THREAD
                         && tl_filter_accepts_track (filter, track);

  summarize_messages (self, tl_trace_get_messages (trace), filter);
  count_samples (self, trace, filter);
  if (summarize_blocks (self, trace, filter) && summarize_costs (self, trace, filter))
    return g_steal_pointer (&self);

  tl_error_no_memory (error);
  return NULL;
}

void
tl_summary_free (TlSummary *self)
{
  g_array_unref (self->spans);
  g_array_unref (self->counters);
  g_array_unref (self->metrics);
  g_free (self);
}
