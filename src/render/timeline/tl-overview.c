#include "tl-overview.h"

#include "tl-raster.h"
#include "tl-samples.h"
#include "tl-timeline-private.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

/* Columns get wider when there are many tracks, which bounds the work. */
#define MOST_CELLS 2500000
#define FEWEST_COLUMNS 64
#define TALLEST_LINE 24
#define LEAST_SPACED_LINE 5
#define LABEL_SPACING 20

static gboolean
is_packed (TlTrace *trace, guint32 track)
{
  return tl_trace_find_series (trace, TL_SERIES_BUSY, track, 0) != NULL
         || tl_trace_get_track (trace, track)->kind != TL_TRACK_THREAD;
}

/* Returns whether the cells are of stacks. */
static gboolean
raster_track (TlTrace *trace, guint32 track, const TlAxis *axis, TlCell *cells, guint n_columns)
{
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_lanes (trace, track, &n_lanes);

  if (n_lanes == 0)
    tl_raster_samples (tl_trace_find_series (trace, TL_SERIES_SAMPLES, track, 0), axis, cells,
                       n_columns);
  else if (is_packed (trace, track))
    tl_raster_running (trace, lanes, n_lanes, axis, cells, n_columns);
  else
    tl_raster_lanes (lanes, n_lanes, axis, cells, n_columns);
  return n_lanes == 0;
}

static TlColor
get_color (TlTrace *trace,
           const TlOverviewRequest *request,
           const guint8 *lit,
           guint32 context,
           gboolean is_stack)
{
  const TlColor *colors = g_bytes_get_data (request->colors, NULL);
  TlColor color;

  if (context == TL_NONE)
    return request->theme->background;

  color =
      colors[tl_trace_get_context_frame (
                 trace, is_stack ? tl_samples_get_frame (trace, context, request->depth) : context)
                 ->function];
  if (color == TL_NO_COLOR)
    return request->theme->background;
  return lit == NULL || lit[context] ? color
                                     : tl_color_mix (color, request->theme->background, TL_DIMMING);
}

static void
add_track (TlTrace *trace,
           const TlOverviewRequest *request,
           const guint8 *lit,
           guint32 track,
           guint32 *sums,
           guint n_columns)
{
  g_autofree TlCell *cells = g_new (TlCell, n_columns);
  gboolean is_stack = raster_track (trace, track, &request->axis, cells, n_columns);
  TlColor full = 0;

  for (gsize i = 0; i < n_columns; i++)
    {
      TlColor color;

      if (i == 0 || cells[i].context != cells[i - 1].context)
        full = get_color (trace, request, lit, cells[i].context, is_stack);

      color = tl_color_mix (request->theme->background, full,
                            0.4 + 0.6 * MIN (cells[i].cover * 1.001 * (1 - cells[i].waiting), 1));
      sums[3 * i] += color >> 16;
      sums[3 * i + 1] += color >> 8 & 0xFF;
      sums[3 * i + 2] += color & 0xFF;
    }
}

TlOverview *
tl_overview_new (TlTrace *trace, const TlOverviewRequest *request, GCancellable *cancellable)
{
  guint n_tracks = request->tracks->len;
  guint n_lines = MIN (n_tracks, (guint) MAX (request->height - TL_RULER_HEIGHT, 1));
  guint n_columns =
      MIN ((guint) request->axis.width, MAX (MOST_CELLS / MAX (n_tracks, 1), FEWEST_COLUMNS));
  g_autoptr (TlOverview) self =
      g_malloc (sizeof (TlOverview) + (gsize) n_lines * n_columns * sizeof (TlColor));
  g_autoptr (GBytes) lit =
      request->highlight != NULL ? tl_search_spread (trace, request->highlight) : NULL;

  *self = (TlOverview){ g_array_ref (request->tracks), request->axis, n_lines, n_columns };
  for (guint64 line = 0; line < n_lines; line++)
    {
      g_autofree guint32 *sums = g_new0 (guint32, (gsize) 3 * n_columns);
      guint first = (guint) (line * n_tracks / n_lines),
            count = (guint) ((line + 1) * n_tracks / n_lines) - first;

      if (g_cancellable_is_cancelled (cancellable))
        return NULL;

      for (guint i = 0; i < count; i++)
        add_track (trace, request, lit != NULL ? g_bytes_get_data (lit, NULL) : NULL,
                   g_array_index (request->tracks, guint32, first + i), sums, n_columns);
      for (gsize i = 0; i < n_columns && count > 0; i++)
        self->pixels[line * n_columns + i] =
            sums[3 * i] / count << 16 | sums[3 * i + 1] / count << 8 | sums[3 * i + 2] / count;
    }

  return g_steal_pointer (&self);
}

void
tl_overview_free (TlOverview *self)
{
  g_array_unref (self->tracks);
  g_free (self);
}

static double
get_track_height (const TlOverview *self, int view_height)
{
  return MIN ((double) MAX (view_height - TL_RULER_HEIGHT, 1) / MAX (self->tracks->len, 1),
              TALLEST_LINE);
}

static void
paint_lines (TlCanvas *canvas, const TlTimelineScene *scene, const TlOverview *self)
{
  guint n_columns = (guint) (scene->axis.width * canvas->scale);
  g_autofree guint *sources = g_new (guint, n_columns);
  g_autofree TlColor *colors = g_new (TlColor, n_columns);
  double line_height = get_track_height (self, scene->height) * self->tracks->len / self->n_lines;

  for (guint i = 0; i < n_columns; i++)
    {
      double x = TL_HEADER_WIDTH + (i + 0.5) / canvas->scale;
      double source =
          (tl_axis_get_x (&self->axis, tl_axis_get_time (&scene->axis, x)) - TL_HEADER_WIDTH)
          * self->n_columns / self->axis.width;

      sources[i] = source >= 0 && source < self->n_columns ? (guint) source : TL_NONE;
    }

  for (guint line = 0; line < self->n_lines; line++)
    {
      guint32 track =
          g_array_index (self->tracks, guint32, (guint64) line * self->tracks->len / self->n_lines);
      double veil = tl_filter_accepts_track (scene->filter, track) ? 0 : 0.65;
      int top = (int) (line * line_height + 0.5), bottom = (int) ((line + 1) * line_height + 0.5);

      for (guint i = 0; i < n_columns; i++)
        colors[i] = sources[i] == TL_NONE
                        ? TL_NO_COLOR
                        : tl_color_mix (self->pixels[(gsize) line * self->n_columns + sources[i]],
                                        canvas->theme->background, veil);
      tl_canvas_fill_strip (canvas, TL_HEADER_WIDTH, TL_RULER_HEIGHT + top,
                            bottom - top - (line_height >= LEAST_SPACED_LINE), colors, n_columns);
    }
}

static void
paint_name (TlCanvas *canvas,
            const TlTimelineScene *scene,
            const TlOverview *self,
            guint index,
            gboolean is_focused)
{
  g_autofree char *name =
      tl_describe_track (scene->trace, g_array_index (self->tracks, guint32, index));
  int y = TL_RULER_HEIGHT + (int) ((index + 0.5) * get_track_height (self, scene->height));
  int middle = CLAMP (y, TL_RULER_HEIGHT + 8, MAX (scene->height - 8, TL_RULER_HEIGHT + 8));
  double width =
      MIN (tl_labels_measure (canvas->labels, TL_FONT_SMALL, name), TL_HEADER_WIDTH - 24);

  if (is_focused)
    {
      tl_canvas_fill (canvas, 0, middle - 9, TL_HEADER_WIDTH - 1, 18, canvas->theme->accent);
      tl_canvas_tint (canvas, TL_HEADER_WIDTH, y, scene->axis.width, 1, canvas->theme->text, 0.8);
    }
  tl_canvas_fill (canvas, TL_HEADER_WIDTH - 7, y, 6, 1, canvas->theme->dim_text);
  tl_canvas_draw_text (canvas, TL_FONT_SMALL,
                       is_focused ? canvas->theme->accent_text : canvas->theme->text, name,
                       TL_HEADER_WIDTH - 12 - width, middle, width + 1);
}

void
tl_overview_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlOverview *self)
{
  guint n_tracks = self != NULL ? self->tracks->len : 0;
  g_autofree char *note = g_strdup_printf (ngettext ("%s track", "%s tracks", n_tracks),
                                           tl_format_count (n_tracks).text);

  tl_canvas_fill (canvas, 0, 0, canvas->width, canvas->height, canvas->theme->background);
  tl_canvas_fill (canvas, 0, 0, TL_HEADER_WIDTH, canvas->height, canvas->theme->header);
  tl_canvas_fill (canvas, TL_HEADER_WIDTH - 1, 0, 1, canvas->height, canvas->theme->rule);

  if (n_tracks > 0)
    {
      guint step =
          (guint) tl_round_up_to_step (LABEL_SPACING / get_track_height (self, scene->height));

      paint_lines (canvas, scene, self);
      for (guint i = 0; i < n_tracks; i += step)
        paint_name (canvas, scene, self, i, FALSE);
      if (scene->focused_row < n_tracks)
        paint_name (canvas, scene, self, scene->focused_row, TRUE);
    }

  if (tl_filter_has_times (scene->filter))
    tl_ruler_paint_selection (canvas, &scene->axis, scene->filter, 0, canvas->height, 0,
                              canvas->height);
  tl_ruler_paint (canvas, &scene->axis, scene->filter, 0);
  if (self != NULL)
    tl_timeline_paint_corner (canvas, note);
}

guint
tl_overview_find (const TlOverview *self, int view_height, double y)
{
  double index = (y - TL_RULER_HEIGHT) / get_track_height (self, view_height);

  return index >= 0 && index < self->tracks->len ? (guint) index : TL_NONE;
}

gboolean
tl_overview_find_item (TlTrace *trace, guint32 track, gint64 time_ns, guint32 depth, TlFocus *item)
{
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_lanes (trace, track, &n_lanes);

  if (n_lanes == 0)
    return tl_samples_find_bar (trace, tl_trace_find_series (trace, TL_SERIES_SAMPLES, track, 0),
                                depth, time_ns, item);

  for (gsize i = n_lanes; i-- > 0;)
    {
      guint64 next = tl_series_search (&lanes[i], time_ns + 1);

      if (next == 0)
        continue;
      *item = tl_focus_make (&lanes[i], tl_series_get (&lanes[i], next - 1));
      if (item->end_ns > time_ns)
        return TRUE;
    }

  return FALSE;
}
