/* Rows with a value on the vertical axis: counters, the live heap and the allocation rate. */

#include "tl-timeline-private.h"

#include "tl-raster.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

#define MARGIN 5
#define AREA_STRENGTH 0.22

typedef struct
{
  TlCanvas *canvas;
  const TlAxis *axis;
  double min_value;
  double max_value;
  int top; /* in device pixels */
  int bottom;
  gint64 end_ns; /* of the trace, which beside a longer one is before that of the axis */
} Plot;

static Plot
make_plot (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row)
{
  int y = tl_timeline_scene_get_y (scene, row);

  return (Plot){ canvas,
                 &scene->axis,
                 MIN (row->min_value, 0),
                 MAX (row->max_value, 0),
                 (y + MARGIN) * canvas->scale,
                 (y + row->height - 3) * canvas->scale,
                 tl_trace_get_end_ns (scene->trace) };
}

static int
get_y (const Plot *self, double value)
{
  double range = self->max_value - self->min_value;

  return self->bottom
         - (range > 0 ? (int) round ((value - self->min_value) / range * (self->bottom - self->top))
                      : 0);
}

static void
paint_curve (const Plot *self, const TlSeries *series, TlColor color, gboolean with_area)
{
  TlCanvas *canvas = self->canvas;
  guint n_columns = (guint) (self->axis->width * canvas->scale);
  g_autofree TlExtent *extents = g_new (TlExtent, n_columns);
  g_autofree int *tops = g_new0 (int, n_columns);
  g_autofree int *bottoms = g_new0 (int, n_columns);
  int zero = get_y (self, 0);

  tl_raster_counter (series, self->axis, extents, n_columns);
  if (self->end_ns < self->axis->end_ns)
    n_columns = (guint) CLAMP (
        (tl_axis_get_x (self->axis, self->end_ns) - TL_HEADER_WIDTH) * canvas->scale + 1, 0,
        n_columns);

  for (guint i = 0; with_area && i < n_columns; i++)
    if (extents[i].min <= extents[i].max)
      {
        tops[i] = MIN (zero, get_y (self, extents[i].max));
        bottoms[i] = MAX (zero, get_y (self, extents[i].min)) + canvas->scale;
      }
  tl_canvas_fill_columns (canvas, TL_HEADER_WIDTH, tops, bottoms, n_columns,
                          tl_color_mix (canvas->theme->background, color, AREA_STRENGTH));

  for (guint i = 0; i < n_columns; i++)
    if (extents[i].min <= extents[i].max)
      {
        tops[i] = get_y (self, extents[i].max);
        bottoms[i] = get_y (self, extents[i].min) + canvas->scale;
      }
  tl_canvas_fill_columns (canvas, TL_HEADER_WIDTH, tops, bottoms, n_columns, color);
}

static char *
paint_counter (const Plot *plot, const TlRow *row)
{
  TlNumber min = tl_format_count (row->min_value), max = tl_format_count (row->max_value);

  for (guint i = MIN (row->n_curves, TL_MOST_CURVES); i-- > 0;)
    paint_curve (plot, row->curves[i],
                 plot->canvas->theme->curves[(row->first_color + i) % TL_N_CURVE_COLORS],
                 row->n_curves == 1);

  if (row->n_curves > TL_MOST_CURVES)
    /* Translators: a counter's least and greatest value, and how many of its curves are drawn. */
    return g_strdup_printf (_ ("%s to %s (%u of %u tracks)"), min.text, max.text, TL_MOST_CURVES,
                            row->n_curves);
  /* Translators: a counter's least and greatest value. */
  return row->min_value < row->max_value ? g_strdup_printf (_ ("%s to %s"), min.text, max.text)
                                         : g_strdup (max.text);
}

static char *
paint_live_heap (const Plot *plot, const TlHeap *heap)
{
  TlCanvas *canvas = plot->canvas;
  double x = tl_axis_get_x (plot->axis, heap->peak_ns);

  paint_curve (plot, &heap->live, canvas->theme->curves[0], TRUE);

  if (x >= TL_HEADER_WIDTH && x <= canvas->width)
    {
      tl_canvas_set_color (canvas, canvas->theme->curves[0], 1);
      cairo_new_path (canvas->cr);
      cairo_arc (canvas->cr, x, (double) plot->top / canvas->scale + 0.5, 3, 0, 2 * G_PI);
      cairo_fill (canvas->cr);
    }

  return g_strdup_printf (
      _ ("peak %s"), tl_format_bytes ((double) heap->peak_weight * heap->bytes_per_weight).text);
}

static char *
paint_rate (Plot *plot, const TlTimelineScene *scene)
{
  const TlAxis *axis = plot->axis;
  TlCanvas *canvas = plot->canvas;
  g_autoptr (GArray) sizes = g_array_new (FALSE, FALSE, sizeof (double));
  gint64 first_ns = axis->begin_ns, begin_ns = 0, end_ns = 1;

  for (gint64 time_ns = axis->begin_ns; time_ns <= axis->end_ns; time_ns = end_ns)
    {
      double size_bytes = tl_rate_get_bar (scene, time_ns, &begin_ns, &end_ns);

      first_ns = MIN (first_ns, begin_ns);
      plot->max_value = MAX (plot->max_value, size_bytes);
      g_array_append_val (sizes, size_bytes);
    }

  for (guint i = 0; i < sizes->len; i++)
    {
      double size_bytes = g_array_index (sizes, double, i);
      int left = tl_axis_get_clamped_x (axis, first_ns + i * (end_ns - begin_ns));
      int right = tl_axis_get_clamped_x (axis, first_ns + (i + 1) * (end_ns - begin_ns));
      int top = get_y (plot, size_bytes) / canvas->scale;

      if (size_bytes > 0)
        tl_canvas_fill (canvas, MIN (left, canvas->width - 1), top, MAX (right - left - 1, 1),
                        plot->bottom / canvas->scale + 1 - top,
                        tl_color_mix (canvas->theme->background, canvas->theme->curves[2], 0.7));
    }

  /* Translators: %s is a size, such as "3 MiB". */
  return g_strdup_printf (
      _ ("up to %s/s"),
      tl_format_bytes (plot->max_value * 1e9 / (double) (end_ns - begin_ns)).text);
}

double
tl_rate_get_bar (const TlTimelineScene *scene, gint64 time_ns, gint64 *begin_ns, gint64 *end_ns)
{
  const TlAxis *axis = &scene->axis;
  gint64 bar_ns = (axis->end_ns - axis->begin_ns) / MAX (axis->width / TL_RATE_BAR_WIDTH, 2) + 1;
  gsize n_series;
  const TlSeries *births = tl_trace_get_series (scene->trace, TL_SERIES_BIRTHS, TL_NONE, &n_series);
  double weight = 0;

  *begin_ns = time_ns - (time_ns - axis->origin_ns) % bar_ns;
  *end_ns = *begin_ns + bar_ns;
  for (gsize i = 0; i < n_series; i++)
    if (tl_filter_accepts_track (scene->filter, births[i].track))
      weight += (double) tl_series_digest (&births[i], tl_series_search (&births[i], *begin_ns),
                                           tl_series_search (&births[i], *end_ns))
                    .sum;

  return weight * tl_trace_get_heap (scene->trace)->bytes_per_weight;
}

char *
tl_curves_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row)
{
  Plot plot = make_plot (canvas, scene, row);

  if (row->kind == TL_ROW_LIVE_HEAP)
    return paint_live_heap (&plot, tl_trace_get_heap (scene->trace));
  return row->kind == TL_ROW_ALLOCATION_RATE ? paint_rate (&plot, scene)
                                             : paint_counter (&plot, row);
}
