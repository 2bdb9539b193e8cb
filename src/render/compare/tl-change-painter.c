#include "tl-change-painter.h"

#include "tl-flame-painter.h"
#include "tl-short-name.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define GROWN_COLOR 0xE66100
#define SHRUNK_COLOR 0x1C71D8
#define LEAST_LABELLED_WIDTH 24
#define CHARACTER_WIDTH 6.5
#define PADDING 4

typedef struct
{
  guint32 path;
  int row;
  double x;
} Box;

static double
get_weight (const TlChange *change)
{
  return fmax (change->inclusive[TL_BEFORE] + change->inclusive[TL_AFTER], 0);
}

static const char *
get_label (const TlComparison *comparison, const TlChange *change)
{
  return change->function != NULL ? change->function->label : comparison->metric->title;
}

/* Those that are at least half a pixel wide, row by row. */
static GArray *
list_boxes (const TlChangeScene *scene, double scale, int n_rows)
{
  const TlChange *paths = scene->comparison->paths;
  GArray *boxes = g_array_new (FALSE, FALSE, sizeof (Box));

  g_array_append_vals (boxes, &(Box){ scene->root, 0, 0 }, 1);
  for (guint i = 0; i < boxes->len && g_array_index (boxes, Box, i).row + 1 < n_rows; i++)
    {
      Box parent = g_array_index (boxes, Box, i);
      Box box = { paths[parent.path].first_child, parent.row + 1, parent.x };

      for (guint32 n = 0; n < paths[parent.path].n_children; n++, box.path++)
        {
          if (get_weight (&paths[box.path]) * scale >= 0.5)
            g_array_append_val (boxes, box);
          box.x += get_weight (&paths[box.path]) * scale;
        }
    }

  return boxes;
}

static double
get_scale (const TlChangeScene *scene, int width)
{
  double scale = width / get_weight (&scene->comparison->paths[scene->root]);

  return isfinite (scale) ? scale : 0;
}

/* The colour is full at a ratio of 2. */
static void
paint_box (TlCanvas *canvas, const TlChangeScene *scene, const Box *box, double scale)
{
  const TlChange *change = &scene->comparison->paths[box->path];
  double strength = fmin (3 * fabs (tl_change_get_difference (change)) / get_weight (change), 1);
  TlColor color = tl_color_mix (canvas->theme->grid,
                                tl_change_get_difference (change) > 0 ? GROWN_COLOR : SHRUNK_COLOR,
                                0.85 * strength);
  TlColor text = tl_color_get_contrast (color);
  int x = (int) round (fmin (box->x, canvas->width)), y = box->row * TL_FLAME_ROW_HEIGHT;
  int width = (int) round (fmin (box->x + get_weight (change) * scale, canvas->width)) - x;
  g_autofree char *name = NULL, *difference = NULL;
  double end_x = x + width - PADDING;

  if (box->path == scene->selected)
    {
      tl_canvas_fill (canvas, x, y, MAX (width, 2), TL_FLAME_ROW_HEIGHT, canvas->theme->text);
      tl_canvas_fill (canvas, x + 2, y + 2, MAX (width - 4, 0), TL_FLAME_ROW_HEIGHT - 4, color);
    }
  else
    {
      tl_canvas_fill (canvas, x, y, width > 2 ? width - 1 : width, TL_FLAME_ROW_HEIGHT - 1, color);
    }
  if (width < LEAST_LABELLED_WIDTH)
    return;

  difference = tl_change_format_difference (change, scene->comparison->unit);
  if (width > 7 * LEAST_LABELLED_WIDTH)
    end_x = tl_canvas_draw_text_before (canvas, TL_FONT_SMALL, text, difference, end_x,
                                        y + TL_FLAME_ROW_HEIGHT / 2.0)
            - PADDING;
  name = tl_shorten_name (get_label (scene->comparison, change),
                          (guint) ((end_x - x) / CHARACTER_WIDTH));
  tl_canvas_draw_text (canvas, TL_FONT_SMALL, text, name, x + PADDING,
                       y + TL_FLAME_ROW_HEIGHT / 2.0, end_x - x - PADDING);
}

void
tl_changes_paint (TlCanvas *canvas, const TlChangeScene *scene)
{
  double scale = get_scale (scene, canvas->width);
  g_autoptr (GArray) boxes = list_boxes (scene, scale, canvas->height / TL_FLAME_ROW_HEIGHT + 1);

  tl_canvas_fill (canvas, 0, 0, canvas->width, canvas->height, canvas->theme->background);
  for (guint i = 0; i < boxes->len && scale > 0; i++)
    paint_box (canvas, scene, &g_array_index (boxes, Box, i), scale);
}

guint32
tl_changes_hit (const TlChangeScene *scene, int width, double x, double y)
{
  int row = (int) floor (y / TL_FLAME_ROW_HEIGHT);
  double scale = get_scale (scene, width);
  g_autoptr (GArray) boxes = list_boxes (scene, scale, row + 1);

  for (guint i = 0; i < boxes->len; i++)
    {
      const Box *box = &g_array_index (boxes, Box, i);

      if (box->row == row && x >= box->x
          && x < box->x + get_weight (&scene->comparison->paths[box->path]) * scale)
        return box->path;
    }

  return TL_NONE;
}

char *
tl_change_describe (const TlComparison *comparison, const TlChange *change)
{
  g_autofree char *difference = tl_change_format_difference (change, comparison->unit);
  g_autofree char *ratio = tl_change_format_ratio (change);

  /* Translators: a name, its values in two runs, and their difference and ratio. */
  return g_strdup_printf (_ ("%s\n%s before, %s after: %s, %s"), get_label (comparison, change),
                          tl_format_value (change->inclusive[TL_BEFORE], comparison->unit).text,
                          tl_format_value (change->inclusive[TL_AFTER], comparison->unit).text,
                          difference, ratio);
}
