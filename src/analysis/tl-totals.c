#include "tl-totals.h"

#include "tl-costs.h"
#include "tl-error.h"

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

static void
add_cost (guint metric, guint32 context, double self, double callees, gpointer user_data)
{
  Sum *sum = user_data;
  TlTotals *totals = sum->totals;
  guint32 path = totals->paths->path_of_context[context];
  Callees *extra;

  if (self == 0 && callees == 0)
    return;

  if (G_UNLIKELY (totals->costs[metric] == NULL))
    {
      totals->costs[metric] = sum->failed ? NULL : g_try_new0 (TlCost, totals->paths->n_paths);
      sum->failed = totals->costs[metric] == NULL;
      if (sum->failed)
        return;
    }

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

static void
clear_totals (gpointer data)
{
  TlTotals *self = data;

  for (guint metric = 0; metric < self->n_metrics; metric++)
    g_free (self->costs[metric]);

  g_free (self->costs);
  g_free (self->has_cost);
  tl_call_paths_unref (self->paths);
}

TlTotals *
tl_totals_new (TlCallPaths *paths,
               const TlFilter *filter,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (TlTotals) self = g_atomic_rc_box_new0 (TlTotals);
  Sum sum = { .totals = self };

  self->paths = tl_call_paths_ref (paths);
  self->n_metrics = tl_trace_get_n_metrics (paths->trace);
  self->costs = g_new0 (TlCost *, self->n_metrics + 1);
  self->has_cost = g_try_new0 (guint8, paths->n_paths);
  sum.failed = self->has_cost == NULL;

  if (!sum.failed)
    {
      tl_costs_visit (paths->trace, filter, add_cost, &sum, cancellable);
      sum_subtrees (self, cancellable);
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
             ? NULL
             : g_steal_pointer (&self);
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
