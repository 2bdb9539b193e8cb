#include "tl-memory-text.h"

#include <glib/gi18n-lib.h>

#define MOST_SITES 4

static gulong
get_plural (double count)
{
  return (gulong) MIN (count, 1e9);
}

static char *
describe_value (TlMeasure measure, double value)
{
  if (measure == TL_MEASURE_COUNT)
    return g_strdup_printf (
        ngettext ("%s block allocated", "%s blocks allocated", get_plural (round (value))),
        tl_format_count (round (value)).text);
  return g_strdup_printf (measure == TL_MEASURE_LIVE ? _ ("%s live on average")
                                                     : _ ("%s allocated"),
                          tl_format_bytes (value).text);
}

/* `count` is NULL if it is not known. */
static char *
describe_estimate (const TlHeap *heap, TlMeasure measure, double value, const TlBlockCount *count)
{
  g_autofree char *text = describe_value (measure, value);

  if (heap->is_sampled && count != NULL)
    /* Translators: the first %s is like "12 MiB allocated". */
    return g_strdup_printf (ngettext ("About %s, judging by %s sample",
                                      "About %s, judging by %s samples",
                                      get_plural (count->weight)),
                            text, tl_format_count (count->weight).text);
  if (heap->is_sampled)
    return g_strdup_printf (_ ("About %s"), text);
  if (measure == TL_MEASURE_COUNT || count == NULL)
    return g_steal_pointer (&text);
  return g_strdup_printf (
      ngettext ("%s in %s block", "%s in %s blocks", get_plural ((double) count->n_blocks)), text,
      tl_format_count ((double) count->n_blocks).text);
}

static TlHeatmapCell
sum_cells (const TlHeatmap *heatmap, guint column, guint row)
{
  TlHeatmapCell sum = { 0 };

  if (column != TL_NONE && row != TL_NONE)
    return *tl_heatmap_get_cell (heatmap, column, row);

  sum.value =
      row != TL_NONE ? tl_heatmap_sum_row (heatmap, row) : tl_heatmap_sum_column (heatmap, column);
  for (guint i = 0; i < (row != TL_NONE ? heatmap->bins.n_columns : heatmap->n_rows); i++)
    {
      const TlHeatmapCell *cell =
          tl_heatmap_get_cell (heatmap, row != TL_NONE ? i : column, row != TL_NONE ? row : i);

      sum.unfiltered += cell->unfiltered;
      sum.count.n_blocks += cell->count.n_blocks;
      sum.count.weight += cell->count.weight;
    }

  return sum;
}

static char *
describe_row (const TlHeatmapScene *scene, guint row)
{
  g_auto (TlFilter) filter = TL_FILTER_ALL;

  if (scene->heatmap->by == TL_BY_SITE && scene->heatmap->sites[row] == TL_NONE)
    return g_strdup (_ ("Blocks from all other sites"));

  tl_heatmap_select_rows (scene->heatmap, scene->trace, row, row, &filter);
  return tl_filter_describe_blocks (&filter);
}

/* Takes `line`. */
static void
append_line (GString *text, char *line)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", line);
  g_free (line);
}

char *
tl_heatmap_describe (const TlHeatmapScene *scene, guint column, guint row)
{
  const TlHeatmap *heatmap = scene->heatmap;
  TlHeatmapCell sum = sum_cells (heatmap, column, row);
  gboolean is_live = heatmap->measure == TL_MEASURE_LIVE;
  GString *text = g_string_new (NULL);

  /* A live block is in many columns, so their counts do not add up. */
  if (sum.count.n_blocks > 0)
    append_line (text,
                 describe_estimate (tl_trace_get_heap (scene->trace), heatmap->measure, sum.value,
                                    is_live && column == TL_NONE ? NULL : &sum.count));
  else
    g_string_append (text, sum.unfiltered > 0 ? _ ("No allocations that pass the filter")
                           : is_live          ? _ ("Nothing live")
                                              : _ ("No allocations"));

  if (row != TL_NONE)
    append_line (text, describe_row (scene, row));
  if (column != TL_NONE)
    {
      gint64 begin_ns = tl_bins_get_time (&heatmap->bins, column) - scene->axis.origin_ns;

      append_line (text, tl_format_time_range (begin_ns, begin_ns + heatmap->bins.column_ns));
    }

  return g_string_free (text, FALSE);
}

char *
tl_heatmap_describe_sites (TlTrace *trace, const GArray *ranks)
{
  GString *text = g_string_new (NULL);
  guint n_shown = MIN (ranks->len, MOST_SITES), n_more = ranks->len - n_shown;
  double total = 0;

  for (guint i = 0; i < ranks->len; i++)
    total += g_array_index (ranks, TlRank, i).value;

  for (guint i = 0; i < n_shown; i++)
    {
      const TlRank *rank = &g_array_index (ranks, TlRank, i);
      g_autofree char *label = tl_groups_dup_label (trace, TL_SPLIT_SITE, rank->group);

      append_line (text, total > 0
                             ? g_strdup_printf ("%.0f%%  %s", 100 * rank->value / total, label)
                             : g_steal_pointer (&label));
    }

  if (n_more > 0)
    append_line (
        text, g_strdup_printf (ngettext ("and %u more site", "and %u more sites", n_more), n_more));
  return g_string_free (text, FALSE);
}

static void
describe_band (GString *text, const TlChartScene *scene, const TlBand *band)
{
  const TlHeap *heap = tl_trace_get_heap (scene->trace);

  append_line (text, g_strdup (band->label));
  if (band->named != NULL)
    {
      g_autoptr (GPtrArray) clauses =
          tl_filter_list_conditions (&band->named->filter, scene->trace);

      append_line (text, tl_conditions_describe (clauses));
    }

  append_line (text, describe_estimate (heap, TL_MEASURE_ALLOCATED,
                                        band->count.weight * heap->bytes_per_weight, &band->count));
  if (!scene->chart->is_cumulative && !band->is_off)
    append_line (text, g_strdup_printf (_ ("Up to %s live in the visible times"),
                                        tl_format_bytes (band->most_bytes).text));
  if (band->capacity_bytes > 0)
    append_line (text,
                 g_strdup_printf (_ ("Capacity %s"), tl_format_bytes (band->capacity_bytes).text));
}

static void
describe_level (GString *text, const TlChartScene *scene, guint level, guint band)
{
  const TlLiveChart *chart = scene->chart;
  const TlHeap *heap = tl_trace_get_heap (scene->trace);
  gint64 time_ns = MIN (tl_bins_get_time (&chart->bins, level), tl_trace_get_end_ns (scene->trace));
  TlNumber time = tl_format_time (time_ns - scene->axis.origin_ns, chart->bins.column_ns,
                                  scene->axis.end_ns - scene->axis.origin_ns);
  double size_bytes = chart->selected[level];
  TlNumber size = tl_format_bytes (size_bytes);

  if (band != TL_NONE)
    append_line (text, g_strdup_printf ("%s: %s", chart->bands[band].label,
                                        tl_format_bytes (chart->bands[band].levels[level]).text));

  append_line (text, g_strdup_printf (chart->is_cumulative ? _ ("%s allocated before %s")
                                                           : _ ("%s live at %s"),
                                      size.text, time.text));
  if (chart->is_filtered)
    append_line (text, g_strdup_printf (_ ("%s without the filter"),
                                        tl_format_bytes (chart->unfiltered[level]).text));
  if (heap->is_sampled)
    {
      double n_samples = round (size_bytes / heap->bytes_per_weight);

      append_line (text,
                   g_strdup_printf (ngettext ("Estimated from %s sample",
                                              "Estimated from %s samples", get_plural (n_samples)),
                                    tl_format_count (n_samples).text));
    }
}

char *
tl_chart_describe (const TlChartScene *scene, guint level, guint band)
{
  GString *text = g_string_new (NULL);

  if (level != TL_NONE)
    describe_level (text, scene, level, band);
  else if (band != TL_NONE)
    describe_band (text, scene, &scene->chart->bands[band]);
  return g_string_free (text, text->len == 0);
}
