#pragma once

#include "tl-filter.h"
#include "tl-name-match.h"

#include <gio/gio.h>
#include <stdio.h>

/* One metric of two runs, by function and by call path. Paths are matched by their functions alone,
 * from the first of the program's own that both runs have: tools differ in what they put above
 * that. */

typedef struct
{
  const TlFunction *function; /* NULL for the root */
  guint32 parent;
  guint32 depth;
  guint32 first_child; /* children are consecutive, the greatest change first */
  guint32 n_children;
  double inclusive[TL_N_SIDES];
  double exclusive[TL_N_SIDES];
} TlChange;

typedef struct
{
  TlTrace *traces[TL_N_SIDES];
  TlFilter filters[TL_N_SIDES];
  const char *metric; /* its name in both, or NULL for time or else the first that both have */
  gboolean per_track; /* means over the tracks that have the metric, in place of sums */
} TlComparisonRequest;

/* Immutable and reference-counted. */
typedef struct
{
  TlTrace *traces[TL_N_SIDES];
  const TlMetric *metric; /* the first trace's */
  TlUnit unit;            /* times in two different units are compared as nanoseconds */
  guint n_tracks[TL_N_SIDES];
  gboolean per_track;
  TlChange *paths; /* those with cost, level by level; the first is the root, with the totals */
  guint32 n_paths;
  TlChange *functions; /* the greatest change first; both values are exclusive ones */
  guint32 n_functions;
} TlComparison;

/* Fails if the traces share no such metric, when cancelled, or when memory runs out. */
TlComparison *tl_comparison_new (const TlComparisonRequest *request,
                                 GCancellable *cancellable,
                                 GError **error);
TlComparison *tl_comparison_ref (TlComparison *self);
void tl_comparison_unref (TlComparison *self);

/* The first trace's TlMetrics that can be compared, the default first. */
GPtrArray *tl_comparison_list_metrics (TlTrace *before, TlTrace *after);

/* The path after this one in preorder, or TL_ROOT after the last. */
guint32 tl_comparison_get_next_path (const TlComparison *self, guint32 path);

/* A row for each path, in preorder. */
void tl_comparison_write_csv (const TlComparison *self, FILE *stream);

static inline double
tl_change_get_difference (const TlChange *self)
{
  return self->inclusive[TL_AFTER] - self->inclusive[TL_BEFORE];
}

/* Not finite if there was nothing before. */
static inline double
tl_change_get_ratio (const TlChange *self)
{
  return self->inclusive[TL_AFTER] / self->inclusive[TL_BEFORE];
}

/* For people, as in "+1.2 ms" and "1.25×" or "new". */
char *tl_change_format_difference (const TlChange *self, TlUnit unit);
char *tl_change_format_ratio (const TlChange *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlComparison, tl_comparison_unref)
