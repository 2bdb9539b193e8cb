#include "tl-matrix-painter.h"

#include "tl-ruler.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

#define NAME_WIDTH 120
#define TOP 46
#define BOTTOM 10
#define SCALE_WIDTH 130
#define BAR_WIDTH 12
#define WIDEST_CELL 96.0
#define TALLEST_CELL 40.0
#define LEAST_SPACED_CELL 6
#define LINE_HEIGHT 16

/* Above this ratio of the greatest to the least, the scale is logarithmic. */
#define WIDEST_LINEAR_RANGE 100

typedef struct
{
  double left;
  double cell_width;
  double cell_height;
} Grid;

typedef struct
{
  double min;
  double max;
  gboolean is_logarithmic;
} Scale;

static Grid
make_grid (const TlMatrixScene *scene)
{
  guint n_ends = MAX (scene->matrix->n_ends, 1);
  double height = fmin (MAX (scene->height - TOP - BOTTOM, 1) / (double) n_ends, TALLEST_CELL);
  double width = fmin (MAX (scene->width - NAME_WIDTH - SCALE_WIDTH, 1) / (double) n_ends,
                       fmin (WIDEST_CELL, 4 * height));

  return (Grid){ NAME_WIDTH + MAX (scene->width - NAME_WIDTH - SCALE_WIDTH - width * n_ends, 0) / 2,
                 width, height };
}

static int
get_x (const Grid *grid, guint receiver)
{
  return (int) (grid->left + receiver * grid->cell_width);
}

static int
get_y (const Grid *grid, guint sender)
{
  return (int) (TOP + sender * grid->cell_height);
}

static Scale
make_scale (const TlMatrixScene *scene)
{
  Scale scale = { INFINITY, -INFINITY, FALSE };

  for (gsize i = 0; i < (gsize) scene->matrix->n_ends * scene->matrix->n_ends; i++)
    {
      double value = tl_matrix_cell_get_value (&scene->matrix->cells[i], scene->value);

      scale.min = fmin (scale.min, value);
      scale.max = fmax (scale.max, value);
    }

  scale.is_logarithmic = scale.min > 0 && scale.max > WIDEST_LINEAR_RANGE * scale.min;
  if (!scale.is_logarithmic)
    scale.min = fmin (scale.min, 0);
  return scale;
}

static TlColor
get_heat (const TlTheme *theme, const Scale *scale, double value)
{
  double heat = scale->is_logarithmic     ? log (value / scale->min) / log (scale->max / scale->min)
                : scale->max > scale->min ? (value - scale->min) / (scale->max - scale->min)
                                          : 0;

  return theme->heat[(int) (CLAMP (heat, 0, 1) * (TL_N_HEAT_COLORS - 1))];
}

static void
draw_centred (TlCanvas *canvas,
              TlFont font,
              TlColor color,
              const char *text,
              double middle_x,
              double middle_y,
              double room)
{
  double width = fmin (tl_labels_measure (canvas->labels, font, text), room);

  tl_canvas_draw_text (canvas, font, color, text, middle_x - width / 2, middle_y, width + 1);
}

/* TlRouteFlags for each end. */
static guint8 *
flag_ends (const TlMatrixScene *scene)
{
  const TlMatrix *matrix = scene->matrix;
  guint8 *flags = g_new0 (guint8, matrix->n_ends + 1);

  for (guint32 track = 0; track < matrix->n_tracks; track++)
    if (matrix->end_of_track[track] != TL_NONE)
      flags[matrix->end_of_track[track]] |=
          scene->route != NULL ? ((const guint8 *) g_bytes_get_data (scene->route, NULL))[track]
                               : TL_ROUTE_SENDS | TL_ROUTE_RECEIVES;
  return flags;
}

static void
paint_cells (TlCanvas *canvas, const TlMatrixScene *scene, const Grid *grid, const Scale *scale)
{
  const TlMatrix *matrix = scene->matrix;
  const TlTheme *theme = canvas->theme;
  g_autofree guint8 *flags = flag_ends (scene);
  int gap = grid->cell_height >= LEAST_SPACED_CELL;

  if (!gap)
    tl_canvas_fill (canvas, get_x (grid, 0), TOP, get_x (grid, matrix->n_ends) - get_x (grid, 0),
                    get_y (grid, matrix->n_ends) - TOP, theme->grid);

  for (guint sender = 0; sender < matrix->n_ends; sender++)
    for (guint receiver = 0; receiver < matrix->n_ends; receiver++)
      {
        double value =
            tl_matrix_cell_get_value (tl_matrix_get_cell (matrix, sender, receiver), scene->value);
        int x = get_x (grid, receiver), y = get_y (grid, sender);
        TlColor color = isnan (value) ? theme->grid : get_heat (theme, scale, value);

        if (isnan (value) && !gap)
          continue;
        if (!(flags[sender] & TL_ROUTE_SENDS) || !(flags[receiver] & TL_ROUTE_RECEIVES))
          color = tl_color_mix (color, theme->grid, 0.75);

        tl_canvas_fill (canvas, x, y, MAX (get_x (grid, receiver + 1) - x - gap, 1),
                        MAX (get_y (grid, sender + 1) - y - gap, 1), color);
        if (!isnan (value) && grid->cell_height >= LINE_HEIGHT
            && grid->cell_width >= 3 * LINE_HEIGHT)
          draw_centred (canvas, TL_FONT_SMALL, tl_color_get_contrast (color),
                        tl_format_value (value, tl_matrix_get_unit (matrix, scene->value)).text,
                        x + grid->cell_width / 2, y + grid->cell_height / 2, grid->cell_width - 4);
      }
}

static void
paint_names (TlCanvas *canvas, const TlMatrix *matrix, const Grid *grid)
{
  const TlTheme *theme = canvas->theme;
  double widest = fmin (
      tl_labels_measure (canvas->labels, TL_FONT_SMALL, matrix->names->pdata[matrix->n_ends - 1]),
      NAME_WIDTH - 16);
  guint row_step = (guint) tl_round_up_to_step (LINE_HEIGHT / grid->cell_height);
  guint column_step = (guint) tl_round_up_to_step ((widest + 8) / grid->cell_width);

  for (guint end = 0; end < matrix->n_ends; end++)
    {
      const char *name = matrix->names->pdata[end];

      if (end % row_step == 0)
        {
          double width =
              fmin (tl_labels_measure (canvas->labels, TL_FONT_SMALL, name), grid->left - 16);

          tl_canvas_draw_text (canvas, TL_FONT_SMALL, theme->text, name, grid->left - 8 - width,
                               get_y (grid, end) + grid->cell_height / 2, width + 1);
        }
      if (end % column_step == 0)
        draw_centred (canvas, TL_FONT_SMALL, theme->text, name,
                      get_x (grid, end) + grid->cell_width / 2, TOP - 11,
                      column_step * grid->cell_width - 6);
    }

  draw_centred (canvas, TL_FONT_BOLD, theme->dim_text, _ ("Receiver"),
                (grid->left + get_x (grid, matrix->n_ends)) / 2, 15, NAME_WIDTH);
  tl_canvas_draw_text_before (canvas, TL_FONT_BOLD, theme->dim_text, _ ("Sender"),
                              grid->left - fmax (8, (widest - grid->cell_width) / 2 + 8), TOP - 11);
}

static void
paint_scale (TlCanvas *canvas, const TlMatrixScene *scene, const Grid *grid, const Scale *scale)
{
  TlUnit unit = tl_matrix_get_unit (scene->matrix, scene->value);
  int x = get_x (grid, scene->matrix->n_ends) + 20;
  int height = CLAMP (get_y (grid, scene->matrix->n_ends) - TOP - 1, 2 * LINE_HEIGHT, 240);

  for (int y = 0; y < height; y++)
    tl_canvas_fill (canvas, x, TOP + y, BAR_WIDTH, 1,
                    canvas->theme->heat[(height - 1 - y) * (TL_N_HEAT_COLORS - 1) / (height - 1)]);

  x += BAR_WIDTH + 6;
  tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->text,
                       tl_format_value (scale->max, unit).text, x, TOP + 7, SCALE_WIDTH);
  tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->text,
                       tl_format_value (scale->min, unit).text, x, TOP + height - 7, SCALE_WIDTH);
  if (scale->is_logarithmic && height > 3 * LINE_HEIGHT)
    tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->dim_text, _ ("logarithmic"), x,
                         TOP + height / 2.0, SCALE_WIDTH);
}

void
tl_matrix_paint (TlCanvas *canvas, const TlMatrixScene *scene)
{
  Grid grid;
  Scale scale;

  tl_canvas_fill (canvas, 0, 0, canvas->width, canvas->height, canvas->theme->background);
  if (scene->matrix == NULL || scene->matrix->n_ends == 0)
    return;

  grid = make_grid (scene);
  scale = make_scale (scene);
  paint_cells (canvas, scene, &grid, &scale);
  paint_names (canvas, scene->matrix, &grid);
  if (scale.min <= scale.max)
    paint_scale (canvas, scene, &grid, &scale);

  if (scene->cursor != NULL)
    {
      tl_canvas_set_color (canvas, canvas->theme->accent, 1);
      cairo_set_line_width (canvas->cr, 2);
      cairo_rectangle (canvas->cr, get_x (&grid, scene->cursor->receiver) - 1,
                       get_y (&grid, scene->cursor->sender) - 1, grid.cell_width + 1,
                       grid.cell_height + 1);
      cairo_stroke (canvas->cr);
    }
}

gboolean
tl_matrix_hit (const TlMatrixScene *scene, double x, double y, TlMatrixPlace *place)
{
  Grid grid;
  double row, column;

  if (scene->matrix == NULL)
    return FALSE;

  grid = make_grid (scene);
  row = (y - TOP) / grid.cell_height;
  column = (x - grid.left) / grid.cell_width;
  if (row >= scene->matrix->n_ends || column >= scene->matrix->n_ends || (row < 0 && column < 0)
      || x < grid.left - NAME_WIDTH || y < TOP / 2.0)
    return FALSE;

  *place =
      (TlMatrixPlace){ row < 0 ? TL_NONE : (guint) row, column < 0 ? TL_NONE : (guint) column };
  return TRUE;
}

int
tl_matrix_get_natural_height (const TlMatrix *matrix)
{
  return TOP + BOTTOM + (int) (MAX (matrix->n_ends, 2) * TALLEST_CELL);
}
