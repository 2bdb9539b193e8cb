/* The left end of a row: its name, its expander and how long it waits. */

#include "tl-timeline-private.h"

#include "tl-units.h"

#include <glib/gi18n-lib.h>

#define LINE_HEIGHT (TL_STRIP_HEIGHT + 2 * TL_ROW_PADDING)
#define RIGHT (TL_HEADER_WIDTH - 9)

static int
get_text_x (const TlRow *row)
{
  return (int) row->indent * TL_INDENT_WIDTH + TL_EXPANDER_WIDTH;
}

static void
paint_expander (TlCanvas *canvas, double x, double y, gboolean is_open)
{
  cairo_t *cr = canvas->cr;

  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_rotate (cr, is_open ? G_PI / 2 : 0);
  cairo_move_to (cr, -2, -4);
  cairo_line_to (cr, 2, 0);
  cairo_line_to (cr, -2, 4);
  cairo_set_line_width (cr, 1.6);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  tl_canvas_set_color (canvas, canvas->theme->dim_text, 1);
  cairo_stroke (cr);
  cairo_restore (cr);
}

/* Returns where the title has to end. */
static double
paint_waiting (TlCanvas *canvas, const TlWaiting *waiting, const TlRow *row, int y)
{
  const TlTheme *theme = canvas->theme;
  double waiting_ns = waiting->track_ns[row->track];
  gboolean is_longest = waiting_ns == waiting->longest_ns;
  int x = get_text_x (row), bar_y = y + LINE_HEIGHT
                                    - (row->height > LINE_HEIGHT + 2 ? 1
                                       : row->height < LINE_HEIGHT   ? 6
                                                                     : 4);
  g_autofree char *text = NULL;

  if (waiting_ns <= 0 || (row->kind == TL_ROW_HEADING && row->fold == TL_FOLD_OPEN))
    return RIGHT;

  tl_canvas_fill (canvas, x, bar_y, RIGHT - x, 2, theme->rule);
  tl_canvas_fill (canvas, x, bar_y, (int) ceil ((RIGHT - x) * waiting_ns / waiting->longest_ns), 2,
                  theme->waiting);

  /* Translators: the time that a rank spends in communication; keep it short. */
  text = g_strdup_printf (_ ("waits %s"), tl_format_duration (waiting_ns).text);
  return tl_canvas_draw_text_before (canvas, is_longest ? TL_FONT_BOLD : TL_FONT_SMALL,
                                     is_longest ? theme->text : theme->dim_text, text, RIGHT,
                                     y + LINE_HEIGHT / 2.0 - 1)
         - 4;
}

static void
paint_more_levels (TlCanvas *canvas, const TlRow *row, int y)
{
  guint n_hidden = row->n_levels - row->n_strips + 1;
  int middle_y = y + row->height - TL_ROW_PADDING - TL_STRIP_HEIGHT / 2;
  g_autofree char *text = NULL;

  if (middle_y < canvas->height + TL_STRIP_HEIGHT)
    {
      text = g_strdup_printf (row->has_overlaps
                                  ? ngettext ("%s more lane", "%s more lanes", n_hidden)
                                  : ngettext ("%s deeper level", "%s deeper levels", n_hidden),
                              tl_format_count (n_hidden).text);
      tl_canvas_draw_text_before (canvas, TL_FONT_SMALL, canvas->theme->accent, text, RIGHT,
                                  middle_y - 1);
    }
}

void
tl_row_header_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row)
{
  const TlTheme *theme = canvas->theme;
  int top = tl_timeline_scene_get_y (scene, row), x = get_text_x (row);
  gboolean is_selected = row->track != TL_NONE && scene->filter->tracks != NULL
                         && tl_filter_accepts_track (scene->filter, row->track);
  int first_y = TL_RULER_HEIGHT + (row->is_pinned ? 0 : tl_timeline_scene_get_fixed_height (scene));
  double right = RIGHT;

  /* The name of a tall row stays in view while the row does. */
  int y = row->height > 2 * LINE_HEIGHT && row->n_strips > 2
              ? CLAMP (first_y, top, top + row->height - 2 * LINE_HEIGHT)
              : top - MAX (LINE_HEIGHT - row->height, 0) / 2;

  if (is_selected)
    tl_canvas_fill (canvas, 0, top, TL_HEADER_WIDTH, row->height,
                    tl_color_mix (theme->header, theme->accent, 0.18));
  if (row->fold != TL_FOLD_FIXED)
    paint_expander (canvas, x - TL_EXPANDER_WIDTH / 2.0, y + LINE_HEIGHT / 2.0 - 1,
                    row->fold != TL_FOLD_CLOSED);
  if (row->track != TL_NONE && scene->waiting != NULL)
    right = paint_waiting (canvas, scene->waiting, row, y);
  if (row->fold == TL_FOLD_PARTLY_OPEN && row->height >= 2 * LINE_HEIGHT)
    paint_more_levels (canvas, row, top);

  tl_canvas_draw_text (canvas,
                       (row->indent == 0 && row->kind != TL_ROW_COUNTER)
                               || row->kind == TL_ROW_UTILISATION
                           ? TL_FONT_BOLD
                           : TL_FONT_NORMAL,
                       theme->text, row->title, x, y + LINE_HEIGHT / 2.0 - 1, right - x);
}

void
tl_row_header_paint_note (TlCanvas *canvas,
                          const TlTimelineScene *scene,
                          const TlRow *row,
                          const char *note)
{
  tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->dim_text, note, get_text_x (row),
                       tl_timeline_scene_get_y (scene, row) + LINE_HEIGHT + 6,
                       RIGHT - get_text_x (row));
}
