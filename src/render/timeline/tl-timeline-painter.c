#include "tl-timeline-private.h"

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
    {
      tl_strips_paint (canvas, scene, row);
      tl_shares_paint (canvas, scene, row);
    }
  else if (row->kind == TL_ROW_UTILISATION)
    tl_utilisation_paint (canvas, scene, row);
  else if (row->kind == TL_ROW_HEADING)
    tl_canvas_fill (canvas, 0, y, canvas->width, row->height, canvas->theme->header);
  else
    note = tl_curves_paint (canvas, scene, row);

  if (row->height > 2 * TL_STRIP_HEIGHT + 2 * TL_ROW_PADDING && row->n_strips > 2
      && row->track != TL_NONE)
    note = tl_utilisation_describe_peak (scene->trace, row->track);

  if (is_left_out (scene, row))
    tl_canvas_tint (canvas, TL_HEADER_WIDTH, MAX (y, 0), scene->axis.width,
                    MIN (y + row->height, canvas->height) - MAX (y, 0), canvas->theme->background,
                    0.65);

  tl_row_header_paint (canvas, scene, row);
  if (note != NULL && row->height >= 2 * TL_STRIP_HEIGHT + TL_ROW_PADDING)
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
            * row->strip_height;
  if (!row->is_pinned && y < TL_RULER_HEIGHT + tl_timeline_scene_get_fixed_height (scene))
    return;

  tl_canvas_set_color (canvas, canvas->theme->text, 1);
  cairo_set_line_width (canvas->cr, 2);
  cairo_rectangle (canvas->cr, left, MIN (y, canvas->height + 2), MAX (right - left, 2),
                   row->strip_height - 1);
  cairo_stroke (canvas->cr);
}

void
tl_timeline_paint_corner (TlCanvas *canvas, const char *note)
{
  tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->dim_text, note, 8,
                       TL_RULER_HEIGHT / 2.0, TL_HEADER_WIDTH - 16);
}

/* Paints the rows from `first` on, on their ground, down to a height of the picture. */
static void
paint_rows (TlCanvas *canvas, const TlTimelineScene *scene, guint first, int end_y)
{
  tl_canvas_fill (canvas, TL_HEADER_WIDTH, 0, canvas->width - TL_HEADER_WIDTH, end_y,
                  canvas->theme->background);
  tl_ruler_paint_grid (canvas, &scene->axis, 0, end_y);
  tl_canvas_fill (canvas, 0, 0, TL_HEADER_WIDTH, end_y, canvas->theme->header);

  for (guint i = first; i < tl_timeline_layout_get_n_rows (scene->layout); i++)
    {
      const TlRow *row = tl_timeline_layout_get_row (scene->layout, i);

      if (tl_timeline_scene_get_y (scene, row) >= end_y
          || (end_y < canvas->height && !row->is_pinned))
        break;
      paint_row (canvas, scene, row);
    }
}

void
tl_timeline_paint (TlCanvas *canvas, const TlTimelineScene *scene)
{
  const TlTheme *theme = canvas->theme;
  guint n_rows = tl_timeline_layout_get_n_rows (scene->layout);
  int fixed_height = tl_timeline_scene_get_fixed_height (scene);
  gboolean is_bundled;
  g_autoptr (GArray) arrows = tl_arrows_collect (scene, &is_bundled);

  paint_rows (canvas, scene,
              tl_timeline_layout_find_row (scene->layout, scene->scroll_y + fixed_height),
              canvas->height);
  if (fixed_height > 0)
    {
      paint_rows (canvas, scene, 0, TL_RULER_HEIGHT + fixed_height);
      tl_canvas_fill (canvas, 0, TL_RULER_HEIGHT + fixed_height - 2, canvas->width, 2,
                      theme->dim_text);
    }

  tl_canvas_fill (canvas, TL_HEADER_WIDTH - 1, 0, 1, canvas->height, theme->rule);
  tl_arrows_paint (canvas, arrows);
  if (scene->path != NULL)
    tl_path_line_paint (canvas, scene);
  if (tl_filter_has_times (scene->filter))
    tl_ruler_paint_selection (canvas, &scene->axis, scene->filter, 0, canvas->height, 0,
                              canvas->height);
  if (scene->focus != NULL)
    paint_focused_item (canvas, scene);
  if (scene->focused_row < n_rows)
    paint_focus (canvas, scene);

  tl_ruler_paint (canvas, &scene->axis, scene->filter, 0);
  if (is_bundled)
    tl_timeline_paint_corner (canvas, _ ("Arrows are bundled"));
}

guint
tl_timeline_scene_find_row (const TlTimelineScene *self, double y)
{
  int offset = (int) y - TL_RULER_HEIGHT;
  guint row = tl_timeline_layout_find_row (
      self->layout,
      offset + (offset < tl_timeline_scene_get_fixed_height (self) ? 0 : self->scroll_y));

  return offset >= 0 && row < tl_timeline_layout_get_n_rows (self->layout) ? row : TL_NONE;
}

TlHits *
tl_hits_new (TlTrace *trace, GBytes *contexts, const TlAxis *axis, GCancellable *cancellable)
{
  TlHits *self = g_new (TlHits, 1);

  self->contexts = g_bytes_ref (contexts);
  self->spread = tl_search_spread (trace, contexts);
  self->marks = tl_search_mark (trace, contexts, axis->begin_ns, axis->end_ns,
                                (gint64) tl_axis_get_ns_per_pixel (axis), FALSE, cancellable);
  return self;
}

void
tl_hits_free (TlHits *self)
{
  g_bytes_unref (self->contexts);
  g_bytes_unref (self->spread);
  g_array_unref (self->marks);
  g_free (self);
}
