#include "tl-span-walk.h"

typedef struct
{
  guint64 next;
  TlPoint open;
} Level;

static gboolean
is_called_by (TlTrace *trace, TlPoint span, const TlPoint *parent)
{
  return span.time_ns >= parent->time_ns
         && span.time_ns + span.value <= parent->time_ns + parent->value
         && tl_trace_get_contexts (trace)[span.context].parent == parent->context
         && tl_trace_get_context_frame (trace, span.context)->edge != TL_EDGE_LAUNCHED;
}

/* Opens the lane's next span that `parent` called, or with no parent its next. */
static gboolean
open_span (const TlSpanWalk *self, TlWalkedLane *lane, Level *level, const TlPoint *parent)
{
  for (; level->next < lane->end; level->next++)
    {
      guint32 *layer = lane->layers != NULL ? &lane->layers[level->next - lane->first] : NULL;

      if (layer != NULL && *layer != 0 && *layer < self->layer)
        continue;

      level->open = tl_series_get (lane->series, level->next);
      if (parent != NULL && !is_called_by (self->trace, level->open, parent))
        {
          /* One that starts as the parent ends may belong to the next. */
          if (level->open.time_ns >= parent->time_ns + parent->value)
            return FALSE;
          continue;
        }

      if (self->claims && layer != NULL)
        {
          *layer = self->layer;
          lane->n_unclaimed--;
        }
      level->next++;
      return TRUE;
    }

  return FALSE;
}

TlWalkedLane
tl_walked_lane_make (const TlSeries *series, const TlFilter *filter)
{
  TlWalkedLane lane = { .series = series,
                        .first = tl_series_search (series, filter->begin_ns),
                        .end = tl_series_search (series, filter->end_ns) };
  TlPoint before =
      lane.first > 0 ? tl_series_get (series, lane.first - 1) : (TlPoint){ .time_ns = TL_TIME_MIN };

  lane.first -=
      before.time_ns + before.value > filter->begin_ns && filter->end_ns > filter->begin_ns;
  lane.n_unclaimed = lane.end - lane.first;
  lane.layers = g_try_new0 (guint32, (gsize) lane.n_unclaimed + 1);
  return lane;
}

gboolean
tl_span_walk_next (TlSpanWalk *self, TlPoint *span, gboolean *is_entry)
{
  Level *levels;

  if (G_UNLIKELY (self->levels == NULL))
    self->levels = g_array_new (FALSE, FALSE, sizeof (Level));
  if (self->depth == self->levels->len && self->depth < self->n_lanes)
    g_array_append_vals (self->levels, &(Level){ .next = self->lanes[self->depth].first }, 1);

  levels = (Level *) self->levels->data;
  *is_entry = self->depth < self->n_lanes
              && open_span (self, &self->lanes[self->depth], &levels[self->depth],
                            self->depth > 0 ? &levels[self->depth - 1].open : NULL);
  if (!*is_entry && self->depth == 0)
    return FALSE;

  *span = levels[*is_entry ? self->depth++ : --self->depth].open;
  return TRUE;
}

void
tl_span_walk_clear (TlSpanWalk *self)
{
  g_clear_pointer (&self->levels, g_array_unref);
}
