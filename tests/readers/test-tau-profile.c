/* The totals for real profiles are those of TAU's pprof. */

#include "tl-test.h"

#define MAIN ".TAU application/taupreload_main/main"

static TlTrace *
load_rows (guint n_rows, const char *rows)
{
  g_autofree char *text = g_strdup_printf (
      "%u templated_functions\n# Name Calls Subrs Excl Incl ProfileCalls\n%s0 aggregates\n", n_rows,
      rows);

  return tl_test_load (tl_test_write_text ("profile.0.0.0", text));
}

static void
assert_cost (TlTrace *trace,
             const char *metric,
             const char *path,
             double inclusive,
             double exclusive)
{
  TlCost cost = tl_test_get_cost (trace, NULL, metric, path);

  g_assert_cmpfloat_with_epsilon (cost.inclusive, inclusive, 1e-6);
  g_assert_cmpfloat_with_epsilon (cost.exclusive, exclusive, 1e-6);
}

static void
test_full_paths (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source ("tests/data/tau-profile-callpath"));
  g_auto (TlFilter) rank = TL_FILTER_ALL;
  g_autoptr (TlSummary) summary = NULL;

  g_assert_cmpuint (tl_test_count_warnings (trace, ""), ==, 0);
  g_assert_false (tl_trace_has_times (trace));
  assert_cost (trace, "TIME", "", 6209830, 0);
  assert_cost (trace, "TIME", MAIN "/MPI_Init()", 1984631, 1984631);
  g_assert_cmpstr (tl_test_get_property (trace, "CPU Cores"), ==, "2");

  g_assert_true (tl_filter_match_tracks (&rank, trace, "rank 0"));
  summary = tl_test_summarize (trace, &rank);
  g_assert_cmpfloat (tl_test_get_cost (trace, &rank, "TIME", MAIN).inclusive, ==, 1413353);
  g_assert_cmpfloat (
      tl_test_get_cost (trace, &rank, "calls", MAIN "/exchange/MPI_Isend()").exclusive, ==, 20);
  tl_test_assert_counter (summary, "Balance (signed)", 10, -11, 13.75);
}

static void
test_two_metrics (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (
      tl_test_source ("tests/data/tau-profile-two-metrics/MULTI__CPU_TIME/profile.1.0.2"));
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  g_assert_cmpuint (summary->n_locations, ==, 10);
  g_assert_cmpuint (summary->metrics->len, ==, 2);
  g_assert_cmpstr (tl_trace_get_metric (trace, 0)->name, ==, "TIME");
  assert_cost (trace, "TIME", "", 3598340, 0);
  assert_cost (trace, "CPU_TIME", "", 950801, 0);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "calls", MAIN).exclusive, ==, 2);
}

static void
test_samples (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source ("tests/data/tau-profile-sampled"));
  g_auto (TlFilter) rank = TL_FILTER_ALL;

  assert_cost (trace, "TIME", "", 11669728, 0);
  g_assert_true (tl_filter_match_tracks (&rank, trace, "Rank 0"));
  g_assert_cmpfloat (tl_test_get_cost (trace, &rank, "TIME (sampled)", "batch").inclusive, ==,
                     62620);
  g_assert_cmpfloat (
      tl_test_get_cost (trace, &rank, "TIME (sampled)", "batch/[SAMPLE] merge").exclusive, ==,
      31378);
}

static void
test_flat (void)
{
  g_autoptr (TlTrace) trace =
      load_rows (4, "\"main  \" 1 3 1.5E+1 100 0 GROUP=\"TAU_DEFAULT\" \r\n"
                    "\"operator<=> \"x\"\" 1 0 5 5 0 GROUP=\"A\"\n"
                    "\"f \" 2 0 80 80 0 GROUP=\"TAU_USER\"\n"
                    "\"f  [ <n> = <1> ]\" 1 0 30 30 0 GROUP=\"TAU_PARAM | TAU_USER\"\n");

  assert_cost (trace, "TIME", "", 100, 0);
  assert_cost (trace, "TIME", "main", 100, 15);
  assert_cost (trace, "TIME", "operator<=> \"x\"", 5, 5);
  assert_cost (trace, "TIME", "f", 80, 80);
  assert_cost (trace, "TIME (by parameter)", "f/f  [ <n> = <1> ]", 30, 30);
}

/* `shared` is called from two places, so what `leaf` costs is split between them, 3 to 1. */
static void
test_caller_pairs (void)
{
  g_autoptr (TlTrace) trace =
      load_rows (10, "\"main\" 1 2 10 100 0 GROUP=\"A\"\n"
                     "\"a\" 1 1 10 30 0 GROUP=\"A\"\n"
                     "\"shared\" 2 2 40 80 0 GROUP=\"A\"\n"
                     "\"leaf\" 5 3 40 40 0 GROUP=\"A\"\n"
                     "\"main => a\" 1 1 10 30 0 GROUP=\"TAU_CALLPATH|A\"\n"
                     "\"main => shared\" 1 1 30 60 0 GROUP=\"TAU_CALLPATH|A\"\n"
                     "\"a => shared\" 1 1 10 20 0 GROUP=\"TAU_CALLPATH|A\"\n"
                     "\"shared => leaf\" 2 3 24 40 0 GROUP=\"TAU_CALLPATH|A\"\n"
                     "\"leaf => leaf\" 3 1 16 16 0 GROUP=\"TAU_CALLPATH|A\"\n"
                     "\"lost => orphan\" 1 0 7 7 0 GROUP=\"TAU_CALLPATH|A\"\n");
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);
  const GArray *functions = g_array_index (summary->metrics, TlMetricSummary, 0).functions;

  assert_cost (trace, "TIME", "main", 100, 10);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "TIME", "main/shared/leaf").exclusive, ==, 18);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "TIME", "main/a/shared/leaf").exclusive, ==, 6);
  assert_cost (trace, "TIME", "main/a", 30, 10);
  g_assert_cmpfloat_with_epsilon (g_array_index (functions, TlFunctionValue, 0).value, 40, 1e-9);
  g_assert_cmpfloat_with_epsilon (g_array_index (functions, TlFunctionValue, 1).value, 40, 1e-9);
  g_assert_cmpuint (tl_test_count_warnings (trace, "TAU_CALLPATH_DEPTH"), ==, 1);
}

static void
test_damage (void)
{
  g_autoptr (TlTrace) bad = load_rows (3, "\"f\" 1 0 5 5 0 GROUP=\"A\"\n\"g\" 1 0 nan 5 0 "
                                          "GROUP=\"A\"\n\"h\" 1 0 2,5 5 0 GROUP=\"A\"\n");
  g_autoptr (TlTrace) cut = tl_test_load (tl_test_write_text (
      "profile.0.0.0",
      "2 templated_functions\n\"f\" 1 0 5 5 0 GROUP=\"A\"\n\"g\" 1 0 7 7 0 GROUP=\"TAU_PA"));

  assert_cost (bad, "TIME", "", 5, 0);
  g_assert_cmpuint (tl_test_count_warnings (bad, "was skipped"), ==, 2);
  assert_cost (cut, "TIME", "", 5, 0);
  g_assert_false (tl_trace_is_complete (cut));
  tl_test_assert_refused (tl_test_write_text ("profile.0.0.0", "Something else\n"),
                          TL_ERROR_DAMAGED, "profile.0.0.0: The file does not start like");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tau-profile/full-paths", test_full_paths);
  g_test_add_func ("/tau-profile/two-metrics", test_two_metrics);
  g_test_add_func ("/tau-profile/samples", test_samples);
  g_test_add_func ("/tau-profile/flat", test_flat);
  g_test_add_func ("/tau-profile/caller-pairs", test_caller_pairs);
  g_test_add_func ("/tau-profile/damage", test_damage);
  return g_test_run ();
}
