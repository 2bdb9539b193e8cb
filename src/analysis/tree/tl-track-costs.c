#include "tl-track-costs.h"

#include "tl-costs.h"
#include "tl-error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One path on one track. Its costs, one for each input, are at the same index of `costs`. */
typedef struct
{
  guint32 path;
  guint32 track; /* its place among the tracks */
} Entry;

struct _TlTrackCosts
{
  TlCallPaths *paths;
  TlDerived *derived;
  guint metric;
  GArray *inputs;
  GArray *tracks;
  TlVector entries;
  TlVector costs;
  guint32 *starts; /* by path: where its entries are listed in `order` */
  guint32 *order;
};

typedef struct
{
  TlCost cost;
  double callees;
} Cell;

/* The track in hand. Only the paths that it touches are visited, and zeroed afterwards. */
typedef struct
{
  TlTrackCosts *self;
  const TlMetricSet *metrics;
  guint *input_of_metric; /* plus one, or 0 */
  Cell *cells;            /* by path, then by input */
  guint8 *is_touched;
  guint32 *touched;
  guint32 n_touched;
} Sum;

static inline Cell *
get_cells (const Sum *sum, guint32 path)
{
  return &sum->cells[(gsize) path * sum->self->inputs->len];
}

static void
add_cost (guint metric, guint32 context, double own, double callees, gpointer user_data)
{
  Sum *sum = user_data;
  const TlCallPaths *paths = sum->self->paths;
  guint input = sum->input_of_metric[metric];
  guint32 path = input != 0
                     ? tl_call_paths_place_cost (paths, context, sum->metrics, metric, &callees)
                     : TL_NONE;

  if (path == TL_NONE || (own == 0 && callees == 0))
    return;

  get_cells (sum, path)[input - 1].cost.exclusive += own;
  get_cells (sum, path)[input - 1].callees += callees;
  for (; !sum->is_touched[path]; path = paths->paths[path].parent)
    {
      sum->is_touched[path] = TRUE;
      sum->touched[sum->n_touched++] = path;
    }
}

static void
sort_touched (Sum *sum)
{
  guint32 n_paths = sum->self->paths->n_paths;

  if (sum->n_touched < n_paths / 32)
    qsort (sum->touched, sum->n_touched, sizeof (guint32), tl_call_paths_compare_ids);
  else
    for (guint32 path = 0, i = 0; path < n_paths; path++)
      if (sum->is_touched[path])
        sum->touched[i++] = path;
}

/* The first of the touched paths is the root. */
static void
sum_subtrees (const Sum *sum)
{
  const TlCallPaths *paths = sum->self->paths;
  guint n_inputs = sum->self->inputs->len;

  for (guint32 i = sum->n_touched - 1; i > 0; i--)
    for (guint input = 0; input < n_inputs; input++)
      {
        TlCost *cost = &get_cells (sum, sum->touched[i])[input].cost;

        cost->inclusive += cost->exclusive;
        get_cells (sum, paths->paths[sum->touched[i]].parent)[input].cost.inclusive +=
            cost->inclusive;
      }

  for (TlEdge edge = TL_EDGE_LINE; edge >= TL_EDGE_LOOP && paths->function_paths != NULL; edge--)
    for (guint32 i = 1; i < sum->n_touched; i++)
      for (guint input = 0;
           input < n_inputs && tl_call_paths_get_frame (paths, sum->touched[i])->edge == edge;
           input++)
        get_cells (sum, tl_call_paths_get_owner (paths, sum->touched[i]))[input].cost.exclusive +=
            get_cells (sum, sum->touched[i])[input].cost.exclusive;

  for (guint input = 0; input < n_inputs; input++)
    sum->cells[input].cost.exclusive = sum->cells[input].cost.inclusive;
}

static gboolean
keep_track (Sum *sum, guint32 track)
{
  TlTrackCosts *self = sum->self;
  guint n_inputs = self->inputs->len;

  if (self->entries.length + sum->n_touched > G_MAXINT32
      || !tl_vector_reserve (&self->entries, sizeof (Entry), sum->n_touched)
      || !tl_vector_reserve (&self->costs, sizeof (TlCost), (gsize) sum->n_touched * n_inputs))
    return FALSE;

  sort_touched (sum);
  sum_subtrees (sum);
  for (guint32 i = 0; i < sum->n_touched; i++)
    {
      guint32 path = sum->touched[i];
      Cell *cells = get_cells (sum, path);

      tl_vector_at (&self->entries, Entry, self->entries.length++) =
          (Entry){ path, self->tracks->len };
      for (guint input = 0; input < n_inputs; input++)
        tl_vector_at (&self->costs, TlCost, self->costs.length++) =
            (TlCost){ cells[input].cost.exclusive,
                      cells[input].cost.inclusive + cells[input].callees };

      memset (cells, 0, n_inputs * sizeof (Cell));
      sum->is_touched[path] = FALSE;
    }

  sum->n_touched = 0;
  g_array_append_val (self->tracks, track);
  return TRUE;
}

static guint32
get_next_track (TlTrace *trace, guint32 track)
{
  if (tl_trace_get_track (trace, track)->first_child != TL_NONE)
    return tl_trace_get_track (trace, track)->first_child;

  while (track != TL_NONE && tl_trace_get_track (trace, track)->next_sibling == TL_NONE)
    track = tl_trace_get_track (trace, track)->parent;
  return track != TL_NONE ? tl_trace_get_track (trace, track)->next_sibling : TL_NONE;
}

static gboolean
visit_tracks (Sum *sum, const TlFilter *filter, GCancellable *cancellable)
{
  TlTrace *trace = sum->self->paths->trace;
  g_autofree guint8 *flags = g_new0 (guint8, tl_trace_get_n_tracks (trace) + 1);
  g_autoptr (GBytes) only_one = g_bytes_new_static (flags, tl_trace_get_n_tracks (trace));
  TlFilter part = *filter;

  part.tracks = only_one;
  for (guint32 track = tl_trace_get_first_track (trace);
       track != TL_NONE && !g_cancellable_is_cancelled (cancellable);
       track = get_next_track (trace, track))
    {
      if (!tl_filter_accepts_track (filter, track))
        continue;

      flags[track] = TRUE;
      tl_costs_visit (trace, &part, add_cost, sum, cancellable);
      flags[track] = FALSE;
      if (sum->n_touched > 0 && !keep_track (sum, track))
        return FALSE;
    }

  return TRUE;
}

static gboolean
index_by_path (TlTrackCosts *self)
{
  const Entry *entries = self->entries.data;

  self->starts = g_try_new0 (guint32, (gsize) self->paths->n_paths + 2);
  self->order = g_try_new (guint32, self->entries.length + 1);
  if (self->starts == NULL || self->order == NULL)
    return FALSE;

  for (gsize i = 0; i < self->entries.length; i++)
    self->starts[entries[i].path + 2]++;
  for (guint32 path = 0; path < self->paths->n_paths; path++)
    self->starts[path + 2] += self->starts[path + 1];
  for (guint32 i = 0; i < self->entries.length; i++)
    self->order[self->starts[entries[i].path + 1]++] = i;
  return TRUE;
}

TlTrackCosts *
tl_track_costs_new (TlCallPaths *paths,
                    const TlMetricSet *metrics,
                    guint metric,
                    const TlFilter *filter,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (TlTrackCosts) self = g_new0 (TlTrackCosts, 1);
  g_autofree guint *input_of_metric = g_new0 (guint, metrics->n_metrics);
  g_autofree guint8 *is_touched = g_try_new0 (guint8, paths->n_paths);
  g_autofree guint32 *touched = g_try_new (guint32, paths->n_paths);
  g_autofree Cell *cells = NULL;

  self->paths = tl_call_paths_ref (paths);
  self->derived = tl_derived_new_for_set (metrics);
  self->metric = metric;
  self->inputs = tl_derived_list_inputs (self->derived, metric);
  self->tracks = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint i = 0; i < self->inputs->len; i++)
    input_of_metric[g_array_index (self->inputs, guint, i)] = i + 1;

  cells = g_try_malloc0_n (paths->n_paths, MAX (self->inputs->len, 1) * sizeof (Cell));
  if (cells == NULL || is_touched == NULL || touched == NULL
      || !visit_tracks (&(Sum){ self, metrics, input_of_metric, cells, is_touched, touched, 0 },
                        filter, cancellable)
      || !index_by_path (self))
    {
      tl_error_no_memory (error);
      return NULL;
    }

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

void
tl_track_costs_free (TlTrackCosts *self)
{
  tl_call_paths_unref (self->paths);
  tl_derived_free (self->derived);
  g_array_unref (self->inputs);
  g_array_unref (self->tracks);
  tl_vector_clear (&self->entries);
  tl_vector_clear (&self->costs);
  g_free (self->starts);
  g_free (self->order);
  g_free (self);
}

const guint32 *
tl_track_costs_get_tracks (const TlTrackCosts *self, guint *n_tracks)
{
  *n_tracks = self->tracks->len;
  return (const guint32 *) self->tracks->data;
}

TlCost *
tl_track_costs_sum (const TlTrackCosts *self, const guint32 *paths, gsize n_paths)
{
  gsize n_inputs = self->inputs->len;
  TlCost *sums = g_new0 (TlCost, self->tracks->len * n_inputs + 1);
  guint32 covered_end = 0;

  for (gsize i = 0; i < n_paths; i++)
    {
      gboolean is_outermost = paths[i] >= covered_end;

      for (guint32 j = self->starts[paths[i]]; j < self->starts[paths[i] + 1]; j++)
        {
          const TlCost *costs = &tl_vector_at (&self->costs, TlCost, self->order[j] * n_inputs);
          TlCost *sum =
              &sums[tl_vector_at (&self->entries, Entry, self->order[j]).track * n_inputs];

          for (gsize input = 0; input < n_inputs; input++)
            {
              sum[input].exclusive += costs[input].exclusive;
              sum[input].inclusive += is_outermost ? costs[input].inclusive : 0;
            }
        }

      if (is_outermost)
        covered_end = self->paths->paths[paths[i]].end;
    }

  /* With no inputs there are no tracks, so a result never overwrites inputs that are still due. */
  for (guint track = 0; track < self->tracks->len; track++)
    sums[track] =
        tl_derived_evaluate (self->derived, self->metric, self->inputs, &sums[track * n_inputs]);
  return sums;
}

static void
summarize (const TlCost *costs, guint n_tracks, gboolean inclusive, double *statistics)
{
  double least = NAN, most = NAN, sum = 0, mean;
  guint count = 0;

  for (guint track = 0; track < n_tracks; track++)
    {
      double value = inclusive ? costs[track].inclusive : costs[track].exclusive;

      least = fmin (least, value);
      most = fmax (most, value);
      sum += isnan (value) ? 0 : value;
      count += !isnan (value);
    }

  mean = count > 0 ? sum / count : NAN;
  statistics[TL_STATISTIC_NONE] = sum;
  statistics[TL_STATISTIC_MINIMUM] = least;
  statistics[TL_STATISTIC_MEAN] = mean;
  statistics[TL_STATISTIC_MAXIMUM] = most;
  statistics[TL_STATISTIC_IMBALANCE] = !(mean > 0)     ? NAN
                                       : least == most ? 0
                                                       : 100 * (most - mean) / mean;
}

void
tl_track_costs_summarize (const TlTrackCosts *self,
                          const guint32 *paths,
                          gsize n_paths,
                          TlCost *statistics)
{
  g_autofree TlCost *costs = tl_track_costs_sum (self, paths, n_paths);
  double exclusive[TL_N_STATISTICS], inclusive[TL_N_STATISTICS];

  summarize (costs, self->tracks->len, FALSE, exclusive);
  summarize (costs, self->tracks->len, TRUE, inclusive);
  for (guint i = 0; i < TL_N_STATISTICS; i++)
    statistics[i] = (TlCost){ exclusive[i], inclusive[i] };
}
