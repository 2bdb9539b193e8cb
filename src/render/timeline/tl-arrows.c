/* Message arrows. Their number is bounded twice: how many are looked at, and how many are drawn. */

#include "tl-selection.h"
#include "tl-timeline-private.h"

#define MOST_EXAMINED 8192
#define PIXELS_PER_ARROW 6
#define LEAST_BUNDLE_WIDTH 8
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
       + ((double) strip + 0.5) * row->strip_height;

  /* A row that has scrolled under the pinned ones is as much out of view as one above them. */
  if (!row->is_pinned && *y < TL_RULER_HEIGHT + tl_timeline_scene_get_fixed_height (scene))
    *y -= tl_timeline_scene_get_fixed_height (scene);
  return TRUE;
}

/* Narrows the part of a line, from `enter` to `leave`, that lies between two bounds on one axis. */
static void
clip (double from, double to, double low, double high, double *enter, double *leave)
{
  if (from != to)
    {
      double at_low = (low - from) / (to - from), at_high = (high - from) / (to - from);

      *enter = MAX (*enter, MIN (at_low, at_high));
      *leave = MIN (*leave, MAX (at_low, at_high));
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
      || !tl_route_has (scene->route, messages, message)
      || !get_end_y (scene, message, TL_MESSAGE_SEND_TRACK, TL_MESSAGE_SEND_LANE, &from_y)
      || !get_end_y (scene, message, TL_MESSAGE_RECEIVE_TRACK, TL_MESSAGE_RECEIVE_LANE, &to_y))
    return FALSE;

  /* An arrow that only passes through says nothing about the rows in view. */
  if ((from_y < TL_RULER_HEIGHT || from_y > scene->height)
      && (to_y < TL_RULER_HEIGHT || to_y > scene->height))
    return FALSE;

  clip (from_y, to_y, 0, scene->height, &enter, &leave);
  *arrow = (TlArrow){ message,
                      1,
                      from_x + (to_x - from_x) * enter,
                      from_y + (to_y - from_y) * enter,
                      from_x + (to_x - from_x) * leave,
                      from_y + (to_y - from_y) * leave,
                      leave == 1 };
  return enter <= leave;
}

/* The cell of a grid that an arrow starts and ends in. The grid is fixed in time, so bundles stay
 * as they are while panning. */
static guint64
get_cells (const TlTimelineScene *scene, const TlArrow *arrow, double width, double height)
{
  double shift = fmod ((double) (scene->axis.begin_ns - scene->axis.origin_ns)
                           / tl_axis_get_ns_per_pixel (&scene->axis),
                       width);
  double places[] = { (arrow->from_x + shift) / width,
                      (arrow->to_x - arrow->from_x) / width + 0x8000 + 0.5, arrow->from_y / height,
                      arrow->to_y / height };
  guint64 cells = 0;

  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    cells = cells << 16 | (guint16) CLAMP (places[i], 0, G_MAXUINT16 - 1);
  return cells;
}

/* NULL if there would be more than `most`. A bundle runs the mean way of its arrows. */
static GArray *
bundle (const TlTimelineScene *scene, const GArray *arrows, double width, double height, guint most)
{
  g_autoptr (GArray) bundles = g_array_new (FALSE, FALSE, sizeof (TlArrow));
  g_autofree guint64 *keys = g_new (guint64, most + 1);
  g_autoptr (GHashTable) known = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (guint i = 0; i < arrows->len; i++)
    {
      const TlArrow *arrow = &g_array_index (arrows, TlArrow, i);
      const guint64 *key;
      TlArrow *mean;

      keys[bundles->len] = scramble (get_cells (scene, arrow, width, height));
      key = g_hash_table_lookup (known, &keys[bundles->len]);
      if (key == NULL && bundles->len == most)
        return NULL;
      if (key == NULL)
        {
          g_hash_table_add (known, &keys[bundles->len]);
          g_array_append_vals (bundles, arrow, 1);
          continue;
        }

      mean = &g_array_index (bundles, TlArrow, key - keys);
      mean->count++;
      mean->from_x += (arrow->from_x - mean->from_x) / mean->count;
      mean->from_y += (arrow->from_y - mean->from_y) / mean->count;
      mean->to_x += (arrow->to_x - mean->to_x) / mean->count;
      mean->to_y += (arrow->to_y - mean->to_y) / mean->count;
    }

  return g_steal_pointer (&bundles);
}

/* Cells grow in time first, since it matters more who talks to whom. */
static GArray *
bundle_all (const TlTimelineScene *scene, const GArray *arrows, guint most)
{
  double width = LEAST_BUNDLE_WIDTH, height = 1;
  GArray *bundles;

  while ((bundles = bundle (scene, arrows, width, height, most)) == NULL)
    if (width < scene->axis.width / 8.0 || height > scene->height)
      width *= 2;
    else
      height = MAX (2 * height, 2 * TL_STRIP_HEIGHT);
  return bundles;
}

GArray *
tl_arrows_collect (const TlTimelineScene *scene, gboolean *is_bundled)
{
  const TlColumn *messages = tl_trace_get_messages (scene->trace);
  gsize n_chunks = tl_column_get_n_chunks (messages);
  g_autoptr (GArray) arrows = g_array_new (FALSE, FALSE, sizeof (TlArrow));
  guint most = (guint) scene->axis.width / PIXELS_PER_ARROW + 16;
  GArray *bundles;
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

  *is_bundled = arrows->len > most || (stride > 1 && arrows->len > 0);
  bundles = arrows->len > most ? bundle_all (scene, arrows, most) : g_steal_pointer (&arrows);
  for (guint i = 0; i < bundles->len; i++)
    g_array_index (bundles, TlArrow, i).count *= (double) stride;
  return bundles;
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
  double strongest = CLAMP (0.85 - arrows->len / 250.0, 0.45, 0.75), most = 1;

  for (guint i = 0; i < arrows->len; i++)
    most = MAX (most, g_array_index (arrows, TlArrow, i).count);

  for (guint i = 0; i < arrows->len; i++)
    {
      const TlArrow *arrow = &g_array_index (arrows, TlArrow, i);
      double alpha = strongest * (0.45 + 0.55 * sqrt (arrow->count / most));

      /* The heavier bundles are twice as thick. */
      for (int shift = 0; shift <= (arrow->count > 1 && arrow->count > most / 2); shift++)
        tl_canvas_draw_line (canvas, arrow->from_x + shift, arrow->from_y, arrow->to_x + shift,
                             arrow->to_y, canvas->theme->text, alpha);
      tl_canvas_set_color (canvas, canvas->theme->text, alpha);
      if (arrow->has_head && arrow->to_x > TL_HEADER_WIDTH + HEAD_HALF_WIDTH)
        paint_head (canvas->cr, arrow);
    }
}
