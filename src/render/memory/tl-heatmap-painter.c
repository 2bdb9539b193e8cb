#include "tl-heatmap-painter.h"

#include "tl-units.h"

#include <glib/gi18n-lib.h>

#define CELL_WIDTH 8
#define LEAST_CELL_HEIGHT 7
#define LEAST_LABEL_SPACING 17
#define NOTE_HEIGHT 18
#define NOTE_MARGIN 4
#define TOP_MARGIN 8

#define TITLE_Y 14
#define LEGEND_X 12
#define LEGEND_WIDTH 12
#define LEGEND_TOP 48

static int
get_bottom (int height)
{
  return MAX (height - TL_RULER_HEIGHT, TOP_MARGIN + 1);
}

/* Of a row's lower edge. */
static int
get_row_y (const TlHeatmapScene *scene, guint row)
{
  int bottom = get_bottom (scene->height);

  return bottom - (int) round ((double) row * (bottom - TOP_MARGIN) / scene->heatmap->n_rows);
}

static int
get_column_x (const TlHeatmapScene *scene, guint column)
{
  return tl_axis_get_clamped_x (&scene->axis, tl_heatmap_get_column_time (scene->heatmap, column));
}

/* The scale is logarithmic: cells differ by orders of magnitude. */
static TlColor
get_color (const TlTheme *theme, const TlHeatmap *heatmap, double size_bytes)
{
  double range = heatmap->most_bytes > heatmap->least_bytes
                     ? log (heatmap->most_bytes / heatmap->least_bytes)
                     : 0;
  double heat = size_bytes <= 0 ? 0
                : range > 0     ? log (size_bytes / heatmap->least_bytes) / range
                                : 1;

  return theme->heat[(int) round (CLAMP (heat, 0, 1) * (TL_N_HEAT_COLORS - 1))];
}

static void
paint_cells (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;

  for (guint column = 0; column < heatmap->n_columns; column++)
    {
      int left = get_column_x (scene, column), right = get_column_x (scene, column + 1);

      if (tl_heatmap_get_column_time (heatmap, column + 1) <= scene->axis.begin_ns
          || tl_heatmap_get_column_time (heatmap, column) > scene->axis.end_ns)
        continue;

      left = MIN (left, canvas->width - 2);
      for (guint row = 0; row < heatmap->n_rows; row++)
        {
          const TlHeatmapCell *cell = tl_heatmap_get_cell (heatmap, column, row);
          int top = get_row_y (scene, row + 1);

          if (cell->n_blocks > 0)
            tl_canvas_fill (canvas, left, top, MAX (right - left, 1),
                            MAX (get_row_y (scene, row) - top, 1),
                            get_color (canvas->theme, heatmap, cell->size_bytes));
        }
    }
}

static void
paint_size_axis (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;
  guint step = heatmap->bins_per_octave;

  while (step < heatmap->n_rows
         && get_row_y (scene, 0) - get_row_y (scene, step) < LEAST_LABEL_SPACING)
    step += heatmap->bins_per_octave;

  for (guint row = 0; row <= heatmap->n_rows; row += step)
    {
      int y = get_row_y (scene, row);

      tl_canvas_fill (canvas, TL_HEADER_WIDTH, y, scene->axis.width, 1, canvas->theme->grid);
      tl_canvas_fill (canvas, TL_HEADER_WIDTH - 5, y, 4, 1, canvas->theme->dim_text);
      tl_canvas_draw_text_before (
          canvas, TL_FONT_SMALL, canvas->theme->dim_text,
          tl_format_value ((double) tl_heatmap_get_row_start (heatmap, row),
                           heatmap->by == TL_BY_SIZE ? TL_UNIT_BYTES : TL_UNIT_NANOSECONDS)
              .text,
          TL_HEADER_WIDTH - 9, y - (row == 0 ? 6 : 0));
    }
}

static void
paint_legend (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;
  const TlTheme *theme = canvas->theme;
  int height = MIN (get_bottom (scene->height) - 10 - LEGEND_TOP, 240);
  int n_steps = CLAMP (height / 40, 1, 4);

  tl_canvas_draw_text (canvas, TL_FONT_BOLD, theme->text, _ ("Allocated"), LEGEND_X, TITLE_Y, 130);
  if (heatmap->most_bytes <= 0 || height < 16)
    return;

  tl_canvas_draw_text (canvas, TL_FONT_SMALL, theme->dim_text, _ ("in each cell"), LEGEND_X,
                       TITLE_Y + 16, 130);
  for (int i = 0; i < height; i++)
    tl_canvas_fill (canvas, LEGEND_X, LEGEND_TOP + i, LEGEND_WIDTH, 1,
                    theme->heat[(height - 1 - i) * (TL_N_HEAT_COLORS - 1) / (height - 1)]);

  for (int i = 0; i <= (heatmap->most_bytes > heatmap->least_bytes ? n_steps : 0); i++)
    {
      double size_bytes = heatmap->most_bytes
                          * pow (heatmap->least_bytes / heatmap->most_bytes, (double) i / n_steps);

      tl_canvas_draw_text (canvas, TL_FONT_SMALL, theme->dim_text,
                           tl_format_bytes (size_bytes).text, LEGEND_X + LEGEND_WIDTH + 6,
                           LEGEND_TOP + 3 + (height - 6.0) * i / n_steps, 100);
    }
}

/* The lower edge of the first row whose sizes are all at least `size_bytes`. */
static int
get_size_y (const TlHeatmapScene *scene, gint64 size_bytes)
{
  guint row = 0;

  while (row < scene->heatmap->n_rows
         && tl_heatmap_get_row_start (scene->heatmap, row) < size_bytes)
    row++;
  return get_row_y (scene, row);
}

static void
paint_selection (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlFilter *filter = scene->filter;
  int bottom = get_bottom (scene->height);

  if (scene->heatmap->by == TL_BY_LIFETIME && tl_filter_has_lifetimes (filter))
    tl_ruler_paint_selection (canvas, &scene->axis, filter, 0, bottom,
                              get_size_y (scene, filter->end_lifetime_ns),
                              get_size_y (scene, filter->min_lifetime_ns));
  else if (scene->heatmap->by == TL_BY_SIZE && tl_filter_has_sizes (filter))
    tl_ruler_paint_selection (canvas, &scene->axis, filter, 0, bottom,
                              get_size_y (scene, filter->end_size_bytes),
                              get_size_y (scene, filter->min_size_bytes));
  else if (tl_filter_has_times (filter))
    tl_ruler_paint_selection (canvas, &scene->axis, filter, 0, bottom, 0, bottom);
}

/* The highest place at the left edge where a note hides no cell; the top if there is none. */
static int
find_note_y (const TlHeatmapScene *scene, int width)
{
  const TlHeatmap *heatmap = scene->heatmap;
  int y = NOTE_MARGIN;

  for (guint row = heatmap->n_rows; row-- > 0 && get_row_y (scene, row + 1) < y + NOTE_HEIGHT;)
    for (guint column = 0; column < heatmap->n_columns
                           && get_column_x (scene, column) < TL_HEADER_WIDTH + NOTE_MARGIN + width;
         column++)
      if (tl_heatmap_get_cell (heatmap, column, row)->n_blocks > 0)
        y = MAX (y, get_row_y (scene, row));

  return y + NOTE_HEIGHT <= get_bottom (scene->height) ? y : NOTE_MARGIN;
}

static void
paint_use (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;
  g_autofree char *text = NULL;
  int width, y;

  if (heatmap->capacity_bytes == 0)
    return;

  text = g_strdup_printf (_ ("At most %s in use, of %s (%.2g%%)"),
                          tl_format_bytes (heatmap->peak_bytes).text,
                          tl_format_bytes (heatmap->capacity_bytes).text,
                          100 * heatmap->peak_bytes / heatmap->capacity_bytes);
  width = (int) tl_labels_measure (canvas->labels, TL_FONT_SMALL, text) + 2 * NOTE_MARGIN;
  y = find_note_y (scene, width);
  tl_canvas_tint (canvas, TL_HEADER_WIDTH + NOTE_MARGIN, y, width, NOTE_HEIGHT,
                  canvas->theme->background, 0.8);
  tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->text, text,
                       TL_HEADER_WIDTH + 2 * NOTE_MARGIN, y + NOTE_HEIGHT / 2.0, canvas->width);
}

static void
paint_cursor (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  int left = get_column_x (scene, scene->cursor_column),
      top = get_row_y (scene, scene->cursor_row + 1);

  tl_canvas_set_color (canvas, canvas->theme->accent, 1);
  cairo_set_line_width (canvas->cr, 2);
  cairo_rectangle (canvas->cr, left, top, get_column_x (scene, scene->cursor_column + 1) - left,
                   get_row_y (scene, scene->cursor_row) - top);
  cairo_stroke (canvas->cr);
}

TlHeatmap *
tl_heatmap_new_for_view (TlTrace *trace,
                         const TlFilter *filter,
                         const TlAxis *axis,
                         TlHeatmapRows by,
                         int height,
                         GCancellable *cancellable)
{
  return tl_heatmap_new (
      trace, filter, axis->begin_ns, axis->end_ns, (guint) axis->width / CELL_WIDTH, by,
      (guint) (get_bottom (height) - TOP_MARGIN) / LEAST_CELL_HEIGHT, cancellable);
}

void
tl_heatmap_paint (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlTheme *theme = canvas->theme;
  const TlHeatmap *heatmap = scene->heatmap;
  int bottom = get_bottom (scene->height);

  tl_canvas_fill (canvas, TL_HEADER_WIDTH, 0, canvas->width - TL_HEADER_WIDTH, canvas->height,
                  theme->background);
  tl_ruler_paint_grid (canvas, &scene->axis, 0, bottom);
  tl_canvas_fill (canvas, 0, 0, TL_HEADER_WIDTH, canvas->height, theme->header);
  tl_canvas_fill (canvas, TL_HEADER_WIDTH - 1, 0, 1, canvas->height, theme->rule);

  if (heatmap != NULL)
    {
      paint_size_axis (canvas, scene);
      paint_legend (canvas, scene);
      paint_cells (canvas, scene);
      paint_selection (canvas, scene);
      paint_use (canvas, scene);
      if (scene->cursor_column < heatmap->n_columns && scene->cursor_row < heatmap->n_rows)
        paint_cursor (canvas, scene);
    }

  tl_ruler_paint (canvas, &scene->axis, scene->filter, bottom);
  tl_canvas_draw_text_before (canvas, TL_FONT_SMALL, theme->dim_text,
                              heatmap != NULL && heatmap->by == TL_BY_LIFETIME
                                  ? _ ("Lifetime ↑   Time →")
                                  : _ ("Block size ↑   Time →"),
                              TL_HEADER_WIDTH - 9, bottom + TL_RULER_HEIGHT / 2.0);
}

gboolean
tl_heatmap_hit (const TlHeatmapScene *scene, double x, double y, guint *column, guint *row)
{
  const TlHeatmap *heatmap = scene->heatmap;
  gint64 position = (tl_axis_get_time (&scene->axis, x) - heatmap->begin_ns) / heatmap->column_ns;

  *column = (guint) CLAMP (position, 0, heatmap->n_columns - 1);
  for (*row = 0; *row + 1 < heatmap->n_rows && y < get_row_y (scene, *row + 1);)
    ++*row;

  return x >= TL_HEADER_WIDTH && y >= TOP_MARGIN && y < get_bottom (scene->height)
         && position == *column;
}

char *
tl_heatmap_describe (const TlHeatmapScene *scene, guint column, guint row)
{
  const TlHeatmapCell *cell = tl_heatmap_get_cell (scene->heatmap, column, row);
  TlNumber size = tl_format_bytes (cell->size_bytes),
           count = tl_format_count ((double) cell->n_blocks);
  gint64 begin_ns = tl_heatmap_get_column_time (scene->heatmap, column) - scene->axis.origin_ns;
  g_autofree char *times = tl_format_time_range (begin_ns, begin_ns + scene->heatmap->column_ns);
  g_autofree char *blocks = NULL;
  TlFilter filter = TL_FILTER_ALL;
  GString *text = g_string_new (NULL);

  if (cell->n_blocks == 0)
    g_string_append (text, _ ("No allocations"));
  else if (tl_trace_get_heap (scene->trace)->is_sampled)
    g_string_append_printf (text,
                            ngettext ("About %s allocated, judging by %s sampled block",
                                      "About %s allocated, judging by %s sampled blocks",
                                      cell->n_blocks),
                            size.text, count.text);
  else
    g_string_append_printf (
        text, ngettext ("%s allocated in %s block", "%s allocated in %s blocks", cell->n_blocks),
        size.text, count.text);

  tl_heatmap_select (scene->heatmap, column, row, column, row, &filter);
  blocks = tl_filter_describe_blocks (&filter);
  g_string_append_printf (text, "\n%s\n%s", blocks, times);
  return g_string_free (text, FALSE);
}
