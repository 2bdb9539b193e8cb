/* The critical path, as a line through the rows that it runs on. */

#include "tl-timeline-private.h"

#define LINE_WIDTH 3

static gboolean
get_y (const TlTimelineScene *scene, const TlPathStep *step, double *y)
{
  const TlRow *row = tl_timeline_layout_get_track_row (scene->layout, step->track);

  if (row == NULL)
    return FALSE;

  *y = tl_timeline_scene_get_y (scene, row) + TL_ROW_PADDING;
  if (step->lane != TL_NONE)
    *y += MIN (step->lane + 1, row->n_strips) * (double) row->strip_height;
  *y = CLAMP (*y, -LINE_WIDTH, scene->height + LINE_WIDTH);
  return TRUE;
}

static double
get_x (const TlTimelineScene *scene, gint64 time_ns)
{
  return CLAMP (tl_axis_get_x (&scene->axis, time_ns), 0,
                TL_HEADER_WIDTH + scene->axis.width + LINE_WIDTH);
}

/* Of the steps within one pixel only the first is drawn. */
void
tl_path_line_paint (TlCanvas *canvas, const TlTimelineScene *scene)
{
  const TlCriticalPath *path = scene->path;
  gint64 pixel_ns = (gint64) tl_axis_get_ns_per_pixel (&scene->axis);
  gsize index = MAX (tl_critical_path_search (path, scene->axis.begin_ns), 1) - 1;

  cairo_save (canvas->cr);
  cairo_rectangle (canvas->cr, TL_HEADER_WIDTH, 0, scene->axis.width, canvas->height);
  cairo_clip (canvas->cr);
  while (index < path->steps.length)
    {
      const TlPathStep *step = tl_critical_path_get_step (path, index);
      double y;

      if (get_y (scene, step, &y))
        {
          cairo_line_to (canvas->cr, get_x (scene, step->begin_ns), y);
          cairo_line_to (canvas->cr, get_x (scene, step->end_ns), y);
        }
      else
        {
          cairo_new_sub_path (canvas->cr);
        }

      if (step->end_ns > scene->axis.end_ns)
        break;
      index = step->end_ns < scene->axis.begin_ns
                  ? index + 1
                  : MAX (index + 1, tl_critical_path_search (path, step->begin_ns + pixel_ns));
    }

  cairo_set_line_join (canvas->cr, CAIRO_LINE_JOIN_BEVEL);
  tl_canvas_set_color (canvas, canvas->theme->background, 0.8);
  cairo_set_line_width (canvas->cr, LINE_WIDTH + 2);
  cairo_stroke_preserve (canvas->cr);
  tl_canvas_set_color (canvas, canvas->theme->text, 1);
  cairo_set_line_width (canvas->cr, LINE_WIDTH);
  cairo_stroke (canvas->cr);
  cairo_restore (canvas->cr);
}
