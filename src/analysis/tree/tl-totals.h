#pragma once

#include "tl-call-paths.h"
#include "tl-derived.h"
#include "tl-filter.h"
#include "tl-track-costs.h"

#include <gio/gio.h>

/* Every metric's exclusive and inclusive value on every call path, under one filter. A function's
 * exclusive value takes in its loops and lines, and a loop's its own lines. A value that is not
 * defined is NaN. Immutable and reference-counted. */

typedef struct
{
  TlCallPaths *paths;
  TlMetricSet *metrics;
  TlFilter filter;
  TlDerived *derived;
  guint n_metrics;
  TlCost **costs;   /* by metric, then by path; NULL for one that is derived or has no cost */
  guint8 *has_cost; /* by path: whether any metric has some in its subtree */
  TlTrackCosts **by_track; /* by metric; NULL for one that no statistic is of */
} TlTotals;

/* Fails when cancelled or when memory runs out. */
TlTotals *tl_totals_new (TlCallPaths *paths,
                         const TlFilter *filter,
                         GCancellable *cancellable,
                         GError **error);
TlTotals *tl_totals_new_for_set (TlCallPaths *paths,
                                 TlMetricSet *metrics,
                                 const TlFilter *filter,
                                 GCancellable *cancellable,
                                 GError **error);
TlTotals *tl_totals_ref (TlTotals *self);
void tl_totals_unref (TlTotals *self);

/* The inclusive value of TL_ROOT is the metric's total. */
TlCost tl_totals_get (const TlTotals *self, guint metric, guint32 path);

/* The same for all metrics at once, which works out derived ones only once. */
void tl_totals_get_all (const TlTotals *self, guint32 path, TlCost *costs);

/* All metrics' costs on some paths together. They are in rising order, and of those that lie within
 * each other only the outermost counts for inclusive values. */
void tl_totals_sum (const TlTotals *self, const guint32 *paths, gsize n_paths, TlCost *costs);

/* Whether the metric has cost, and its values are sums. */
gboolean tl_totals_add_up (const TlTotals *self, guint metric);

/* The metric that the sizes of things are judged by: that one, or what it is a statistic of, if it
 * has a total that rows are shares of; else the first that adds up, or TL_NONE. */
guint tl_totals_choose_measure (const TlTotals *self, guint metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTotals, tl_totals_unref)
