#pragma once

#include "tl-call-paths.h"
#include "tl-filter.h"

#include <gio/gio.h>

/* Every metric's exclusive and inclusive value on every call path, under one filter. Immutable and
 * reference-counted. */
typedef struct
{
  double exclusive;
  double inclusive;
} TlCost;

typedef struct
{
  TlCallPaths *paths;
  guint n_metrics;
  TlCost **costs;   /* by metric, then by path; NULL for a metric that has no cost */
  guint8 *has_cost; /* by path: whether any metric has some in its subtree */
} TlTotals;

/* Fails when cancelled or when memory runs out. */
TlTotals *tl_totals_new (TlCallPaths *paths,
                         const TlFilter *filter,
                         GCancellable *cancellable,
                         GError **error);
TlTotals *tl_totals_ref (TlTotals *self);
void tl_totals_unref (TlTotals *self);

/* The inclusive value of TL_ROOT is the metric's total. */
static inline TlCost
tl_totals_get (const TlTotals *self, guint metric, guint32 path)
{
  return self->costs[metric] != NULL ? self->costs[metric][path] : (TlCost){ 0, 0 };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTotals, tl_totals_unref)
