#include "tl-chart-painter.h"

#include <glib/gi18n-lib.h>

#define COLUMN_WIDTH 2
#define ENTRY_HEIGHT 16
#define HEADROOM 20 /* for the peak's label */
#define LEAST_GRID_SPACING 30
#define LEAST_LABELLED_BAND 12
#define LEAST_LABELLED_HEIGHT 44
#define FEWEST_BANDS 5
#define FAR_AWAY 1e5

/* The whole heap and the capacity are in the picture unless they would squash the selection to less
 * than this part of it. */
#define LEAST_SHARE 0.25

typedef struct
{
  const TlChartScene *scene;
  const TlLiveChart *chart;
  double top_bytes; /* of the scale */
  guint first;      /* the levels that reach into the picture */
  guint last;
} Layout;

static double
find_most (const Layout *layout, const double *levels)
{
  double most = 0;

  for (guint i = layout->first; i <= layout->last; i++)
    most = MAX (most, levels[i]);
  return most;
}

static gboolean
is_peak_visible (const TlChartScene *scene)
{
  const TlPeak *peak = &scene->chart->peak;

  return peak->size_bytes > 0 && peak->time_ns >= scene->axis.begin_ns
         && peak->time_ns <= scene->axis.end_ns;
}

static Layout
lay_out (const TlChartScene *scene)
{
  const TlLiveChart *chart = scene->chart;
  Layout layout = {
    scene, chart, 0, (guint) MAX (tl_bins_find (&chart->bins, scene->axis.begin_ns), 0),
    MIN ((guint) (tl_bins_find (&chart->bins, scene->axis.end_ns) + 1), chart->bins.n_columns)
  };
  double own = MAX (find_most (&layout, chart->selected),
                    is_peak_visible (scene) ? chart->peak.size_bytes : 0);
  const double others[] = { find_most (&layout, chart->unfiltered), chart->capacity_bytes };

  layout.top_bytes = MAX (own, 1);
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    if (own >= LEAST_SHARE * others[i] || (own == 0 && i == 0))
      layout.top_bytes = MAX (layout.top_bytes, others[i]);
  return layout;
}

static double
get_x (const Layout *layout, guint level)
{
  double x = tl_axis_get_x (&layout->scene->axis, tl_bins_get_time (&layout->chart->bins, level));

  return CLAMP (x, -FAR_AWAY, FAR_AWAY);
}

/* Of a part of the scale, from 0 to 1. */
static double
place (const Layout *layout, double part)
{
  int height = layout->scene->height;

  return height
         - MIN (part, 2) * MAX (height - (height >= LEAST_LABELLED_HEIGHT ? HEADROOM : 3), 1);
}

static double
get_y (const Layout *layout, guint level, double size_bytes)
{
  double whole =
      layout->scene->style == TL_CHART_SHARES ? layout->chart->selected[level] : layout->top_bytes;

  return place (layout, whole > 0 ? size_bytes / whole : 0);
}

/* The upper edge of a band; for the band before the first, the ground. */
static double
get_band_y (const Layout *layout, guint level, int band)
{
  double size_bytes = 0;

  for (int i = layout->scene->style == TL_CHART_LINES ? MAX (band, 0) : 0; i <= band; i++)
    size_bytes += layout->chart->bands[i].levels[level];
  return get_y (layout, level, size_bytes);
}

/* The first colour from `wish` on that is not one of `avoided`, as bits; or TL_NONE. */
static guint
find_color (guint wish, guint avoided)
{
  for (guint i = 0; i < TL_N_CURVE_COLORS; i++)
    if (!(avoided >> (wish + i) % TL_N_CURVE_COLORS & 1))
      return (wish + i) % TL_N_CURVE_COLORS;
  return TL_NONE;
}

/* A name has the same colour under any filter, unless a greater band has taken that or the band
 * below has a neighbouring hue. In the theme's order those are three places apart. */
static void
choose_colors (const TlTheme *theme, const TlLiveChart *chart, TlColor *colors)
{
  guint taken = 0, neighbours = 0;

  for (guint i = 0; i < chart->n_bands; i++)
    {
      const TlBand *band = &chart->bands[i];
      guint wish = band->named != NULL ? i : (g_str_hash (band->label) * 0x9E3779B1U) >> 16;
      guint choice = find_color (wish, taken | neighbours);

      choice = (choice != TL_NONE ? choice : find_color (wish, taken)) % TL_N_CURVE_COLORS;
      taken = i + 1 == TL_N_CURVE_COLORS ? 0 : taken | 1U << choice;
      neighbours = 1U << (choice + 3) % TL_N_CURVE_COLORS | 1U << (choice + 5) % TL_N_CURVE_COLORS;

      if (band->named != NULL && band->named->color != 0)
        colors[i] = band->named->color & 0xFFFFFF;
      else if (band->named != NULL || band->group != TL_NONE)
        colors[i] = theme->curves[choice];
      else
        colors[i] = tl_color_mix (theme->background, theme->dim_text, 0.7);
    }
}

static TlColor
get_fill (const TlTheme *theme, TlColor color)
{
  return tl_color_mix (theme->background, color, 0.62);
}

/* `levels` is NULL for the upper edge of a band. */
static void
trace_curve (cairo_t *cr, const Layout *layout, const double *levels, int band)
{
  for (guint i = layout->first; i <= layout->last; i++)
    cairo_line_to (cr, get_x (layout, i),
                   levels != NULL ? get_y (layout, i, levels[i]) : get_band_y (layout, i, band));
}

static void
fill_below (TlCanvas *canvas, const Layout *layout, const double *levels, int band, TlColor color)
{
  cairo_move_to (canvas->cr, get_x (layout, layout->first), layout->scene->height);
  trace_curve (canvas->cr, layout, levels, band);
  cairo_line_to (canvas->cr, get_x (layout, layout->last), layout->scene->height);
  tl_canvas_set_color (canvas, color, 1);
  cairo_fill (canvas->cr);
}

static void
stroke (TlCanvas *canvas, const Layout *layout, const double *levels, TlColor color)
{
  for (guint i = layout->first; i < layout->last; i++)
    {
      double from_x = MAX (get_x (layout, i), TL_HEADER_WIDTH),
             to_x = MIN (get_x (layout, i + 1), canvas->width);

      for (int below = 0; below < 2 && from_x < to_x; below++)
        tl_canvas_draw_line (canvas, from_x, get_y (layout, i, levels[i]) - 1 + 0.6 * below, to_x,
                             get_y (layout, i + 1, levels[i + 1]) - 1 + 0.6 * below, color, 1);
    }
}

/* Each area is painted from the ground up and the higher ones first, which leaves no seams. */
static void
paint_bands (TlCanvas *canvas, const Layout *layout, const TlColor *colors)
{
  const TlLiveChart *chart = layout->chart;
  const TlTheme *theme = canvas->theme;
  TlChartStyle style = layout->scene->style;

  if (style != TL_CHART_SHARES && (chart->is_filtered || style == TL_CHART_LINES)
      && find_most (layout, chart->unfiltered) <= layout->top_bytes)
    fill_below (canvas, layout, chart->unfiltered, 0,
                tl_color_mix (theme->background, theme->text, 0.07));

  for (guint band = chart->n_bands; band-- > 0;)
    {
      if (chart->bands[band].is_off)
        continue;
      if (style == TL_CHART_LINES)
        stroke (canvas, layout, chart->bands[band].levels, colors[band]);
      else
        fill_below (canvas, layout, NULL, (int) band, get_fill (theme, colors[band]));
    }
}

/* Writes a band's name into it, as far right as it fits. */
static void
label_band (TlCanvas *canvas, const Layout *layout, int band)
{
  const char *label = layout->chart->bands[band].label;
  double width = tl_labels_measure (canvas->labels, TL_FONT_SMALL, label) + 16;

  for (guint end = layout->last; end > layout->first; end -= MIN (end - layout->first, 6))
    {
      double right = get_x (layout, end), top = 0, bottom = G_MAXDOUBLE;
      guint level = end;

      if (right > canvas->width || right - width < TL_HEADER_WIDTH + 60)
        continue;

      for (; level > layout->first && get_x (layout, level + 1) > right - width
             && bottom - top >= LEAST_LABELLED_BAND;
           level--)
        {
          top = MAX (top, get_band_y (layout, level, band));
          bottom = MIN (bottom, get_band_y (layout, level, band - 1));
        }

      if (bottom - top >= LEAST_LABELLED_BAND)
        {
          tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->text, label, right - width + 8,
                               (top + bottom) / 2, width);
          return;
        }
    }
}

static void
paint_scale (TlCanvas *canvas, const Layout *layout)
{
  gboolean is_shares = layout->scene->style == TL_CHART_SHARES;
  double whole = is_shares ? 100 : layout->top_bytes, step = is_shares ? 25 : 1;

  while (step < whole && place (layout, 0) - place (layout, step / whole) < LEAST_GRID_SPACING)
    step *= 2;

  for (guint i = 1; i * step <= whole; i++)
    {
      double y = round (place (layout, i * step / whole));

      tl_canvas_tint (canvas, TL_HEADER_WIDTH, y, canvas->width, 1, canvas->theme->text, 0.07);
      tl_memory_paint_note (
          canvas, canvas->theme->dim_text,
          tl_format_value (i * step, is_shares ? TL_UNIT_PERCENT : TL_UNIT_BYTES).text,
          TL_HEADER_WIDTH + 6, y + 9);
    }
}

static void
paint_dashes (TlCanvas *canvas, double from_x, double from_y, double to_x, double to_y)
{
  cairo_set_dash (canvas->cr, (const double[]){ 3, 3 }, 2, 0);
  cairo_set_line_width (canvas->cr, 1);
  cairo_move_to (canvas->cr, from_x, from_y);
  cairo_line_to (canvas->cr, to_x, to_y);
  cairo_stroke (canvas->cr);
  cairo_set_dash (canvas->cr, NULL, 0, 0);
}

static char *
dup_peak_label (const TlChartScene *scene)
{
  const TlLiveChart *chart = scene->chart;
  TlNumber size = tl_format_bytes (chart->peak.size_bytes);

  if (chart->capacity_bytes > 0)
    return g_strdup_printf (
        _ ("Peak %s, %s of the capacity of %s"), size.text,
        tl_format_value (100 * chart->peak.size_bytes / chart->capacity_bytes, TL_UNIT_PERCENT)
            .text,
        tl_format_bytes (chart->capacity_bytes).text);
  return g_strdup_printf (tl_trace_get_heap (scene->trace)->is_sampled ? _ ("Peak about %s")
                                                                       : _ ("Peak %s"),
                          size.text);
}

static void
paint_peak (TlCanvas *canvas, const Layout *layout)
{
  const TlChartScene *scene = layout->scene;
  g_autofree char *label = dup_peak_label (scene);
  double width = tl_labels_measure (canvas->labels, TL_FONT_SMALL, label);
  double x = MIN (tl_axis_get_clamped_x (&scene->axis, layout->chart->peak.time_ns) + 0.5,
                  canvas->width - 3.5);
  double y = place (layout, scene->style == TL_CHART_SHARES
                                ? 1
                                : layout->chart->peak.size_bytes / layout->top_bytes);

  tl_canvas_set_color (canvas, canvas->theme->text, 0.5);
  paint_dashes (canvas, x, y, x, scene->height);
  tl_canvas_set_color (canvas, canvas->theme->text, 1);
  cairo_arc (canvas->cr, x, y, 3, 0, 2 * G_PI);
  cairo_fill (canvas->cr);
  tl_memory_paint_note (canvas, canvas->theme->text, label,
                        x - width - 7 > TL_HEADER_WIDTH + 4 ? x - width - 7 : x + 7, y - 9);
}

static void
paint_marks (TlCanvas *canvas, const Layout *layout)
{
  const TlLiveChart *chart = layout->chart;
  double y = round (place (layout, chart->capacity_bytes / layout->top_bytes)) + 0.5;

  if (chart->capacity_bytes > 0 && chart->capacity_bytes <= layout->top_bytes
      && layout->scene->style != TL_CHART_SHARES)
    {
      tl_canvas_set_color (canvas, canvas->theme->waiting, 1);
      paint_dashes (canvas, TL_HEADER_WIDTH, y, canvas->width, y);
      tl_memory_paint_note (canvas, canvas->theme->text, _ ("Capacity"), TL_HEADER_WIDTH + 6,
                            y - 9);
    }

  if (is_peak_visible (layout->scene))
    paint_peak (canvas, layout);
  if (chart->is_cumulative)
    tl_memory_paint_note (
        canvas, canvas->theme->dim_text,
        _ ("Running total. This trace records no deaths of blocks, so it cannot show leaks."),
        TL_HEADER_WIDTH + 6, HEADROOM / 2.0);
}

static void
paint_times (TlCanvas *canvas, const Layout *layout)
{
  const TlChartScene *scene = layout->scene;
  const gint64 edges_ns[] = { scene->filter->begin_ns, scene->filter->end_ns };

  for (int i = 0; i < 2; i++)
    if (edges_ns[i] >= scene->axis.begin_ns && edges_ns[i] <= scene->axis.end_ns)
      tl_canvas_fill (canvas, tl_axis_get_clamped_x (&scene->axis, edges_ns[i]) - i, 0, 1,
                      scene->height, canvas->theme->accent);

  if (scene->cursor_level >= layout->first && scene->cursor_level <= layout->last)
    tl_canvas_fill (canvas, (int) MIN (get_x (layout, scene->cursor_level), canvas->width - 2), 0,
                    2, scene->height, canvas->theme->accent);
}

static guint
count_entries (int height)
{
  return (guint) MAX (height - TL_MEMORY_TITLE_HEIGHT, 0) / ENTRY_HEIGHT;
}

static void
paint_legend (TlCanvas *canvas, const TlChartScene *scene, const TlColor *colors)
{
  static const char *const splits[] = { N_ ("by site"), N_ ("by function"), N_ ("by file"),
                                        N_ ("by space") };
  const TlLiveChart *chart = scene->chart;

  if (scene->title != NULL)
    tl_memory_paint_title (canvas, 0, scene->title, "");
  else
    tl_memory_paint_title (canvas, 0, chart->is_cumulative ? _ ("Allocated") : _ ("Live heap"),
                           chart->n_bands > 0 && chart->bands[0].named != NULL
                               ? _ ("by filter")
                               : _ (splits[chart->split]));

  for (guint i = 0; i < MIN (chart->n_bands, count_entries (scene->height)); i++)
    {
      int y = TL_MEMORY_TITLE_HEIGHT + (int) i * ENTRY_HEIGHT;
      gboolean is_off = chart->bands[i].is_off;

      if (i == scene->cursor_band && scene->cursor_level != TL_NONE)
        tl_canvas_tint (canvas, 0, y, TL_HEADER_WIDTH - 1, ENTRY_HEIGHT, canvas->theme->accent,
                        0.2);
      tl_canvas_fill (canvas, TL_MEMORY_MARGIN, y + 3, 10, 10, colors[i]);
      if (scene->style != TL_CHART_LINES || is_off)
        tl_canvas_fill (canvas, TL_MEMORY_MARGIN + 1, y + 4, 8, 8,
                        is_off ? canvas->theme->header : get_fill (canvas->theme, colors[i]));
      tl_memory_paint_entry (canvas, chart->bands[i].label,
                             is_off ? "" : tl_format_bytes (chart->bands[i].most_bytes).text,
                             TL_MEMORY_MARGIN + 15, y + ENTRY_HEIGHT / 2.0);
    }
}

TlLiveChartRequest
tl_chart_fit (const TlAxis *axis, int height, const TlChartLook *look)
{
  return (TlLiveChartRequest){ axis->begin_ns,
                               axis->end_ns,
                               (guint) axis->width / COLUMN_WIDTH,
                               CLAMP (count_entries (height), FEWEST_BANDS, TL_N_CURVE_COLORS),
                               look->split,
                               look->named,
                               look->off_bands };
}

void
tl_chart_paint (TlCanvas *canvas, const TlChartScene *scene)
{
  TlColor colors[TL_MOST_NAMED_FILTERS + 1] = { 0 };
  Layout layout;

  tl_memory_paint_frame (canvas, &scene->axis, 0, scene->height);
  if (scene->chart == NULL)
    return;

  layout = lay_out (scene);
  choose_colors (canvas->theme, scene->chart, colors);
  paint_legend (canvas, scene, colors);

  cairo_save (canvas->cr);
  cairo_rectangle (canvas->cr, TL_HEADER_WIDTH, 0, scene->axis.width, scene->height);
  cairo_clip (canvas->cr);
  paint_bands (canvas, &layout, colors);
  paint_times (canvas, &layout);
  if (scene->height >= LEAST_LABELLED_HEIGHT)
    {
      for (guint band = 0; band < scene->chart->n_bands && scene->style != TL_CHART_LINES; band++)
        label_band (canvas, &layout, (int) band);
      paint_scale (canvas, &layout);
      paint_marks (canvas, &layout);
    }
  cairo_restore (canvas->cr);
}

void
tl_chart_hit (const TlChartScene *scene, double x, double y, guint *level, guint *band)
{
  const TlLiveChart *chart = scene->chart;
  Layout layout = lay_out (scene);
  double nearest = 6;
  int column = tl_bins_find (&chart->bins, tl_axis_get_time (&scene->axis, x));

  *level = *band = TL_NONE;
  if (x < TL_HEADER_WIDTH)
    {
      double entry = (y - TL_MEMORY_TITLE_HEIGHT) / ENTRY_HEIGHT;

      if (entry >= 0 && entry < MIN (chart->n_bands, count_entries (scene->height)))
        *band = (guint) entry;
      return;
    }

  *level = MIN ((guint) (column + 1), chart->bins.n_columns);
  for (guint i = 0; i < chart->n_bands; i++)
    {
      double band_y = get_band_y (&layout, *level, (int) i);

      if (scene->style == TL_CHART_LINES ? fabs (y - band_y) < nearest
                                         : y >= band_y && *band == TL_NONE)
        {
          nearest = fabs (y - band_y);
          *band = i;
        }
    }
}
