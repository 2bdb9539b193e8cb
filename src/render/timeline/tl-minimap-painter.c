#include "tl-minimap-painter.h"

#include "tl-raster.h"
#include "tl-timeline-private.h"

#define MARGIN 3
#define LEAST_WINDOW 4
#define MARK_HEIGHT 5

static int
get_x (const TlAxis *axis, gint64 time_ns)
{
  return tl_axis_get_clamped_x (axis, time_ns) - TL_HEADER_WIDTH;
}

static gboolean
paint_shares (TlCanvas *canvas, const TlMinimapScene *scene, const TlAxis *axis)
{
  const TlShares *shares = scene->shares;
  const TlShareBin *bins = tl_shares_get (shares, TL_NONE);
  double most = 0;

  for (guint i = 0; i < shares->n_bins; i++)
    {
      double sum = bins[i].rest;

      for (guint k = 0; k < TL_SHARES_PER_BIN; k++)
        sum += bins[i].top[k].share;
      most = MAX (most, sum);
    }

  for (guint i = 0; i < shares->n_bins && most > 0; i++)
    {
      int left = get_x (axis, shares->begin_ns + i * shares->bin_ns);

      tl_shares_paint_bin (canvas, &bins[i], scene->colors, left,
                           get_x (axis, shares->begin_ns + (i + 1) * shares->bin_ns) - left,
                           canvas->height - 1, (canvas->height - 1 - MARGIN) / most);
    }
  return most > 0;
}

static void
paint_heap (TlCanvas *canvas, const TlHeap *heap, const TlAxis *axis)
{
  guint n_columns = (guint) (canvas->width * canvas->scale);
  g_autofree TlExtent *extents = g_new (TlExtent, n_columns);
  g_autofree int *tops = g_new (int, n_columns);
  g_autofree int *bottoms = g_new (int, n_columns);

  tl_raster_counter (&heap->live, axis, extents, n_columns);
  for (guint i = 0; i < n_columns; i++)
    {
      bottoms[i] = (canvas->height - 1) * canvas->scale;
      tops[i] = bottoms[i]
                - (int) (CLAMP (extents[i].max / (double) heap->peak_weight, 0, 1)
                         * (bottoms[i] - MARGIN * canvas->scale));
    }
  tl_canvas_fill_columns (canvas, 0, tops, bottoms, n_columns,
                          tl_color_mix (canvas->theme->background, canvas->theme->curves[0], 0.45));
}

static void
paint_marks (TlCanvas *canvas, const GArray *marks, const TlAxis *axis)
{
  for (guint i = 0; i < marks->len; i++)
    {
      const TlFocus *mark = &g_array_index (marks, TlFocus, i);
      int left = MIN (get_x (axis, mark->begin_ns), canvas->width - 2);

      tl_canvas_fill (canvas, left, 0, MAX (get_x (axis, mark->end_ns) - left, 2), MARK_HEIGHT,
                      canvas->theme->text);
    }
}

static void
paint_window (TlCanvas *canvas, const TlMinimapScene *scene, const TlAxis *axis)
{
  int left = MIN (get_x (axis, scene->begin_ns), canvas->width - LEAST_WINDOW);
  int right = MAX (get_x (axis, scene->end_ns), left + LEAST_WINDOW);

  if (scene->begin_ns <= axis->begin_ns && scene->end_ns >= axis->end_ns)
    return;

  tl_canvas_tint (canvas, 0, 0, left, canvas->height, canvas->theme->header, 0.6);
  tl_canvas_tint (canvas, right, 0, canvas->width - right, canvas->height, canvas->theme->header,
                  0.6);
  tl_canvas_set_color (canvas, canvas->theme->text, 0.85);
  cairo_set_line_width (canvas->cr, 2);
  cairo_rectangle (canvas->cr, left + 1, 1, right - left - 2, canvas->height - 3);
  cairo_stroke (canvas->cr);
}

void
tl_minimap_paint (TlCanvas *canvas, const TlMinimapScene *scene)
{
  TlAxis axis = tl_axis_make (scene->trace, tl_trace_get_begin_ns (scene->trace),
                              tl_trace_get_end_ns (scene->trace), canvas->width + TL_HEADER_WIDTH);
  const TlHeap *heap = tl_trace_get_heap (scene->trace);

  tl_canvas_fill (canvas, 0, 0, canvas->width, canvas->height, canvas->theme->header);
  if (scene->shares != NULL && !paint_shares (canvas, scene, &axis) && heap->has_lifetimes
      && heap->peak_weight > 0)
    paint_heap (canvas, heap, &axis);

  paint_window (canvas, scene, &axis);
  if (scene->marks != NULL)
    paint_marks (canvas, scene->marks, &axis);
  if (tl_filter_has_times (scene->filter))
    {
      int left = get_x (&axis, scene->filter->begin_ns);

      tl_canvas_fill (canvas, left, canvas->height - 5,
                      MAX (get_x (&axis, scene->filter->end_ns) - left, 2), 4,
                      canvas->theme->accent);
    }
  tl_canvas_fill (canvas, 0, canvas->height - 1, canvas->width, 1, canvas->theme->rule);
}
