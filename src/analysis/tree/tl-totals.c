#include "tl-totals.h"

#include "tl-costs.h"
#include "tl-error.h"

#include <math.h>

/* Cost that counts for a path's inclusive value but not for its ancestors'. */
typedef struct
{
  guint metric;
  guint32 path;
  double value;
} Callees;

typedef struct
{
  TlTotals *totals;
  TlVector callees;
  gboolean failed;
} Sum;

static inline gboolean
make_costs (Sum *sum, guint metric)
{
  TlCost **costs = &sum->totals->costs[metric];

  if (G_UNLIKELY (*costs == NULL))
    {
      *costs = sum->failed ? NULL : g_try_new0 (TlCost, sum->totals->paths->n_paths);
      sum->failed = *costs == NULL;
    }

  return *costs != NULL;
}

/* Nothing says what two stated values come to where their contexts are one path. */
static void
add_stated (guint metric, guint32 context, double exclusive, double inclusive, gpointer user_data)
{
  Sum *sum = user_data;
  guint32 path = context != TL_ROOT ? sum->totals->paths->path_of_context[context] : TL_ROOT;
  TlCost *cost = make_costs (sum, metric) ? &sum->totals->costs[metric][path] : NULL;

  if (cost != NULL)
    *cost = cost->exclusive == 0 && cost->inclusive == 0 ? (TlCost){ exclusive, inclusive }
                                                         : (TlCost){ NAN, NAN };
}

static void
add_cost (guint metric, guint32 context, double self, double callees, gpointer user_data)
{
  Sum *sum = user_data;
  TlTotals *totals = sum->totals;
  guint32 path =
      tl_call_paths_place_cost (totals->paths, context, totals->metrics, metric, &callees);
  Callees *extra;

  if (path == TL_NONE || (self == 0 && callees == 0) || !make_costs (sum, metric))
    return;

  totals->costs[metric][path].exclusive += self;
  totals->has_cost[path] = TRUE;
  if (G_LIKELY (callees == 0))
    return;

  extra = tl_vector_push (&sum->callees, Callees);
  if (extra != NULL)
    *extra = (Callees){ metric, path, callees };
  sum->failed |= extra == NULL;
}

/* Paths without cost are not touched, so that their zeroed pages are never made real. */
static void
sum_subtrees (TlTotals *self, GCancellable *cancellable)
{
  const TlCallPath *paths = self->paths->paths;

  for (guint32 path = self->paths->n_paths - 1; path > TL_ROOT; path--)
    if (self->has_cost[path])
      self->has_cost[paths[path].parent] = TRUE;

  for (guint metric = 0; metric < self->n_metrics && !g_cancellable_is_cancelled (cancellable);
       metric++)
    {
      TlCost *costs = self->costs[metric];

      for (guint32 path = costs != NULL ? self->paths->n_paths - 1 : TL_ROOT; path > TL_ROOT;
           path--)
        if (self->has_cost[path] && (costs[path].exclusive != 0 || costs[path].inclusive != 0))
          {
            costs[path].inclusive += costs[path].exclusive;
            costs[paths[path].parent].inclusive += costs[path].inclusive;
          }
    }
}

/* Lines go to their loop or function, and then what each loop holds goes to its function. */
static void
gather_lexical_costs (TlTotals *self)
{
  const TlCallPaths *paths = self->paths;

  for (TlEdge edge = TL_EDGE_LINE; edge >= TL_EDGE_LOOP; edge--)
    for (guint32 path = TL_ROOT + 1; path < paths->n_paths; path++)
      {
        guint32 owner;

        if (!self->has_cost[path] || tl_call_paths_get_frame (paths, path)->edge != edge)
          continue;

        owner = tl_call_paths_get_owner (paths, path);
        for (guint metric = 0; metric < self->n_metrics; metric++)
          if (self->costs[metric] != NULL && self->costs[metric][path].exclusive != 0)
            self->costs[metric][owner].exclusive += self->costs[metric][path].exclusive;
      }
}

static void
apply_stated_values (Sum *sum)
{
  TlTotals *self = sum->totals;

  tl_costs_visit_stated (self->paths->trace, add_stated, sum);
  for (guint id = 0; id < self->n_metrics; id++)
    if (self->costs[id] != NULL && tl_trace_get_metric (self->paths->trace, id)->total != 0)
      self->costs[id][TL_ROOT].inclusive = tl_trace_get_metric (self->paths->trace, id)->total;
}

static gboolean
is_stated (const TlTotals *self, guint metric)
{
  return tl_metric_set_get (self->metrics, metric)->source == TL_METRIC_STATED;
}

static gboolean
split_by_track (TlTotals *self, GCancellable *cancellable, GError **error)
{
  for (guint id = 0; id < self->n_metrics; id++)
    {
      guint base = tl_metric_set_get_base (self->metrics, id);

      if (base != id && self->by_track[base] == NULL)
        self->by_track[base] = tl_track_costs_new (self->paths, self->metrics, base, &self->filter,
                                                   cancellable, error);
      if (base != id && self->by_track[base] == NULL)
        return FALSE;
    }

  return TRUE;
}

/* Statistics come first, since formulas may use them. */
static void
fill_derived (const TlTotals *self, const guint32 *paths, gsize n_paths, TlCost *costs)
{
  TlCost statistics[TL_N_STATISTICS] = { 0 };
  guint base = TL_NONE;

  for (guint id = tl_trace_get_n_metrics (self->paths->trace); id < self->n_metrics; id++)
    {
      const TlAddedMetric *added = tl_metric_set_get_added (self->metrics, id);

      if (added->statistic == TL_STATISTIC_NONE)
        continue;
      if (added->base != base)
        tl_track_costs_summarize (self->by_track[added->base], paths, n_paths, statistics);
      base = added->base;
      costs[id] = statistics[added->statistic];
    }

  tl_derived_fill (self->derived, costs);
}

static TlCost
get_plain (const TlTotals *self, guint metric, guint32 path)
{
  if (self->costs[metric] != NULL)
    return self->costs[metric][path];
  return is_stated (self, metric) ? (TlCost){ NAN, NAN } : (TlCost){ 0, 0 };
}

static void
clear_totals (gpointer data)
{
  TlTotals *self = data;

  for (guint metric = 0; metric < self->n_metrics; metric++)
    {
      g_free (self->costs[metric]);
      g_clear_pointer (&self->by_track[metric], tl_track_costs_free);
    }

  g_free (self->costs);
  g_free (self->by_track);
  g_free (self->has_cost);
  tl_filter_clear (&self->filter);
  tl_metric_set_unref (self->metrics);
  tl_derived_free (self->derived);
  tl_call_paths_unref (self->paths);
}

TlTotals *
tl_totals_new (TlCallPaths *paths,
               const TlFilter *filter,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (TlMetricSet) metrics = tl_metric_set_new (paths->trace);

  return tl_totals_new_for_set (paths, metrics, filter, cancellable, error);
}

TlTotals *
tl_totals_new_for_set (TlCallPaths *paths,
                       TlMetricSet *metrics,
                       const TlFilter *filter,
                       GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (TlTotals) self = g_atomic_rc_box_new0 (TlTotals);
  Sum sum = { .totals = self };

  self->paths = tl_call_paths_ref (paths);
  self->metrics = tl_metric_set_ref (metrics);
  self->filter = tl_filter_copy (filter);
  self->n_metrics = metrics->n_metrics;
  self->derived = tl_derived_new_for_set (metrics);
  self->by_track = g_new0 (TlTrackCosts *, self->n_metrics + 1);
  self->costs = g_new0 (TlCost *, self->n_metrics + 1);
  self->has_cost = g_try_new0 (guint8, paths->n_paths);
  sum.failed = self->has_cost == NULL;

  if (!sum.failed)
    {
      tl_costs_visit (paths->trace, filter, add_cost, &sum, cancellable);
      sum_subtrees (self, cancellable);
      if (paths->function_paths != NULL)
        gather_lexical_costs (self);
      if (tl_filter_is_all (filter) && paths->base == NULL)
        apply_stated_values (&sum);
    }

  for (gsize i = 0; i < sum.callees.length; i++)
    {
      const Callees *extra = &tl_vector_at (&sum.callees, Callees, i);

      self->costs[extra->metric][extra->path].inclusive += extra->value;
    }

  tl_vector_clear (&sum.callees);
  if (sum.failed)
    tl_error_no_memory (error);
  return sum.failed || g_cancellable_set_error_if_cancelled (cancellable, error)
                 || !split_by_track (self, cancellable, error)
             ? NULL
             : g_steal_pointer (&self);
}

TlCost
tl_totals_get (const TlTotals *self, guint metric, guint32 path)
{
  g_autofree TlCost *costs = NULL;

  if (self->costs[metric] != NULL
      || tl_metric_set_get (self->metrics, metric)->source != TL_METRIC_DERIVED)
    return get_plain (self, metric, path);

  costs = g_new (TlCost, self->n_metrics);
  tl_totals_get_all (self, path, costs);
  return costs[metric];
}

void
tl_totals_get_all (const TlTotals *self, guint32 path, TlCost *costs)
{
  for (guint metric = 0; metric < self->n_metrics; metric++)
    {
      costs[metric] = get_plain (self, metric, path);

      /* So that a formula over exclusive values has a total too. */
      if (path == TL_ROOT)
        costs[metric].exclusive = costs[metric].inclusive;
    }

  fill_derived (self, &path, 1, costs);
}

static TlCost
sum_paths (const TlCallPath *tree, const TlCost *costs, const guint32 *paths, gsize n_paths)
{
  TlCost sum = { 0, 0 };
  guint32 covered_end = 0;

  for (gsize i = 0; i < n_paths; i++)
    {
      sum.exclusive += costs[paths[i]].exclusive;
      if (paths[i] >= covered_end)
        {
          sum.inclusive += costs[paths[i]].inclusive;
          covered_end = tree[paths[i]].end;
        }
    }

  return sum;
}

void
tl_totals_sum (const TlTotals *self, const guint32 *paths, gsize n_paths, TlCost *costs)
{
  for (guint metric = 0; metric < self->n_metrics; metric++)
    if (is_stated (self, metric))
      costs[metric] = (TlCost){ NAN, NAN };
    else
      costs[metric] = sum_paths (self->paths->paths, self->costs[metric], paths,
                                 self->costs[metric] != NULL ? n_paths : 0);

  fill_derived (self, paths, n_paths, costs);
}

gboolean
tl_totals_add_up (const TlTotals *self, guint metric)
{
  return metric != TL_NONE && self->costs[metric] != NULL && !is_stated (self, metric);
}

guint
tl_totals_choose_measure (const TlTotals *self, guint metric)
{
  guint base = tl_metric_set_get_base (self->metrics, metric);

  if (tl_totals_add_up (self, base)
      || (base != TL_NONE && !is_stated (self, base)
          && !(tl_metric_set_get (self->metrics, base)->flags & TL_METRIC_NO_SHARE)
          && tl_totals_get (self, base, TL_ROOT).inclusive > 0))
    return base;

  for (guint id = 0; id < self->n_metrics; id++)
    if (tl_totals_add_up (self, id))
      return id;
  return TL_NONE;
}

TlTotals *
tl_totals_ref (TlTotals *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
tl_totals_unref (TlTotals *self)
{
  g_atomic_rc_box_release_full (self, clear_totals);
}
