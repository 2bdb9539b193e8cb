#include "tl-steps.h"

#include "tl-samples.h"

static const TlSeries *
get_lane (TlTrace *trace, guint32 track, guint32 index)
{
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_lanes (trace, track, &n_lanes);

  for (gsize i = MIN ((gsize) index + 1, n_lanes); i-- > 0;)
    if (lanes[i].index == index)
      return &lanes[i];
  return NULL;
}

static gboolean
take_row (const TlSeries *lane, guint64 row, TlFocus *item)
{
  if (row >= tl_series_get_length (lane))
    return FALSE;

  *item = tl_focus_make (lane, tl_series_get (lane, row));
  return TRUE;
}

/* Spans of no length can share a start with the next. */
static guint64
find_row (const TlSeries *lane, const TlFocus *item)
{
  guint64 first = tl_series_search (lane, item->begin_ns),
          end = tl_series_search (lane, item->begin_ns + 1);

  for (guint64 row = first; row < end; row++)
    if (tl_series_get (lane, row).context == item->context
        && tl_series_get (lane, row).value == item->end_ns - item->begin_ns)
      return row;
  return first;
}

static gboolean
step_beside (const TlSeries *lane, TlFocus *item, gboolean forward)
{
  guint64 row = find_row (lane, item);
  TlFocus next = *item;

  /* Twins cannot be told apart, so they are one stop. */
  while (next.begin_ns == item->begin_ns && next.end_ns == item->end_ns
         && next.context == item->context)
    if (!take_row (lane, forward ? ++row : --row, &next))
      return FALSE;

  *item = next;
  return TRUE;
}

/* The last span of a lane that holds a stretch of time. */
static gboolean
find_around (const TlSeries *lane, gint64 begin_ns, gint64 end_ns, guint32 context, TlFocus *span)
{
  for (guint64 row = tl_series_search (lane, begin_ns + 1); row-- > 0;)
    {
      TlPoint point = tl_series_get (lane, row);

      if (point.time_ns + point.value < begin_ns)
        break;
      if (point.time_ns + point.value >= end_ns && (context == TL_NONE || point.context == context))
        return take_row (lane, row, span);
    }

  return FALSE;
}

/* Packed lanes have a parent on any lane, so all are tried, the nearest above first. */
static gboolean
step_up (TlTrace *trace, TlFocus *item)
{
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_lanes (trace, item->track, &n_lanes);
  guint32 parent = tl_trace_get_contexts (trace)[item->context].parent;

  for (gsize i = 1; parent != TL_ROOT && i <= n_lanes; i++)
    if (find_around (&lanes[(MIN (item->lane, n_lanes) + n_lanes - i) % n_lanes], item->begin_ns,
                     item->end_ns, parent, item))
      return TRUE;
  return FALSE;
}

static gboolean
step_down (TlTrace *trace, TlFocus *item)
{
  const TlSeries *lane = get_lane (trace, item->track, item->lane + 1);
  TlFocus child;

  for (guint64 row = lane != NULL ? tl_series_search (lane, item->begin_ns) : 0;
       lane != NULL && take_row (lane, row, &child) && child.end_ns <= item->end_ns; row++)
    if (tl_trace_get_contexts (trace)[child.context].parent == item->context)
      {
        *item = child;
        return TRUE;
      }

  return FALSE;
}

static gboolean
step_in_samples (TlTrace *trace, const TlSeries *samples, TlFocus *bar, TlStep step)
{
  guint32 depth = tl_trace_get_contexts (trace)[bar->context].depth;
  TlFocus other;

  if (step == TL_STEP_PREVIOUS || step == TL_STEP_NEXT)
    return tl_samples_step (trace, samples, bar->lane, step == TL_STEP_NEXT, bar);

  if (step > TL_STEP_CHILD || (step == TL_STEP_PARENT && depth <= 1)
      || !tl_samples_find_bar (trace, samples, step == TL_STEP_PARENT ? depth - 1 : depth + 1,
                               bar->begin_ns, &other)
      || other.context == bar->context)
    return FALSE;

  *bar = other;
  return TRUE;
}

gboolean
tl_step (TlTrace *trace, TlFocus *item, TlStep step)
{
  const TlSeries *samples = tl_trace_find_series (trace, TL_SERIES_SAMPLES, item->track, 0);
  const TlSeries *lane = get_lane (trace, item->track, item->lane);
  g_autoptr (GArray) messages = NULL;

  if (item->innermost != TL_ROOT || lane == NULL)
    return samples != NULL && step_in_samples (trace, samples, item, step);
  if (step == TL_STEP_PREVIOUS || step == TL_STEP_NEXT)
    return step_beside (lane, item, step == TL_STEP_NEXT);
  if (step == TL_STEP_PARENT)
    return step_up (trace, item);
  if (step == TL_STEP_CHILD)
    return step_down (trace, item);

  messages = tl_list_messages (trace, item, step == TL_STEP_RECEIVER, 1);
  return messages->len > 0
         && tl_find_message_end (trace, g_array_index (messages, guint64, 0),
                                 step == TL_STEP_SENDER, item);
}

GArray *
tl_list_messages (TlTrace *trace, const TlFocus *span, gboolean sent, guint most)
{
  const TlColumn *messages = tl_trace_get_messages (trace);
  guint time = sent ? TL_MESSAGE_SEND_NS : TL_MESSAGE_RECEIVE_NS,
        track = sent ? TL_MESSAGE_SEND_TRACK : TL_MESSAGE_RECEIVE_TRACK,
        lane = sent ? TL_MESSAGE_SEND_LANE : TL_MESSAGE_RECEIVE_LANE;
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint64 row = 0; row < messages->n_rows && rows->len < most; row++)
    {
      const TlChunkField *bounds = &messages->chunks[row / TL_CHUNK_ROWS][time];

      if (bounds->max < span->begin_ns || bounds->min > span->end_ns)
        row |= TL_CHUNK_ROWS - 1;
      else if (tl_column_get (messages, row, track) == span->track
               && tl_column_get (messages, row, time) >= span->begin_ns
               && tl_column_get (messages, row, time) <= span->end_ns
               && tl_column_get (messages, row, lane) >= span->lane
               && !(tl_column_get (messages, row, TL_MESSAGE_FLAGS) & TL_MESSAGE_BOXED))
        g_array_append_val (rows, row);
    }

  return rows;
}

gboolean
tl_find_message_end (TlTrace *trace, guint64 message, gboolean of_sender, TlFocus *span)
{
  const TlColumn *messages = tl_trace_get_messages (trace);
  gint64 time_ns =
      tl_column_get (messages, message, of_sender ? TL_MESSAGE_SEND_NS : TL_MESSAGE_RECEIVE_NS);
  gint64 track = tl_column_get (messages, message,
                                of_sender ? TL_MESSAGE_SEND_TRACK : TL_MESSAGE_RECEIVE_TRACK);
  gint64 lane =
      tl_column_get (messages, message, of_sender ? TL_MESSAGE_SEND_LANE : TL_MESSAGE_RECEIVE_LANE);
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_lanes (trace, (guint32) track, &n_lanes);

  /* A receive is stamped at the end of its call, where the next may start. */
  for (gsize i = MIN ((gsize) lane + 1, n_lanes); i-- > 0;)
    if ((!of_sender && find_around (&lanes[i], time_ns - 1, time_ns, TL_NONE, span))
        || find_around (&lanes[i], time_ns, time_ns, TL_NONE, span))
      return TRUE;
  return FALSE;
}

guint64
tl_step_on_route (TlTrace *trace,
                  GBytes *route,
                  const TlFilter *filter,
                  int direction,
                  guint64 *message,
                  guint64 *position)
{
  const TlColumn *messages = tl_trace_get_messages (trace);
  guint64 end = tl_column_search (messages, TL_MESSAGE_SEND_NS, filter->end_ns), from = *message,
          count = 0;
  gboolean is_past = FALSE;

  *position = 0;
  for (guint64 row = tl_column_search (messages, TL_MESSAGE_SEND_NS, filter->begin_ns); row < end;
       row++)
    {
      if (!tl_route_has (route, messages, row)
          || !tl_filter_accepts_track (
              filter, (guint32) tl_column_get (messages, row, TL_MESSAGE_SEND_TRACK)))
        continue;

      count++;
      if (direction > 0 ? count == 1 || (row > from && !is_past)
                        : direction < 0 && (row < from || !is_past))
        {
          *message = row;
          *position = count;
          is_past = direction > 0 ? row > from : row < from;
        }
    }

  return count;
}
