#include "tl-timeline-private.h"

#include "tl-units.h"

#include <glib/gi18n-lib.h>

static gboolean
is_left_out (const TlTimelineScene *scene, const TlRow *row)
{
  if (row->n_strips == 0)
    return FALSE;
  return !tl_filter_accepts_track (scene->filter, row->series->track);
}

static void
paint_row (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row)
{
  int y = tl_timeline_scene_get_y (scene, row);
  g_autofree char *note = NULL;

  if (row->n_strips > 0)
    tl_strips_paint (canvas, scene, row);
  else if (row->kind == TL_ROW_UTILISATION)
    tl_utilisation_paint (canvas, scene, row);
  else if (row->kind == TL_ROW_HEADING)
    tl_canvas_fill (canvas, 0, y, canvas->width, row->height, canvas->theme->header);
  else
    note = tl_curves_paint (canvas, scene, row);

  if (row->n_strips > 2 && row->track != TL_NONE)
    note = tl_utilisation_describe_peak (scene->trace, row->track);

  if (is_left_out (scene, row))
    tl_canvas_tint (canvas, TL_HEADER_WIDTH, MAX (y, 0), scene->axis.width,
                    MIN (y + row->height, canvas->height) - MAX (y, 0), canvas->theme->background,
                    0.65);

  tl_row_header_paint (canvas, scene, row);
  if (note != NULL)
    tl_row_header_paint_note (canvas, scene, row, note);
  tl_canvas_fill (canvas, 0, y + row->height - 1, canvas->width, 1, canvas->theme->rule);
}

static void
paint_focus (TlCanvas *canvas, const TlTimelineScene *scene)
{
  const TlRow *row = tl_timeline_layout_get_row (scene->layout, scene->focused_row);
  int y = tl_timeline_scene_get_y (scene, row);
  int top = CLAMP (y, -4, canvas->height + 4),
      bottom = CLAMP (y + row->height, -4, canvas->height + 4);

  tl_canvas_set_color (canvas, canvas->theme->accent, 0.7);
  cairo_set_line_width (canvas->cr, 2);
  cairo_rectangle (canvas->cr, 1, top + 1, TL_HEADER_WIDTH - 3, bottom - top - 3);
  cairo_stroke (canvas->cr);
}

static void
paint_focused_item (TlCanvas *canvas, const TlTimelineScene *scene)
{
  const TlFocus *focus = scene->focus;
  const TlRow *row = tl_timeline_layout_get_track_row (scene->layout, focus->track);
  int left = tl_axis_get_clamped_x (&scene->axis, focus->begin_ns),
      right = tl_axis_get_clamped_x (&scene->axis, focus->end_ns), y;

  if (row == NULL || row->n_strips == 0 || focus->end_ns < scene->axis.begin_ns
      || focus->begin_ns > scene->axis.end_ns)
    return;

  y = tl_timeline_scene_get_y (scene, row) + TL_ROW_PADDING
      + (int) MIN (focus->innermost != TL_ROOT
                       ? tl_trace_get_contexts (scene->trace)[focus->context].depth - 1
                       : focus->lane,
                   row->n_strips - 1)
            * TL_STRIP_HEIGHT;
  tl_canvas_set_color (canvas, canvas->theme->text, 1);
  cairo_set_line_width (canvas->cr, 2);
  cairo_rectangle (canvas->cr, left, CLAMP (y, -2 * TL_STRIP_HEIGHT, canvas->height + 2),
                   MAX (right - left, 2), TL_STRIP_HEIGHT - 1);
  cairo_stroke (canvas->cr);
}

static void
paint_thinning (TlCanvas *canvas, guint64 thinning)
{
  /* Translators: only some message arrows are drawn; %s is a number. */
  g_autofree char *note =
      g_strdup_printf (_ ("Showing 1 in %s messages"), tl_format_count ((double) thinning).text);

  tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->dim_text, note, 8,
                       TL_RULER_HEIGHT / 2.0, TL_HEADER_WIDTH - 16);
}

void
tl_timeline_paint (TlCanvas *canvas, const TlTimelineScene *scene)
{
  const TlTheme *theme = canvas->theme;
  guint n_rows = tl_timeline_layout_get_n_rows (scene->layout);
  guint64 thinning;
  g_autoptr (GArray) arrows = tl_arrows_collect (scene, &thinning);

  tl_canvas_fill (canvas, TL_HEADER_WIDTH, 0, canvas->width - TL_HEADER_WIDTH, canvas->height,
                  theme->background);
  tl_ruler_paint_grid (canvas, &scene->axis, 0, canvas->height);
  tl_canvas_fill (canvas, 0, 0, TL_HEADER_WIDTH, canvas->height, theme->header);

  for (guint i = tl_timeline_layout_find_row (scene->layout, scene->scroll_y); i < n_rows; i++)
    {
      const TlRow *row = tl_timeline_layout_get_row (scene->layout, i);

      if (tl_timeline_scene_get_y (scene, row) >= canvas->height)
        break;
      paint_row (canvas, scene, row);
    }

  tl_canvas_fill (canvas, TL_HEADER_WIDTH - 1, 0, 1, canvas->height, theme->rule);
  tl_arrows_paint (canvas, arrows);
  if (tl_filter_has_times (scene->filter))
    tl_ruler_paint_selection (canvas, &scene->axis, scene->filter, 0, canvas->height, 0,
                              canvas->height);
  if (scene->focus != NULL)
    paint_focused_item (canvas, scene);
  if (scene->focused_row < n_rows)
    paint_focus (canvas, scene);

  tl_ruler_paint (canvas, &scene->axis, scene->filter, 0);
  if (thinning > 1)
    paint_thinning (canvas, thinning);
}
