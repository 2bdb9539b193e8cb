#pragma once

#include "tl-tree-pick.h"

/* How one row's cost is spread: over tracks, or over the durations of its spans. */

typedef enum
{
  TL_SPREAD_BY_TRACK,
  TL_SPREAD_SORTED,
  TL_SPREAD_HISTOGRAM, /* of the tracks' values */
  TL_SPREAD_DURATIONS, /* a histogram of the whole durations of the spans that reach into the range
                        */
  TL_N_SPREADS
} TlSpreadKind;

typedef struct
{
  double value;  /* of a histogram, a count */
  guint32 track; /* or TL_NONE in a histogram, whose bars go from `low` to `high` */
  double low;
  double high;
} TlBar;

typedef struct
{
  TlTrace *trace;
  TlSpreadKind kind;
  TlUnit unit;
  GArray *bars;
  guint64 count; /* of tracks or spans; the rest is 0 if there are none */
  double minimum;
  double mean;
  double maximum;
} TlSpread;

/* `metric` and `exclusive` do not matter for durations. Fails when cancelled or when memory runs
 * out. */
TlSpread *tl_spread_new (TlTotals *totals,
                         const TlTreePick *pick,
                         TlSpreadKind kind,
                         guint metric,
                         gboolean exclusive,
                         GCancellable *cancellable,
                         GError **error);
void tl_spread_free (TlSpread *self);

/* The count, minimum, mean, maximum and, of tracks, the imbalance, in one line. */
char *tl_spread_describe (const TlSpread *self);

/* Two lines: what the bar is of, and its value. */
char *tl_spread_describe_bar (const TlSpread *self, guint bar);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSpread, tl_spread_free)
