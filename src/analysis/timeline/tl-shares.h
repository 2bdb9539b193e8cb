#pragma once

#include "tl-filter.h"

#include <gio/gio.h>

/* Which functions take the time of some tracks, in equal bins of a stretch of time. */

#define TL_SHARES_PER_BIN 6

typedef struct
{
  guint32 function;
  float share; /* of the bin's time on all its tracks; 0 ends the list */
} TlShare;

typedef struct
{
  TlShare top[TL_SHARES_PER_BIN]; /* the greatest, ordered by role and then by function */
  float rest;
  float n_items; /* that are shorter than the bin; on each track, on average */
} TlShareBin;

typedef struct
{
  gint64 begin_ns;
  gint64 bin_ns;
  guint n_bins;
  GHashTable *bins; /* from a track to its TlShareBins */
} TlShares;

/* Each of `tracks` stands for those below it too, and TL_NONE for all. Bins lie on a grid that
 * panning does not move, and number at most `n_bins` + 1. NULL if cancelled. */
TlShares *tl_shares_new (TlTrace *trace,
                         const GArray *tracks,
                         gint64 begin_ns,
                         gint64 end_ns,
                         guint n_bins,
                         GCancellable *cancellable);
void tl_shares_free (TlShares *self);

/* NULL if the track was not asked for. */
const TlShareBin *tl_shares_get (const TlShares *self, guint32 track);

/* Reports the time in which each context is the innermost running one of a track, within the
 * filter's range: from its spans, or else its samples. Amounts may be negative and counts 0.
 * Returns whether the track has either. */
gboolean tl_visit_self_time (TlTrace *trace,
                             guint32 track,
                             const TlFilter *filter,
                             TlContextSumFunc func,
                             gpointer user_data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlShares, tl_shares_free)
