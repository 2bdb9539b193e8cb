/* Message arrows. Their number is bounded twice: how many are looked at, and how many are drawn. */

#include "tl-timeline-private.h"

#define MOST_EXAMINED 32768
#define PIXELS_PER_ARROW 6
#define HEAD_LENGTH 7
#define HEAD_HALF_WIDTH 2.5

static guint64
scramble (guint64 value)
{
  value = (value + 1) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
  value = (value ^ (value >> 32)) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
  return value >> 16;
}

static gboolean
chunk_is_in_view (const TlChunkField *chunk, const TlAxis *axis)
{
  return chunk[TL_MESSAGE_FLAGS].min < TL_MESSAGE_BOXED
         && MAX (chunk[TL_MESSAGE_SEND_NS].max, chunk[TL_MESSAGE_RECEIVE_NS].max) >= axis->begin_ns
         && MIN (chunk[TL_MESSAGE_SEND_NS].min, chunk[TL_MESSAGE_RECEIVE_NS].min) <= axis->end_ns;
}

/* Returns FALSE if the track is not in the layout. */
static gboolean
get_end_y (const TlTimelineScene *scene,
           guint64 message,
           guint track_field,
           guint lane_field,
           double *y)
{
  const TlColumn *messages = tl_trace_get_messages (scene->trace);
  const TlRow *row = tl_timeline_layout_get_track_row (
      scene->layout, (guint32) tl_column_get (messages, message, track_field));
  gint64 strip;

  if (row == NULL)
    return FALSE;

  strip = MIN (tl_column_get (messages, message, lane_field), (gint64) MAX (row->n_strips, 1) - 1);
  *y = tl_timeline_scene_get_y (scene, row) + TL_ROW_PADDING
       + ((double) strip + 0.5) * TL_STRIP_HEIGHT;
  return TRUE;
}

/* Narrows the part of a line, from `enter` to `leave`, that lies between two bounds on one axis. */
static void
clip (double from, double to, double low, double high, double *enter, double *leave)
{
  if (from != to)
    {
      *enter = fmax (*enter, fmin ((low - from) / (to - from), (high - from) / (to - from)));
      *leave = fmin (*leave, fmax ((low - from) / (to - from), (high - from) / (to - from)));
    }
  else if (from < low || from > high)
    {
      *leave = -1;
    }
}

static gboolean
make_arrow (const TlTimelineScene *scene, guint64 message, TlArrow *arrow)
{
  const TlColumn *messages = tl_trace_get_messages (scene->trace);
  double from_x =
      tl_axis_get_x (&scene->axis, tl_column_get (messages, message, TL_MESSAGE_SEND_NS));
  double to_x =
      tl_axis_get_x (&scene->axis, tl_column_get (messages, message, TL_MESSAGE_RECEIVE_NS));
  double from_y, to_y, enter = 0, leave = 1;

  clip (from_x, to_x, TL_HEADER_WIDTH, TL_HEADER_WIDTH + scene->axis.width, &enter, &leave);
  if (enter > leave || (tl_column_get (messages, message, TL_MESSAGE_FLAGS) & TL_MESSAGE_BOXED)
      || !get_end_y (scene, message, TL_MESSAGE_SEND_TRACK, TL_MESSAGE_SEND_LANE, &from_y)
      || !get_end_y (scene, message, TL_MESSAGE_RECEIVE_TRACK, TL_MESSAGE_RECEIVE_LANE, &to_y))
    return FALSE;

  /* An arrow that only passes through says nothing about the rows in view. */
  if ((from_y < TL_RULER_HEIGHT || from_y > scene->height)
      && (to_y < TL_RULER_HEIGHT || to_y > scene->height))
    return FALSE;

  clip (from_y, to_y, 0, scene->height, &enter, &leave);
  *arrow = (TlArrow){ message,
                      from_x + (to_x - from_x) * enter,
                      from_y + (to_y - from_y) * enter,
                      from_x + (to_x - from_x) * leave,
                      from_y + (to_y - from_y) * leave,
                      leave == 1 };
  return enter <= leave;
}

/* Keeps about one arrow in a power of two. The choice depends on the message alone, so it stays the
 * same while panning, and it is scattered, so it does not lock onto a pattern of ranks. */
static guint64
thin (GArray *arrows, guint most)
{
  guint64 thinning = 1;
  guint n_kept = 0;

  while (arrows->len / thinning > most)
    thinning *= 2;

  for (guint i = 0; i < arrows->len; i++)
    if (scramble (g_array_index (arrows, TlArrow, i).message) % thinning == 0)
      g_array_index (arrows, TlArrow, n_kept++) = g_array_index (arrows, TlArrow, i);

  g_array_set_size (arrows, n_kept);
  return thinning;
}

GArray *
tl_arrows_collect (const TlTimelineScene *scene, guint64 *thinning)
{
  const TlColumn *messages = tl_trace_get_messages (scene->trace);
  gsize n_chunks = tl_column_get_n_chunks (messages);
  GArray *arrows = g_array_new (FALSE, FALSE, sizeof (TlArrow));
  guint64 n_candidates = 0, stride = 1;

  for (gsize chunk = 0; chunk < n_chunks; chunk++)
    if (chunk_is_in_view (messages->chunks[chunk], &scene->axis))
      n_candidates += tl_column_get_chunk_length (messages, chunk);
  while (n_candidates / stride > MOST_EXAMINED)
    stride *= 2;

  for (guint64 first = 0; first < messages->n_rows; first += stride)
    {
      guint64 message = MIN (first + scramble (~first) % stride, messages->n_rows - 1);
      TlArrow arrow;

      if (!chunk_is_in_view (messages->chunks[message / TL_CHUNK_ROWS], &scene->axis))
        first |= (TL_CHUNK_ROWS - 1) & ~(stride - 1);
      else if (make_arrow (scene, message, &arrow))
        g_array_append_val (arrows, arrow);
    }

  *thinning = stride * thin (arrows, (guint) scene->axis.width / PIXELS_PER_ARROW + 1);
  return arrows;
}

static void
paint_head (cairo_t *cr, const TlArrow *arrow)
{
  double length = hypot (arrow->to_x - arrow->from_x, arrow->to_y - arrow->from_y);
  double x = length > 0 ? (arrow->to_x - arrow->from_x) / length : 1,
         y = length > 0 ? (arrow->to_y - arrow->from_y) / length : 0;

  cairo_move_to (cr, arrow->to_x, arrow->to_y);
  cairo_rel_line_to (cr, -x * HEAD_LENGTH - y * HEAD_HALF_WIDTH,
                     -y * HEAD_LENGTH + x * HEAD_HALF_WIDTH);
  cairo_rel_line_to (cr, 2 * y * HEAD_HALF_WIDTH, -2 * x * HEAD_HALF_WIDTH);
  cairo_fill (cr);
}

void
tl_arrows_paint (TlCanvas *canvas, const GArray *arrows)
{
  /* The more there are, the fainter, so that the spans show through. */
  double alpha = CLAMP (0.85 - arrows->len / 250.0, 0.35, 0.75);

  for (guint i = 0; i < arrows->len; i++)
    {
      const TlArrow *arrow = &g_array_index (arrows, TlArrow, i);

      tl_canvas_draw_line (canvas, arrow->from_x, arrow->from_y, arrow->to_x, arrow->to_y,
                           canvas->theme->text, alpha);
      tl_canvas_set_color (canvas, canvas->theme->text, alpha);
      if (arrow->has_head && arrow->to_x > TL_HEADER_WIDTH + HEAD_HALF_WIDTH)
        paint_head (canvas->cr, arrow);
    }
}
