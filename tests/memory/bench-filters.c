/* What a changed filter costs in the memory views: bench-filters [PATH...]
 *
 * With no path it uses a generated heap. Times are processor time, the least of three tries. The
 * window runs the steps on separate threads, so their sum is what a single core would take. */

#include "tl-block-list.h"
#include "tl-chart-painter.h"
#include "tl-flame.h"
#include "tl-heatmap-painter.h"
#include "tl-memo.h"
#include "tl-test-heap.h"

#include <time.h>

#define WIDTH 1600
#define HEIGHT 250
#define N_TRIES 3

enum
{
  COUNT,
  CHART,
  HEATMAP,
  TOTALS,
  ROWS,
  FLAME,
  LIST,
  N_STEPS
};

static const char *const titles[N_STEPS] = { "count", "chart", "heatmap", "totals",
                                             "rows",  "flame", "list" };

/* "own" stands for charging to own code. */
static const char *const filters[] = {
  "",
  "live-at-end",
  "live-at-peak",
  "not-promoted",
  "size=32..;lifetime=1us..",
  "space:minor",
  "function:map",
  "not-function~(Set|Map|List)[.]",
  "file:.ml => * => list.ml",
  "own",
  "own;not-live-at-end;hide:parse",
};

static double
now_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

/* The trace forgets its tables, so that each try is as slow as a filter that is new. */
static TlFilter
make_filter (TlTrace *trace, const char *text)
{
  g_auto (GStrv) parts = g_strsplit (text, ";", -1);
  TlFilter filter = TL_FILTER_ALL;

  tl_memo_forget (trace);
  for (char **part = parts; *part != NULL; part++)
    {
      g_autoptr (TlCondition) condition = tl_condition_parse (*part, NULL);

      if (condition != NULL)
        tl_filter_add_condition (&filter, condition);
      else
        filter.charges_own_code = TRUE;
    }

  return filter;
}

static void
lap (double *times, guint step, double *since_ms)
{
  double now = now_ms ();

  times[step] = times[step] > 0 ? MIN (times[step], now - *since_ms) : now - *since_ms;
  *since_ms = now;
}

static void
update_views (TlTrace *trace,
              TlCallPaths *paths,
              const TlFilter *filter,
              TlCanvas *canvas,
              double *times)
{
  TlAxis axis =
      tl_axis_make (trace, tl_trace_get_begin_ns (trace), tl_trace_get_end_ns (trace), WIDTH);
  TlLiveChartRequest request = tl_chart_fit (&axis, HEIGHT, &(TlChartLook){ 0 });
  g_autoptr (TlOpenings) openings = tl_openings_new (0, TRUE);
  g_autoptr (TlLiveChart) chart = NULL;
  g_autofree TlHeatmap *heatmap = NULL;
  g_autoptr (TlTotals) totals = NULL;
  g_autoptr (TlTreeRows) rows = NULL;
  g_autoptr (TlFlame) flame = NULL;
  g_autoptr (TlBlockList) list = NULL;
  double since_ms = now_ms ();

  tl_blocks_count (trace, filter, NULL);
  lap (times, COUNT, &since_ms);
  chart = tl_live_chart_new (trace, filter, &request, NULL, NULL);
  tl_chart_paint (canvas,
                  &(TlChartScene){ trace, chart, axis, HEIGHT, filter, TL_CHART_STACKED, TL_NONE });
  lap (times, CHART, &since_ms);
  heatmap = tl_heatmap_new_for_view (trace, filter, &axis, TL_BY_SIZE, HEIGHT, NULL);
  tl_heatmap_paint (canvas, &(TlHeatmapScene){ trace, heatmap, axis, HEIGHT, filter, TL_NONE });
  lap (times, HEATMAP, &since_ms);
  totals = tl_totals_new (paths, filter, NULL, NULL);
  lap (times, TOTALS, &since_ms);
  rows = tl_tree_rows_new (totals, &(TlTreeOrder){ TL_TOP_DOWN }, openings, NULL, NULL);
  lap (times, ROWS, &since_ms);
  flame = tl_flame_new (totals, 0, TL_NONE, NULL, NULL, NULL);
  lap (times, FLAME, &since_ms);
  list = tl_block_list_new (trace, filter, TL_LARGEST_FIRST, NULL, NULL);
  lap (times, LIST, &since_ms);
  g_assert_true (rows != NULL && flame != NULL && list != NULL);
}

static void
measure (const char *name, TlTrace *trace, double load_ms)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  g_autoptr (TlCallPaths) paths = tl_call_paths_new (trace, NULL);
  g_autoptr (TlLabels) labels = tl_labels_new (NULL);
  g_auto (TlCanvas) canvas;

  tl_canvas_init (&canvas, surface, WIDTH, HEIGHT, 1, tl_theme_get (FALSE), labels);
  g_print ("%s: %" G_GUINT64_FORMAT " blocks, %u contexts, made in %.0f ms\n%-32s", name,
           tl_trace_get_heap (trace)->n_blocks, tl_trace_get_n_contexts (trace), load_ms, "ms");
  for (guint step = 0; step < N_STEPS; step++)
    g_print ("%8s", titles[step]);
  g_print ("%8s%10s\n", "sum", "of making");

  for (guint i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      double times[N_STEPS] = { 0 }, sum_ms = 0;

      for (guint try = 0; try < N_TRIES; try++)
        {
          g_auto (TlFilter) filter = make_filter (trace, filters[i]);

          update_views (trace, paths, &filter, &canvas, times);
        }

      g_print ("%-32s", i > 0 ? filters[i] : "(all)");
      for (guint step = 0; step < N_STEPS; step++)
        {
          g_print ("%8.1f", times[step]);
          sum_ms += times[step];
        }
      g_print ("%8.1f%9.0f%%\n", sum_ms, 100 * sum_ms / load_ms);
    }

  cairo_surface_destroy (surface);
}

int
main (int argc, char **argv)
{
  if (argc == 1)
    {
      double start_ms = now_ms ();
      g_auto (TlTestHeap) heap = tl_test_heap_make (0, 1200000);

      measure ("A random heap", heap.trace, now_ms () - start_ms);
    }

  for (int i = 1; i < argc; i++)
    {
      double start_ms = now_ms ();
      g_autoptr (TlTrace) trace = tl_test_load (argv[i]);

      measure (argv[i], trace, now_ms () - start_ms);
    }

  return 0;
}
