/* The heatmap's cells and the chart's curves against a plain list of blocks. */

#include "tl-heatmap.h"
#include "tl-live-chart.h"
#include "tl-test-heap.h"

#include <math.h>

#define N_STEPS 5000

#define assert_close(a, b) g_assert_cmpfloat_with_epsilon (a, b, 1e-6 + 1e-9 * fabs (b))

/* The whole trace in even rounds, and else a part of it, which may be shorter than the columns. */
static void
pick_times (const TlTestHeap *heap, guint round, gint64 *begin_ns, gint64 *end_ns)
{
  *begin_ns = tl_trace_get_begin_ns (heap->trace);
  *end_ns = tl_trace_get_end_ns (heap->trace);
  if (round % 2 == 0)
    return;

  *begin_ns = heap->step_times_ns[g_rand_int_range (heap->random, 0, N_STEPS)] - 3;
  *begin_ns = MAX (*begin_ns, tl_trace_get_begin_ns (heap->trace));
  *end_ns = *begin_ns + (1 << g_rand_int_range (heap->random, 3, 22));
}

static guint
find_row (const TlTestHeap *heap, const TlTestChoice *choice, const TlHeatmap *map, guint i)
{
  const TlTestHeapBlock *block = &heap->blocks[i];
  gint64 amount =
      map->by == TL_BY_SIZE ? block->size_bytes : tl_test_heap_get_lifetime (heap, block);

  for (guint row = 0; row < map->n_rows; row++)
    if (map->by != TL_BY_SITE)
      {
        if (amount >= tl_heatmap_get_row_start (map, row)
            && amount < tl_heatmap_get_row_start (map, row + 1))
          return row;
      }
    else if (map->sites[row] != TL_NONE)
      {
        g_autofree char *label = tl_groups_dup_label (heap->trace, TL_SPLIT_SITE, map->sites[row]);

        if (g_str_equal (label, tl_test_choice_get_label (choice, heap, i, TL_SPLIT_SITE)))
          return row;
      }

  g_assert_true (map->by == TL_BY_SITE && map->sites[0] == TL_NONE);
  return 0;
}

/* What a block adds to a column, or -1 if it is not in it. */
static double
weigh (const TlTestHeapBlock *block, const TlHeatmap *map, guint column)
{
  gint64 begin_ns = map->bins.begin_ns + column * map->bins.column_ns,
         end_ns = begin_ns + map->bins.column_ns;
  gboolean is_born = block->birth_ns >= begin_ns && block->birth_ns < end_ns;
  double size_bytes = (double) block->weight * TL_TEST_HEAP_BYTES_PER_WEIGHT;

  if (block->is_untracked && map->by == TL_BY_LIFETIME)
    return -1;
  if (map->measure == TL_MEASURE_ALLOCATED)
    return is_born ? size_bytes : -1;
  if (map->measure == TL_MEASURE_COUNT)
    return is_born ? size_bytes / (double) (block->size_bytes + TL_TEST_HEAP_HEADER_BYTES) : -1;
  if (block->is_untracked
      || !(is_born || (block->birth_ns < begin_ns && block->death_ns > begin_ns)))
    return -1;
  return size_bytes * (double) (MIN (block->death_ns, end_ns) - MAX (block->birth_ns, begin_ns))
         / (double) map->bins.column_ns;
}

static void
assert_same_cells (const TlTestHeap *heap, const TlTestChoice *choice, const TlHeatmap *map)
{
  guint n_columns = map->bins.n_columns;
  g_autofree TlHeatmapCell *cells = g_new0 (TlHeatmapCell, (gsize) n_columns * map->n_rows);

  for (guint i = 0; i < heap->n_blocks; i++)
    {
      TlHeatmapCell *row = &cells[(gsize) find_row (heap, choice, map, i) * n_columns];

      for (guint column = 0; column < n_columns; column++)
        {
          double value = weigh (&heap->blocks[i], map, column);

          if (value < 0 || !tl_filter_accepts_track (&choice->filter, heap->blocks[i].track))
            continue;

          row[column].unfiltered += value;
          row[column].value += value * choice->passes[i];
          row[column].count.n_blocks += choice->passes[i];
          row[column].count.weight += (double) (heap->blocks[i].weight * choice->passes[i]);
        }
    }

  for (guint i = 0; i < n_columns * map->n_rows; i++)
    {
      assert_close (map->cells[i].value, cells[i].value);
      assert_close (map->cells[i].unfiltered, cells[i].unfiltered);
      g_assert_cmpuint (map->cells[i].count.n_blocks, ==, cells[i].count.n_blocks);
      g_assert_cmpfloat (map->cells[i].count.weight, ==, cells[i].count.weight);
    }
}

/* The sites that a tooltip names are those of the cell's blocks and no others. */
static void
assert_same_sites (const TlTestHeap *heap, const TlTestChoice *choice, const TlHeatmap *map)
{
  for (guint i = 0; i < map->bins.n_columns * map->n_rows; i++)
    if (map->cells[i].count.n_blocks > 0 && g_rand_int_range (heap->random, 0, 20) == 0)
      {
        g_autoptr (GArray) ranks =
            tl_heatmap_rank_sites (map, heap->trace, &choice->filter, i % map->bins.n_columns,
                                   i / map->bins.n_columns, NULL);
        double sum = 0;

        for (guint rank = 0; rank < ranks->len; rank++)
          sum += g_array_index (ranks, TlRank, rank).value;
        assert_close (sum, map->cells[i].value);
      }
}

static void
test_cells (void)
{
  for (guint32 seed = 0; seed < 4; seed++)
    {
      g_auto (TlTestHeap) heap = tl_test_heap_make (seed, N_STEPS);

      for (guint round = 0; round < 18; round++)
        {
          g_auto (TlTestChoice) choice = tl_test_choice_random (&heap);
          TlHeatmapRequest request = { .n_columns = 23,
                                       .most_rows = 4U << g_rand_int_range (heap.random, 0, 6),
                                       .by = round / 2 % 3,
                                       .measure = round / 6 };
          g_autofree TlHeatmap *map = NULL;

          pick_times (&heap, round, &request.begin_ns, &request.end_ns);
          map = tl_heatmap_new (heap.trace, &choice.filter, &request, NULL);
          g_assert_cmpint (map->bins.begin_ns, <=, request.begin_ns);
          g_assert_cmpint (tl_bins_get_end (&map->bins), >, request.end_ns);
          assert_same_cells (&heap, &choice, map);
          assert_same_sites (&heap, &choice, map);
        }
    }
}

static double
get_tree_total (const TlTestHeap *heap, const TlFilter *filter)
{
  return tl_test_get_cost (heap->trace, filter, "allocated bytes", "").inclusive;
}

static TlHeatmap *
bin_all (const TlTestHeap *heap, const TlFilter *filter, guint round)
{
  TlHeatmapRequest request = { .n_columns = 40,
                               .most_rows = round % 2 == 0 ? 5 : 90,
                               .by = round % 3,
                               .measure = TL_MEASURE_ALLOCATED };

  pick_times (heap, 0, &request.begin_ns, &request.end_ns);
  return tl_heatmap_new (heap->trace, filter, &request, NULL);
}

static void
test_tree_total (void)
{
  g_auto (TlTestHeap) heap = tl_test_heap_make (2, N_STEPS);

  for (guint round = 0; round < 60; round++)
    {
      g_auto (TlTestChoice) choice = tl_test_choice_random (&heap);
      g_autofree TlHeatmap *map = bin_all (&heap, &choice.filter, round);
      double by_rows = 0, by_columns = 0;

      for (guint row = 0; row < map->n_rows; row++)
        by_rows += tl_heatmap_sum_row (map, row);
      for (guint column = 0; column < map->bins.n_columns; column++)
        by_columns += tl_heatmap_sum_column (map, column);

      g_assert_cmpfloat (by_rows, ==, get_tree_total (&heap, &choice.filter));
      g_assert_cmpfloat (by_columns, ==, by_rows);
    }
}

static void
test_rectangles (void)
{
  for (guint32 seed = 0; seed < 2; seed++)
    {
      g_auto (TlTestHeap) heap = tl_test_heap_make (seed, N_STEPS);

      for (guint round = 0; round < 60; round++)
        {
          g_autofree TlHeatmap *map = bin_all (&heap, &TL_FILTER_ALL, round);
          g_auto (TlFilter) filter = TL_FILTER_ALL;
          guint columns[2], rows[2];
          double sum = 0;

          for (guint i = 0; i < 2; i++)
            {
              columns[i] = g_rand_int (heap.random) % map->bins.n_columns;
              rows[i] = g_rand_int (heap.random) % map->n_rows;
            }

          tl_heatmap_select_columns (map, heap.trace, columns[0], columns[1], &filter);
          tl_heatmap_select_rows (map, heap.trace, rows[0], rows[1], &filter);
          for (guint row = MIN (rows[0], rows[1]); row <= MAX (rows[0], rows[1]); row++)
            for (guint i = MIN (columns[0], columns[1]); i <= MAX (columns[0], columns[1]); i++)
              sum += tl_heatmap_get_cell (map, i, row)->value;

          g_assert_cmpfloat (get_tree_total (&heap, &filter), ==, sum);
        }
    }
}

static guint
find_band (const TlTestHeap *heap,
           const TlTestChoice *choice,
           const TlTestChoice *named,
           const TlLiveChart *chart,
           guint i)
{
  for (guint band = 0; band < chart->n_bands; band++)
    if (chart->bands[band].named != NULL
            ? named[band].passes[i]
            : chart->bands[band].group == TL_NONE
                  || g_str_equal (chart->bands[band].label,
                                  tl_test_choice_get_label (choice, heap, i, chart->split)))
      return band;
  g_assert_not_reached ();
}

static void
assert_same_levels (const TlTestHeap *heap,
                    const TlTestChoice *choice,
                    const TlTestChoice *named,
                    const TlLiveChart *chart)
{
  g_autofree guint *bands = g_new (guint, heap->n_blocks);
  guint64 counts[TL_MOST_NAMED_FILTERS + 2] = { 0 };

  for (guint i = 0; i < heap->n_blocks; i++)
    {
      bands[i] = choice->passes[i] ? find_band (heap, choice, named, chart, i) : chart->n_bands;
      counts[bands[i]]++;
    }
  for (guint band = 0; band < chart->n_bands; band++)
    g_assert_cmpuint (chart->bands[band].count.n_blocks, ==, counts[band]);

  for (guint level = 0; level <= chart->bins.n_columns; level++)
    {
      gint64 time_ns = tl_bins_get_time (&chart->bins, level);
      double sums[TL_MOST_NAMED_FILTERS + 2] = { 0 }, shown = 0, all = 0;

      for (const TlTestHeapBlock *block = heap->blocks; block < heap->blocks + heap->n_blocks;
           block++)
        if (block->birth_ns < time_ns && block->death_ns >= time_ns && !block->is_untracked
            && tl_filter_accepts_track (&choice->filter, block->track))
          {
            sums[bands[block - heap->blocks]] +=
                (double) block->weight * TL_TEST_HEAP_BYTES_PER_WEIGHT;
            all += (double) block->weight * TL_TEST_HEAP_BYTES_PER_WEIGHT;
          }

      for (guint band = 0; band < chart->n_bands; band++)
        {
          sums[band] *= !chart->bands[band].is_off;
          g_assert_cmpfloat (chart->bands[band].levels[level], ==, sums[band]);
          shown += sums[band];
        }
      g_assert_cmpfloat (chart->selected[level], ==, shown);
      g_assert_cmpfloat (chart->unfiltered[level], ==, all);
      g_assert_cmpfloat (shown, <=, chart->peak.size_bytes);
    }
}

static void
test_curves (void)
{
  for (guint32 seed = 0; seed < 4; seed++)
    {
      g_auto (TlTestHeap) heap = tl_test_heap_make (seed, N_STEPS);

      for (guint round = 0; round < 16; round++)
        {
          g_auto (TlTestChoice) choice = tl_test_choice_random (&heap);
          TlLiveChartRequest request = { .n_columns = 50,
                                         .most_bands = round < 8 ? 3 : 9,
                                         .split = round / 2 % 4 };
          g_autoptr (TlLiveChart) chart = NULL;

          pick_times (&heap, round, &request.begin_ns, &request.end_ns);
          chart = tl_live_chart_new (heap.trace, &choice.filter, &request, NULL, NULL);
          g_assert_cmpuint (chart->n_bands, <=, request.most_bands);
          assert_same_levels (&heap, &choice, NULL, chart);

          for (guint band = 0; band < chart->n_bands; band++)
            {
              g_auto (TlFilter) filter = tl_filter_copy (&choice.filter);

              g_assert_true (tl_live_chart_select (chart, heap.trace, band, &filter));
              g_assert_cmpfloat (get_tree_total (&heap, &filter), ==,
                                 chart->bands[band].count.weight * TL_TEST_HEAP_BYTES_PER_WEIGHT);
            }
        }
    }
}

/* A block goes to the first filter that it passes, even if that one's band is switched off. */
static void
test_named_bands (void)
{
  g_auto (TlTestHeap) heap = tl_test_heap_make (1, N_STEPS);

  for (guint round = 0; round < 24; round++)
    {
      g_auto (TlTestChoice) choice = tl_test_choice_all (&heap);
      g_autoptr (GPtrArray) list =
          g_ptr_array_new_with_free_func ((GDestroyNotify) tl_named_filter_unref);
      TlLiveChartRequest request = { .n_columns = 50, .named = list, .off_bands = round % 8 };
      g_autoptr (TlLiveChart) chart = NULL;
      TlTestChoice named[3];

      for (guint i = 0; i < G_N_ELEMENTS (named); i++)
        {
          named[i] = tl_test_choice_all (&heap);
          tl_test_choice_add (&named[i], &heap, (round + 7 * i) % tl_test_heap_count_conditions (),
                              FALSE);
          g_ptr_array_add (list, tl_named_filter_new (i, "Band", 0, &named[i].filter));
        }

      if (round % 3 == 0)
        tl_test_choice_add (&choice, &heap, round, TRUE);
      pick_times (&heap, round, &request.begin_ns, &request.end_ns);
      chart = tl_live_chart_new (heap.trace, &choice.filter, &request, NULL, NULL);
      assert_same_levels (&heap, &choice, named, chart);

      for (guint i = 0; i < G_N_ELEMENTS (named); i++)
        {
          g_assert_cmpint (chart->bands[i].is_off, ==, request.off_bands >> i & 1);
          tl_test_choice_clear (&named[i]);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/bins/cells", test_cells);
  g_test_add_func ("/bins/tree-total", test_tree_total);
  g_test_add_func ("/bins/rectangles", test_rectangles);
  g_test_add_func ("/bins/curves", test_curves);
  g_test_add_func ("/bins/named-bands", test_named_bands);
  return g_test_run ();
}
