#include "tl-flame-painter.h"

#include "tl-row-text.h"
#include "tl-short-name.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define LEAST_LABELLED_WIDTH 24
#define CHARACTER_WIDTH 6.5
#define PADDING 4

static const TlMetric *
get_metric (const TlFlame *flame)
{
  return tl_metric_set_get (tl_flame_get_totals (flame)->metrics, tl_flame_get_metric (flame));
}

static void
paint_label (TlCanvas *canvas,
             const TlFlame *flame,
             const TlFlameBox *box,
             TlColor color,
             int x,
             int y,
             int width)
{
  TlTrace *trace = tl_flame_get_totals (flame)->paths->trace;
  g_autofree char *name = tl_shorten_name (
      box->node != TL_ROOT
          ? tl_trace_get_function (trace, tl_flame_box_get_node (box)->function)->label
          : get_metric (flame)->title,
      (guint) (width / CHARACTER_WIDTH));
  TlFont font = box->row == tl_flame_get_main_row (flame) ? TL_FONT_BOLD : TL_FONT_SMALL;
  TlNumber value = tl_format_value (box->value, get_metric (flame)->unit);
  double middle_y = y + (TL_FLAME_ROW_HEIGHT - 1) / 2.0;

  tl_canvas_draw_text (canvas, font, color, name, x + PADDING, middle_y, width - 2 * PADDING);
  if (width > 4 * LEAST_LABELLED_WIDTH
      && tl_labels_measure (canvas->labels, font, name)
                 + tl_labels_measure (canvas->labels, TL_FONT_SMALL, value.text) + 6 * PADDING
             < width)
    tl_canvas_draw_text_before (canvas, TL_FONT_SMALL, color, value.text, x + width - PADDING,
                                middle_y);
}

static void
paint_box (TlCanvas *canvas, const TlFlameScene *scene, const TlFlameBox *box, int y)
{
  const TlTheme *theme = canvas->theme;
  const TlTreeNode *node = tl_flame_box_get_node (box);
  const TlFunction *function =
      tl_trace_get_function (tl_flame_get_totals (scene->flame)->paths->trace, node->function);
  int x = (int) round (box->begin * canvas->width),
      width = (int) round (box->end * canvas->width) - x;
  gboolean is_match = scene->search != NULL && tl_tree_search_matches (scene->search, node);
  TlColor color = tl_theme_get_function_color (theme, function),
          text = tl_theme_get_label_color (theme, function);

  if (is_match)
    {
      color = theme->accent;
      text = theme->accent_text;
    }
  else if (box->node == TL_ROOT || box->is_outside || scene->search != NULL)
    {
      color = box->node == TL_ROOT ? theme->grid : tl_color_mix (theme->background, color, 0.35);
      text = theme->text;
    }

  if (box == scene->hovered)
    color = tl_color_mix (color, theme->background, 0.25);

  width = width > 2 ? width - 1 : MAX (width, is_match);
  if (width > 0)
    tl_canvas_fill (canvas, x, y, width, TL_FLAME_ROW_HEIGHT - 1, color);
  if (width >= LEAST_LABELLED_WIDTH)
    paint_label (canvas, scene->flame, box, text, x, y, width);
}

static void
paint_outline (TlCanvas *canvas, const TlFlameBox *box, int y)
{
  double x = round (box->begin * canvas->width);

  tl_canvas_set_color (canvas, canvas->theme->text, 1);
  cairo_set_line_width (canvas->cr, 2);
  cairo_rectangle (canvas->cr, x + 1, y, fmax (round (box->end * canvas->width) - x - 2, 1),
                   TL_FLAME_ROW_HEIGHT - 1);
  cairo_stroke (canvas->cr);
}

void
tl_flame_paint (TlCanvas *canvas, const TlFlameScene *scene)
{
  tl_canvas_fill (canvas, 0, 0, canvas->width, canvas->height, canvas->theme->background);
  if (scene->flame == NULL)
    return;

  for (int row = scene->scroll_y / TL_FLAME_ROW_HEIGHT;
       row * TL_FLAME_ROW_HEIGHT < scene->scroll_y + canvas->height; row++)
    {
      guint n_boxes;
      const TlFlameBox *boxes = tl_flame_get_row (scene->flame, (guint) row, &n_boxes);

      for (guint i = 0; i < n_boxes; i++)
        paint_box (canvas, scene, &boxes[i], row * TL_FLAME_ROW_HEIGHT - scene->scroll_y);
    }

  if (scene->selected != NULL)
    paint_outline (canvas, scene->selected,
                   (int) scene->selected->row * TL_FLAME_ROW_HEIGHT - scene->scroll_y);
}

const TlFlameBox *
tl_flame_hit (const TlFlameScene *scene, int width, double x, double y)
{
  return scene->flame != NULL && y >= 0 && width > 0 ? tl_flame_find_at (
             scene->flame, (guint) ((y + scene->scroll_y) / TL_FLAME_ROW_HEIGHT), x / width)
                                                     : NULL;
}

char *
tl_flame_describe (const TlFlame *flame, const TlFlameBox *box)
{
  const TlTotals *totals = tl_flame_get_totals (flame);
  double total = tl_totals_get (totals, tl_flame_get_metric (flame), TL_ROOT).inclusive;
  TlCost cost = tl_call_tree_get_cost (box->tree, box->node, tl_flame_get_metric (flame));
  g_autofree char *row = box->node != TL_ROOT
                             ? tl_row_describe (totals->paths->trace, tl_flame_box_get_node (box))
                             : g_strdup (_ ("Everything"));
  GString *text = g_string_new (row);
  TlUnit unit = get_metric (flame)->unit;

  g_string_append_printf (text, "\n%s: %s (%s)", get_metric (flame)->title,
                          tl_format_value (box->value, unit).text,
                          tl_format_value (100 * box->value / total, TL_UNIT_PERCENT).text);
  if (box->node != TL_ROOT && tl_call_tree_get_order (box->tree)->direction == TL_MERGED)
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("In the function itself: %s"),
                            tl_format_value (cost.exclusive, unit).text);
  return g_string_free (text, FALSE);
}
