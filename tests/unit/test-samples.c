/* Samples in the timeline and under a range. */

#include "tl-builder.h"
#include "tl-raster.h"
#include "tl-samples.h"
#include "tl-test-hpc.h"
#include "tl-waiting.h"

/* main > loop > solve > memcpy, and main > MPI_Wait > poll; solve is also called from line 9. */
enum
{
  IDLE,
  MAIN,
  LOOP,
  SOLVE,
  MEMCPY,
  WAIT,
  POLL,
  OTHER_SOLVE,
  N_CONTEXTS
};

static TlTrace *
make_trace (const TlPoint *points, guint n_points)
{
  static const struct
  {
    guint32 parent;
    const char *name;
    TlRole role;
    TlEdge edge;
  } contexts[N_CONTEXTS] = {
    [MAIN] = { TL_ROOT, "main" },
    [LOOP] = { MAIN, "main", .edge = TL_EDGE_LOOP },
    [SOLVE] = { LOOP, "solve" },
    [MEMCPY] = { SOLVE, "memcpy", TL_ROLE_LIBRARY },
    [WAIT] = { MAIN, "MPI_Wait", TL_ROLE_RECEIVE },
    [POLL] = { WAIT, "poll" },
    [OTHER_SOLVE] = { MAIN, "solve" },
  };
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  TlSymbols *symbols = tl_builder_get_symbols (builder);
  TlSeriesWriter *samples = tl_builder_add_series (
      builder, TL_SERIES_SAMPLES, tl_builder_add_track (builder, TL_NONE, TL_TRACK_THREAD, 0, "T"),
      0, NULL);

  for (guint32 i = MAIN; i < N_CONTEXTS; i++)
    {
      TlFrame frame = { .function = tl_symbols_add_function (
                            symbols,
                            &(TlFunction){ .name = contexts[i].name, .role = contexts[i].role }),
                        .edge = contexts[i].edge,
                        .site.line = i };

      g_assert_cmpuint (tl_builder_add_context (builder, contexts[i].parent,
                                                tl_symbols_add_frame (symbols, &frame)),
                        ==, i);
    }

  for (guint i = 0; i < n_points; i++)
    tl_series_writer_append (samples, points[i].time_ns, points[i].value, points[i].context);
  return tl_builder_finish (builder, NULL);
}

static const TlPoint few[] = { { 0, 10, SOLVE }, { 10, 10, MEMCPY }, { 20, 10, OTHER_SOLVE },
                               { 30, 0, IDLE },  { 1000, 2, POLL },  { 1002, 0, IDLE },
                               { 2000, 0, MAIN } };

static const TlSeries *
get_samples (TlTrace *trace)
{
  return tl_trace_find_series (trace, TL_SERIES_SAMPLES, 0, 0);
}

static void
test_depths (void)
{
  g_autoptr (TlTrace) trace = make_trace (few, G_N_ELEMENTS (few));
  g_autofree char *stack = tl_samples_describe_stack (trace, MEMCPY, SOLVE);
  g_autofree TlWaiting *waiting = tl_waiting_new (trace, &TL_FILTER_ALL, NULL);

  g_assert_cmpuint (tl_samples_get_frame (trace, MEMCPY, 1), ==, MAIN);
  g_assert_cmpuint (tl_samples_get_frame (trace, MEMCPY, 2), ==, SOLVE);
  g_assert_cmpuint (tl_samples_get_frame (trace, MEMCPY, 9), ==, MEMCPY);
  g_assert_cmpuint (tl_samples_get_frame (trace, MEMCPY, TL_DEPTH_AUTO), ==, SOLVE);
  g_assert_cmpuint (tl_samples_get_frame (trace, POLL, TL_DEPTH_AUTO), ==, WAIT);
  g_assert_cmpstr (stack, ==, "1  main\n2  solve  ◀\n3  memcpy");
  g_assert_cmpfloat (waiting->track_ns[0], ==, 2);
}

static void
test_bars (void)
{
  g_autoptr (TlTrace) trace = make_trace (few, G_N_ELEMENTS (few));
  TlFocus bar;

  g_assert_true (tl_samples_find_bar (trace, get_samples (trace), 3, 15, &bar));
  g_assert_true (bar.context == MEMCPY && bar.begin_ns == 10 && bar.end_ns == 20);
  g_assert_true (tl_samples_find_bar (trace, get_samples (trace), 2, 15, &bar));
  g_assert_true (bar.context == SOLVE && bar.innermost == MEMCPY && bar.begin_ns == 0
                 && bar.end_ns == 30);

  g_assert_false (tl_samples_step (trace, get_samples (trace), 2, FALSE, &bar));
  g_assert_true (tl_samples_step (trace, get_samples (trace), 2, TRUE, &bar));
  g_assert_true (bar.context == WAIT && bar.begin_ns == 1000);
  g_assert_false (tl_samples_step (trace, get_samples (trace), 2, TRUE, &bar));
  g_assert_false (tl_samples_find_bar (trace, get_samples (trace), 2, 500, &bar));
}

static void
test_short_sample_shows (void)
{
  g_autoptr (TlTrace) trace = make_trace (few, G_N_ELEMENTS (few));
  TlCell cells[20];
  guint n_shown = 0;

  tl_raster_samples (get_samples (trace), &(TlAxis){ 0, 0, 2000, 20 }, cells, 20);
  for (guint i = 0; i < 20; i++)
    n_shown += cells[i].context != TL_NONE;
  g_assert_cmpuint (n_shown, ==, 2);
  g_assert_cmpuint (cells[10].context, ==, POLL);
}

static void
test_random (void)
{
  for (guint32 seed = 0; seed < 20; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      guint n_points = (guint) g_rand_int_range (random, 2, 5000);
      g_autofree TlPoint *points = g_new0 (TlPoint, n_points + 1);
      g_autoptr (TlTrace) trace = NULL;
      TlFilter range = TL_FILTER_ALL;
      TlCell cells[100];
      double solving = 0;

      for (guint i = 0; i < n_points; i++)
        {
          points[i] = (TlPoint){ points[i].time_ns, g_rand_int_range (random, 1, 400),
                                 (guint32) g_rand_int_range (random, SOLVE, N_CONTEXTS) };
          points[i + 1].time_ns = points[i].time_ns + points[i].value;
        }

      trace = make_trace (points, n_points);
      range.begin_ns = g_rand_int_range (random, 0, (gint32) points[n_points].time_ns / 2);
      range.end_ns = range.begin_ns
                     + 200
                           * (gint64) g_rand_int_range (
                               random, 1, (gint32) points[n_points].time_ns / 400 + 2);
      tl_raster_samples (get_samples (trace), &(TlAxis){ 0, range.begin_ns, range.end_ns, 100 },
                         cells, 100);

      for (guint i = 0; i < n_points; i++)
        {
          gint64 begin_ns = points[i].time_ns, end_ns = points[i + 1].time_ns;

          if (points[i].context == SOLVE || points[i].context == OTHER_SOLVE)
            solving +=
                (double) MAX (0, MIN (end_ns, range.end_ns) - MAX (begin_ns, range.begin_ns));
          for (gint64 column = 0; column < 100; column++)
            {
              gint64 middle_ns =
                  range.begin_ns + (range.end_ns - range.begin_ns) * (2 * column + 1) / 200;

              if (middle_ns > begin_ns && middle_ns < end_ns - 1)
                g_assert_cmpuint (cells[column].context, ==, points[i].context);
            }
        }

      g_assert_cmpfloat (tl_test_get_value (trace, &range, "sampled time", "solve"), ==, solving);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/samples/depths", test_depths);
  g_test_add_func ("/samples/bars", test_bars);
  g_test_add_func ("/samples/short-sample-shows", test_short_sample_shows);
  g_test_add_func ("/samples/random", test_random);
  return g_test_run ();
}
