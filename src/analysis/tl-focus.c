#include "tl-focus.h"

TlFocus
tl_focus_make (const TlSeries *lane, TlPoint point)
{
  return (TlFocus){ .track = lane->track,
                    .lane = lane->index,
                    .context = point.context,
                    .begin_ns = point.time_ns,
                    .end_ns = point.time_ns + point.value };
}

gboolean
tl_focus_step (TlFocus *self, TlTrace *trace, gboolean forward)
{
  const TlFocus from = *self;
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_lanes (trace, self->track, &n_lanes);
  gboolean found = FALSE;

  for (gsize i = 0; i < n_lanes; i++)
    {
      const TlSeries *lane = &lanes[forward ? i : n_lanes - 1 - i];
      gboolean ties_count =
          from.lane != TL_NONE && (forward ? lane->index > from.lane : lane->index < from.lane);
      guint64 row = tl_series_search (lane, from.begin_ns + (forward != ties_count));
      TlPoint point;

      if (forward ? row == tl_series_get_length (lane) : row == 0)
        continue;

      point = tl_series_get (lane, forward ? row : row - 1);
      if (!found || (forward ? point.time_ns < self->begin_ns : point.time_ns > self->begin_ns))
        *self = tl_focus_make (lane, point);
      found = TRUE;
    }

  return found;
}

char *
tl_describe_track (TlTrace *trace, guint32 id)
{
  const TlTrack *track = tl_trace_get_track (trace, id);
  const TlTrack *parent =
      track->parent != TL_NONE ? tl_trace_get_track (trace, track->parent) : NULL;

  if (parent != NULL && parent->kind == TL_TRACK_PROCESS && parent->first_child == id
      && track->next_sibling == TL_NONE)
    id = track->parent;
  return tl_trace_dup_track_path (trace, id);
}
