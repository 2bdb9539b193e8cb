/* How the cost of the views grows with a trace: bench-views [PATH...]
 *
 * With no path it compares generated traces of two sizes. Times are processor time. */

#include "tl-heatmap-painter.h"
#include "tl-test-random.h"
#include "tl-timeline-painter.h"

#include <time.h>

#define WIDTH 1600
#define HEIGHT 900
#define N_FRAMES 60

enum
{
  TIMELINE,
  BINS,
  HEATMAP,
  PATHS,
  WHOLE_TOTALS,
  RANGE_TOTALS,
  TOP_DOWN,
  BOTTOM_UP,
  EXPAND_ALL,
  N_STEPS
};

static const char *const titles[N_STEPS] = {
  "paint the timeline (95th percentile)",
  "bin the heatmap (95th percentile)",
  "paint the heatmap (95th percentile)",
  "merge contexts into call paths, once",
  "totals of the whole run",
  "totals of the middle third",
  "top-down rows",
  "bottom-up rows",
  "expand all, top-down",
};

static double
now_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  return TL_COMPARE (*(const double *) a, *(const double *) b);
}

/* Zooms in on a third of the way through, as holding W does. */
static double
time_frames (TlTrace *trace, guint step)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  g_autoptr (TlTimelineLayout) layout = tl_timeline_layout_new (trace);
  g_autoptr (TlLabels) labels = tl_labels_new (NULL);
  double duration_ns = (double) (tl_trace_get_end_ns (trace) - tl_trace_get_begin_ns (trace)),
         times[N_FRAMES];
  g_auto (TlCanvas) canvas;

  tl_canvas_init (&canvas, surface, WIDTH, HEIGHT, 1, tl_theme_get (FALSE), labels);
  for (int frame = 0; frame < N_FRAMES; frame++)
    {
      double length_ns = duration_ns / pow (1.2, frame), start_ms = now_ms ();
      gint64 begin_ns = tl_trace_get_begin_ns (trace) + (gint64) ((duration_ns - length_ns) / 3);
      TlAxis axis = tl_axis_make (trace, begin_ns, begin_ns + (gint64) length_ns, WIDTH);
      g_autofree TlHeatmap *heatmap =
          step != TIMELINE
              ? tl_heatmap_new_for_view (trace, &TL_FILTER_ALL, &axis, TL_BY_SIZE, HEIGHT, NULL)
              : NULL;

      if (step == HEATMAP)
        start_ms = now_ms ();
      if (step == HEATMAP)
        tl_heatmap_paint (&canvas, &(TlHeatmapScene){ trace, heatmap, axis, HEIGHT, &TL_FILTER_ALL,
                                                      TL_NONE, TL_NONE });
      else if (step == TIMELINE)
        tl_timeline_paint (&canvas, &(TlTimelineScene){ trace, layout, axis, HEIGHT, 0,
                                                        &TL_FILTER_ALL, NULL, TL_NONE, NULL });
      times[frame] = now_ms () - start_ms;
    }

  cairo_surface_destroy (surface);
  qsort (times, N_FRAMES, sizeof (double), compare_doubles);
  return times[N_FRAMES * 95 / 100 - 1];
}

static double
time_rows (TlTotals *totals, TlTreeDirection direction, guint depth)
{
  g_autoptr (TlOpenings) openings = tl_openings_new (depth, TRUE);
  double start_ms = now_ms ();
  g_autoptr (TlTreeRows) rows =
      tl_tree_rows_new (totals, &(TlTreeOrder){ direction, 0, FALSE, FALSE }, openings, NULL, NULL);

  g_assert_nonnull (rows);
  return now_ms () - start_ms;
}

static void
measure (TlTrace *trace, double *times)
{
  gint64 third_ns = (tl_trace_get_end_ns (trace) - tl_trace_get_begin_ns (trace)) / 3;
  TlFilter middle = { tl_trace_get_begin_ns (trace) + third_ns,
                      tl_trace_get_end_ns (trace) - third_ns,
                      0,
                      G_MAXINT64,
                      NULL,
                      0,
                      G_MAXINT64 };
  double start_ms = now_ms ();
  g_autoptr (TlCallPaths) paths = tl_call_paths_new (trace, NULL);
  g_autoptr (TlTotals) totals = NULL;

  times[PATHS] = now_ms () - start_ms;
  for (guint step = RANGE_TOTALS; step >= WHOLE_TOTALS; step--)
    {
      g_clear_pointer (&totals, tl_totals_unref);
      start_ms = now_ms ();
      totals = tl_totals_new (paths, step == RANGE_TOTALS ? &middle : &TL_FILTER_ALL, NULL, NULL);
      times[step] = now_ms () - start_ms;
    }

  times[TOP_DOWN] = time_rows (totals, TL_TOP_DOWN, 0);
  times[BOTTOM_UP] = time_rows (totals, TL_BOTTOM_UP, 0);
  times[EXPAND_ALL] = time_rows (totals, TL_TOP_DOWN, G_MAXUINT);
  for (guint step = TIMELINE; step <= HEATMAP; step++)
    times[step] = time_frames (trace, step);
}

/* Takes both traces. */
static void
compare (const char *title, TlTrace *small, TlTrace *large)
{
  double before[N_STEPS], after[N_STEPS];

  measure (small, before);
  measure (large, after);
  g_print ("%s\n", title);
  for (guint step = 0; step < N_STEPS; step++)
    g_print ("  %-45s %8.1f ms %8.1f ms %6.1f x\n", titles[step], before[step], after[step],
             after[step] / before[step]);

  g_object_unref (small);
  g_object_unref (large);
}

int
main (int argc, char **argv)
{
  if (argc == 1)
    {
      compare ("4 threads: 1 million, then 30 million entries and exits",
               tl_test_random_spans (1, 4, 250000, NULL),
               tl_test_random_spans (1, 4, 7500000, NULL));
      compare ("200,000, then 20 million allocations", tl_test_random_blocks (1, 400000, NULL),
               tl_test_random_blocks (1, 40000000, NULL));
    }

  for (int i = 1; i < argc; i++)
    {
      g_autoptr (TlTrace) trace = tl_test_load (argv[i]);
      double times[N_STEPS];

      measure (trace, times);
      g_print ("%s: %u contexts\n", argv[i], tl_trace_get_n_contexts (trace));
      for (guint step = 0; step < N_STEPS; step++)
        g_print ("  %-45s %8.1f ms\n", titles[step], times[step]);
    }

  return 0;
}
