#pragma once

#include "tl-call-paths.h"
#include "tl-derived.h"
#include "tl-filter.h"

/* One metric's cost on every call path of every track, kept only where there is some. The tracks
 * are those that have any of the metric under the filter, in the order of the timeline. Immutable.
 */
typedef struct _TlTrackCosts TlTrackCosts;

/* Fails when cancelled or when memory runs out. */
TlTrackCosts *tl_track_costs_new (TlCallPaths *paths,
                                  const TlMetricSet *metrics,
                                  guint metric,
                                  const TlFilter *filter,
                                  GCancellable *cancellable,
                                  GError **error);
void tl_track_costs_free (TlTrackCosts *self);

const guint32 *tl_track_costs_get_tracks (const TlTrackCosts *self, guint *n_tracks);

/* The cost that some paths have together on each of those tracks; see tl_totals_sum(). */
TlCost *tl_track_costs_sum (const TlTrackCosts *self, const guint32 *paths, gsize n_paths);

/* Those costs summed up, by TlStatistic. Tracks on which a formula is undefined are left out. */
void tl_track_costs_summarize (const TlTrackCosts *self,
                               const guint32 *paths,
                               gsize n_paths,
                               TlCost *statistics);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTrackCosts, tl_track_costs_free)
