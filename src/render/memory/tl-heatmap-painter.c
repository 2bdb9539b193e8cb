#include "tl-heatmap-painter.h"

#include <glib/gi18n-lib.h>

#define CELL_WIDTH 8
#define LIVE_CELL_WIDTH 4
#define LEAST_CELL_HEIGHT 5
#define LEAST_SITE_HEIGHT 16
#define TALLEST_SITE 40
#define LEAST_LABEL_SPACING 17
#define TOTAL_BAR_WIDTH 76

/* Means and estimated counts can be tiny, and would take up all of a logarithmic scale. */
#define WIDEST_RANGE 1e3

static int
get_top (const TlHeatmapScene *scene)
{
  return scene->top + TL_MEMORY_TITLE_HEIGHT;
}

static int
get_bottom (const TlHeatmapScene *scene)
{
  return MAX (scene->top + scene->height - TL_RULER_HEIGHT, get_top (scene) + 1);
}

/* Of a row's lower edge. */
static int
get_row_y (const TlHeatmapScene *scene, guint row)
{
  guint n_rows = scene->heatmap->n_rows;
  double height = (double) (get_bottom (scene) - get_top (scene)) / n_rows;

  if (scene->heatmap->by == TL_BY_SITE)
    height = MIN (height, TALLEST_SITE);
  return get_top (scene) + (int) round ((n_rows - row) * height);
}

static int
get_column_x (const TlHeatmapScene *scene, guint column)
{
  return tl_axis_get_clamped_x (&scene->axis, tl_bins_get_time (&scene->heatmap->bins, column));
}

/* FALSE if the column is not visible. */
static gboolean
place_column (const TlHeatmapScene *scene, guint column, int *left, int *width)
{
  const TlBins *bins = &scene->heatmap->bins;

  *left = MIN (get_column_x (scene, column), TL_HEADER_WIDTH + scene->axis.width - 2);
  *width = MAX (get_column_x (scene, column + 1) - *left, 1);
  return tl_bins_get_time (bins, column + 1) > scene->axis.begin_ns
         && tl_bins_get_time (bins, column) <= scene->axis.end_ns;
}

/* The value that has the first colour. */
static double
get_coolest (const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;

  if (scene->is_linear)
    return 0;
  return heatmap->measure != TL_MEASURE_ALLOCATED
             ? MAX (heatmap->least, heatmap->most / WIDEST_RANGE)
             : heatmap->least;
}

/* From 0 to 1. */
static double
get_heat (const TlHeatmapScene *scene, double value, double coolest, double most)
{
  if (value <= 0 || value >= most)
    return value > 0;
  if (scene->is_linear)
    return value / most;
  return value > coolest && coolest > 0 ? log (value / coolest) / log (most / coolest) : 0;
}

static TlColor
get_color (const TlTheme *theme, const TlHeatmapScene *scene, const TlHeatmapCell *cell)
{
  const TlHeatmap *heatmap = scene->heatmap;
  double coolest = get_coolest (scene), heat;

  if (cell->count.n_blocks == 0)
    return cell->unfiltered <= 0
               ? TL_NO_COLOR
               : tl_color_mix (theme->background, theme->text,
                               0.04
                                   + 0.16
                                         * get_heat (scene, cell->unfiltered,
                                                     heatmap->most_unfiltered / WIDEST_RANGE,
                                                     heatmap->most_unfiltered));

  heat = get_heat (scene, cell->value, coolest, heatmap->most);
  return theme->heat[(int) round (heat * (TL_N_HEAT_COLORS - 1))];
}

static void
paint_cells (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;
  int gap = heatmap->by == TL_BY_SITE, left, width;

  for (guint column = 0; column < heatmap->bins.n_columns; column++)
    if (place_column (scene, column, &left, &width))
      for (guint row = 0; row < heatmap->n_rows; row++)
        {
          TlColor color =
              get_color (canvas->theme, scene, tl_heatmap_get_cell (heatmap, column, row));
          int top = get_row_y (scene, row + 1) + gap;

          if (color != TL_NO_COLOR)
            tl_canvas_fill (canvas, left, top, width, MAX (get_row_y (scene, row) - top, 1), color);
        }
}

static TlColor
get_total_color (const TlTheme *theme, TlColor ground, double strength)
{
  return tl_color_mix (ground, theme->heat[TL_N_HEAT_COLORS / 2], strength);
}

static void
paint_column_totals (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;
  const TlTheme *theme = canvas->theme;
  int bottom = get_top (scene) - 1, left, width;
  g_autofree char *note = NULL;
  double most = 0;

  tl_canvas_fill (canvas, 0, bottom, canvas->width, 1, theme->grid);
  for (guint column = 0; column < heatmap->bins.n_columns; column++)
    most = MAX (most, tl_heatmap_sum_column (heatmap, column));
  if (most <= 0)
    return;

  for (guint column = 0; column < heatmap->bins.n_columns; column++)
    {
      int height = (int) ceil (tl_heatmap_sum_column (heatmap, column) / most
                               * (TL_MEMORY_TITLE_HEIGHT - 5));

      if (place_column (scene, column, &left, &width))
        tl_canvas_fill (canvas, left, bottom - height, width - (width > LIVE_CELL_WIDTH + 1),
                        height, get_total_color (theme, theme->background, 0.5));
    }

  note =
      heatmap->measure == TL_MEASURE_LIVE
          ? g_strdup_printf (_ ("up to %s"), tl_memory_format (most, heatmap->measure).text)
          : g_strdup_printf (_ ("up to %s in %s"), tl_memory_format (most, heatmap->measure).text,
                             tl_format_duration ((double) heatmap->bins.column_ns).text);
  tl_memory_paint_note (canvas, theme->dim_text, note, TL_HEADER_WIDTH + 6, scene->top + 10);
}

static guint
find_heaviest_row (const TlHeatmap *heatmap, double *most)
{
  guint heaviest = 0;

  *most = 0;
  for (guint row = 0; row < heatmap->n_rows; row++)
    if (tl_heatmap_sum_row (heatmap, row) > *most)
      {
        *most = tl_heatmap_sum_row (heatmap, row);
        heaviest = row;
      }

  return heaviest;
}

static void
paint_sites (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;
  double most;

  find_heaviest_row (heatmap, &most);
  for (guint row = 0; row < heatmap->n_rows; row++)
    {
      int top = get_row_y (scene, row + 1) + 1, height = get_row_y (scene, row) - top;
      double total = tl_heatmap_sum_row (heatmap, row);
      g_autofree char *name =
          heatmap->sites[row] != TL_NONE
              ? tl_groups_dup_label (scene->trace, TL_SPLIT_SITE, heatmap->sites[row])
              : g_strdup (_ ("All others"));

      if (total > 0)
        tl_canvas_fill (canvas, 0, top, (int) ceil (total / most * (TL_HEADER_WIDTH - 1)), height,
                        get_total_color (canvas->theme, canvas->theme->header, 0.16));
      tl_memory_paint_entry (canvas, name,
                             total > 0 ? tl_memory_format (total, heatmap->measure).text : "",
                             TL_MEMORY_MARGIN, top + height / 2.0);
    }
}

static void
paint_row_totals (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;
  double most;
  guint heaviest = find_heaviest_row (heatmap, &most);
  double middle_y = (get_row_y (scene, heaviest) + get_row_y (scene, heaviest + 1)) / 2.0;

  if (most <= 0)
    return;

  for (guint row = 0; row < heatmap->n_rows; row++)
    {
      int top = get_row_y (scene, row + 1), height = get_row_y (scene, row) - top;

      tl_canvas_fill (canvas, TL_MEMORY_MARGIN, top,
                      (int) ceil (tl_heatmap_sum_row (heatmap, row) / most * TOTAL_BAR_WIDTH),
                      MAX (height - (height > 3), 1),
                      get_total_color (canvas->theme, canvas->theme->header, 0.5));
    }

  tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->text,
                       tl_memory_format (most, heatmap->measure).text,
                       TL_MEMORY_MARGIN + TOTAL_BAR_WIDTH + 4,
                       MAX (MIN (middle_y, get_bottom (scene) - 7), get_top (scene) + 7), 60);
}

/* Sizes are labelled at powers of two, and lifetimes at powers of ten. */
static void
paint_amounts (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;
  int bottom = get_bottom (scene);
  double base = heatmap->by == TL_BY_SIZE ? 2 : 10, step = base;
  double octave_height =
      (double) (bottom - get_top (scene)) * heatmap->bins_per_octave / heatmap->n_rows;
  double first_octave = (double) heatmap->first_bin / heatmap->bins_per_octave;

  while (log2 (step) * octave_height < LEAST_LABEL_SPACING && step < 1e18)
    step *= base;

  for (int i = 0; pow (step, i) < (double) G_MAXINT64; i++)
    {
      double amount = pow (step, i), octave = floor (log2 (amount));
      int y = bottom
              - (int) round ((octave - first_octave + amount / exp2 (octave) - 1) * octave_height);

      if (y > bottom - 5 || y < get_top (scene) + 2)
        continue;

      tl_canvas_fill (canvas, TL_HEADER_WIDTH, y, scene->axis.width, 1, canvas->theme->grid);
      tl_canvas_fill (canvas, TL_HEADER_WIDTH - 5, y, 4, 1, canvas->theme->dim_text);
      tl_canvas_draw_text_before (
          canvas, TL_FONT_SMALL, canvas->theme->dim_text,
          heatmap->by == TL_BY_SIZE
              ? tl_format_bytes (amount).text
              : tl_format_time ((gint64) amount, (gint64) amount, (gint64) amount).text,
          TL_HEADER_WIDTH - 8, y);
    }
}

/* In the corner beside the ruler. */
static void
paint_legend (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;
  const TlTheme *theme = canvas->theme;
  TlNumber least = tl_memory_format (get_coolest (scene), heatmap->measure);
  int y = get_bottom (scene) + TL_RULER_HEIGHT / 2, right;
  int left =
      TL_MEMORY_MARGIN + (int) tl_labels_measure (canvas->labels, TL_FONT_SMALL, least.text) + 5;

  if (heatmap->most <= 0)
    return;

  tl_canvas_draw_text (canvas, TL_FONT_SMALL, theme->dim_text, least.text, TL_MEMORY_MARGIN, y, 90);
  right = (int) tl_canvas_draw_text_before (canvas, TL_FONT_SMALL, theme->dim_text,
                                            tl_memory_format (heatmap->most, heatmap->measure).text,
                                            TL_HEADER_WIDTH - 7, y)
          - 5;
  for (int x = left; x < right; x++)
    tl_canvas_fill (canvas, x, y - 4, 1, 9,
                    theme->heat[(x - left) * (TL_N_HEAT_COLORS - 1) / MAX (right - left - 1, 1)]);
}

static void
outline (TlCanvas *canvas, int left, int top, int right, int bottom, double line_width)
{
  tl_canvas_set_color (canvas, canvas->theme->accent, 1);
  cairo_set_line_width (canvas->cr, line_width);
  cairo_rectangle (canvas->cr, left + line_width / 2, top + line_width / 2,
                   MAX (right - left - line_width, 1), MAX (bottom - top - line_width, 1));
  cairo_stroke (canvas->cr);
}

static void
paint_selection (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;
  const TlCondition *live = tl_filter_find_condition (scene->filter, TL_IF_LIVE);
  gint64 begin_ns = scene->filter->begin_ns, end_ns = scene->filter->end_ns;
  guint first = TL_NONE, last = 0;

  if (heatmap->measure == TL_MEASURE_LIVE && live != NULL && !live->is_negated)
    {
      begin_ns = tl_add_saturating (live->min, scene->axis.origin_ns);
      end_ns = tl_add_saturating (live->end, scene->axis.origin_ns);
    }
  else if (!tl_filter_has_times (scene->filter))
    {
      return;
    }

  for (guint row = 0; row < heatmap->n_rows; row++)
    if (tl_heatmap_is_row_selected (heatmap, scene->filter, row))
      {
        first = MIN (first, row);
        last = row;
      }

  if (first != TL_NONE && end_ns >= scene->axis.begin_ns && begin_ns <= scene->axis.end_ns)
    outline (canvas, tl_axis_get_clamped_x (&scene->axis, begin_ns), get_row_y (scene, last + 1),
             tl_axis_get_clamped_x (&scene->axis, end_ns), get_row_y (scene, first), 1);
}

void
tl_heatmap_paint_title (TlCanvas *canvas, int top, TlHeatmapRows by, TlMeasure measure)
{
  static const char *const measures[] = { N_ ("Allocated"), N_ ("Live"), N_ ("Allocations") };
  static const char *const rows[] = { N_ ("by size"), N_ ("by lifetime"), N_ ("by site") };

  tl_memory_paint_title (canvas, top, _ (measures[measure]), _ (rows[by]));
}

TlHeatmapRequest
tl_heatmap_fit (const TlAxis *axis, int height, TlHeatmapRows by, TlMeasure measure)
{
  int room = MAX (height - TL_MEMORY_TITLE_HEIGHT - TL_RULER_HEIGHT, 1);

  return (TlHeatmapRequest){
    .begin_ns = axis->begin_ns,
    .end_ns = axis->end_ns,
    .n_columns = (guint) axis->width / (measure == TL_MEASURE_LIVE ? LIVE_CELL_WIDTH : CELL_WIDTH),
    .most_rows = (guint) room / (by == TL_BY_SITE ? LEAST_SITE_HEIGHT : LEAST_CELL_HEIGHT),
    .by = by,
    .measure = measure,
  };
}

TlHeatmap *
tl_heatmap_new_for_view (TlTrace *trace,
                         const TlFilter *filter,
                         const TlAxis *axis,
                         TlHeatmapRows by,
                         int height,
                         GCancellable *cancellable)
{
  TlHeatmapRequest request = tl_heatmap_fit (axis, height, by, TL_MEASURE_ALLOCATED);

  return tl_heatmap_new (trace, filter, &request, cancellable);
}

void
tl_heatmap_paint (TlCanvas *canvas, const TlHeatmapScene *scene)
{
  const TlHeatmap *heatmap = scene->heatmap;
  guint column = scene->cursor_column, row = scene->cursor_row;

  tl_memory_paint_frame (canvas, &scene->axis, scene->top, get_bottom (scene));
  if (heatmap != NULL && heatmap->by == TL_BY_SITE)
    {
      paint_sites (canvas, scene);
    }
  else if (heatmap != NULL)
    {
      paint_amounts (canvas, scene);
      paint_row_totals (canvas, scene);
    }

  if (scene->shows_time_of_day)
    tl_ruler_paint_with_labels (canvas, &scene->axis, scene->filter, get_bottom (scene),
                                tl_memory_format_time_of_day);
  else
    tl_ruler_paint (canvas, &scene->axis, scene->filter, get_bottom (scene));
  if (heatmap == NULL)
    return;

  tl_heatmap_paint_title (canvas, scene->top, heatmap->by, heatmap->measure);
  paint_legend (canvas, scene);
  paint_column_totals (canvas, scene);
  paint_cells (canvas, scene);
  paint_selection (canvas, scene);
  if (column < heatmap->bins.n_columns && row < heatmap->n_rows)
    outline (canvas, get_column_x (scene, column) - 2, get_row_y (scene, row + 1) - 2,
             get_column_x (scene, column + 1) + 2, get_row_y (scene, row) + 2, 2);
}

TlHeatmapPart
tl_heatmap_hit (const TlHeatmapScene *scene, double x, double y, guint *column, guint *row)
{
  const TlHeatmap *heatmap = scene->heatmap;
  int position = tl_bins_find (&heatmap->bins, tl_axis_get_time (&scene->axis, x));

  *column = (guint) CLAMP (position, 0, (int) heatmap->bins.n_columns - 1);
  for (*row = 0; *row + 1 < heatmap->n_rows && y < get_row_y (scene, *row + 1);)
    ++*row;

  if (y >= get_row_y (scene, 0) || position != (int) *column)
    return TL_HEATMAP_NOWHERE;
  if (y < get_top (scene))
    return x >= TL_HEADER_WIDTH ? TL_HEATMAP_COLUMN_TOTAL : TL_HEATMAP_NOWHERE;
  return x >= TL_HEADER_WIDTH ? TL_HEATMAP_CELL : TL_HEATMAP_ROW_TOTAL;
}
