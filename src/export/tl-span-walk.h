#pragma once

#include "tl-filter.h"

/* Turns a track's lanes back into entries and exits.
 *
 * Spans that overlap without nesting fall into layers. A layer is what is left of one lane, with
 * all that it called in the lanes below. A first walk through each layer in turn claims its spans;
 * a later walk through a layer passes over those of earlier ones, and so finds the same again. */

typedef struct
{
  const TlSeries *series;
  guint64 first; /* the rows that reach into the range */
  guint64 end;
  guint64 n_unclaimed;
  guint32 *layers; /* by row from `first`, counting from 1; or NULL if the track has only one */
} TlWalkedLane;

typedef struct
{
  TlTrace *trace;
  TlWalkedLane *lanes; /* from the layer's outermost on */
  gsize n_lanes;
  guint32 layer;
  gboolean claims;

  /*< private >*/
  GArray *levels;
  guint depth;
} TlSpanWalk;

/* `layers` is NULL if memory ran out. */
TlWalkedLane tl_walked_lane_make (const TlSeries *series, const TlFilter *filter);

/* Returns FALSE at the end. */
gboolean tl_span_walk_next (TlSpanWalk *self, TlPoint *span, gboolean *is_entry);
void tl_span_walk_clear (TlSpanWalk *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlSpanWalk, tl_span_walk_clear)
