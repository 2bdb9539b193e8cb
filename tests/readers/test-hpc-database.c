/* Current HPCToolkit databases, and how they agree with the measurements that they were made of. */

#include "tl-test-hpc.h"

#include <math.h>

#define DATABASE "tests/data/hpctoolkit-database"

static const char *
copy_database (const char *yaml)
{
  static const char *const names[] = { "meta.db", "profile.db", "trace.db" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *source = g_build_filename (DATABASE, names[i], NULL);
      g_autoptr (GBytes) bytes = tl_test_read (tl_test_source (source));

      tl_test_write (names[i], g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
    }

  return tl_test_write_text ("metrics/default.yaml", yaml);
}

/* Returns NULL, after skipping the test, where the reference corpus is not beside the project. */
static TlTrace *
load_case (const char *name)
{
  g_autofree char *path = g_build_filename ("../shared/corpus/hpctoolkit", name, NULL);

  if (g_file_test (tl_test_source (path), G_FILE_TEST_IS_DIR))
    return tl_test_load (tl_test_source (path));

  g_test_skip ("The reference corpus is not here");
  return NULL;
}

static void
assert_threads_add_up (TlTrace *trace, const char *metric, const char *function, double tolerance)
{
  double sum = 0, whole = tl_test_get_value (trace, NULL, metric, function);

  for (guint32 track = 0; track < tl_trace_get_n_tracks (trace); track++)
    if (tl_trace_get_track (trace, track)->kind == TL_TRACK_THREAD)
      {
        g_auto (TlFilter) filter = TL_FILTER_ALL;

        tl_filter_toggle_track (&filter, trace, track);
        sum += tl_test_get_value (trace, &filter, metric, function);
      }

  g_assert_cmpfloat (whole, >, 0);
  g_assert_cmpfloat_with_epsilon (sum, whole, tolerance * whole);
}

static void
test_values (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (DATABASE "/trace.db"));
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  g_assert_true (tl_trace_is_complete (trace));
  g_assert_cmpuint (summary->n_locations, ==, 3);
  g_assert_cmpuint (summary->n_samples, ==, 579);
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "Bytes Allocated", NULL), ==, 835465);
  assert_threads_add_up (trace, "CPUTIME (sec)", "relax", 1e-12);
  assert_threads_add_up (trace, "Bytes Freed", NULL, 1e-12);

#ifdef HAVE_YAML
  g_assert_cmpstr (tl_trace_get_metric (trace, 0)->name, ==, "CPUTIME (sec)");
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "Bytes Leaked", NULL), ==, 835465 - 425864);
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "Bytes Allocated:Max", NULL), ==, 300997);
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "Bytes Allocated:Mean", NULL), ==,
                     835465 / 3.0);

  /* With its false sum of squares this would be 0.478, for values from 0.325 to 0.405. */
  g_assert_true (isnan (tl_test_get_value (trace, NULL, "CPUTIME (sec):StdDev", NULL)));
  g_assert_cmpuint (tl_test_count_warnings (trace, "sums of squares"), ==, 1);
#endif
}

static void
test_yaml (void)
{
#ifdef HAVE_YAML
  g_autoptr (TlTrace) trace = tl_test_load (
      copy_database ("inputs:\n"
                     "  - &all {metric: Bytes Freed, scope: execution, formula: $$, combine: sum}\n"
                     "  - &own {metric: Bytes Freed, scope: function, formula: $$, combine: sum}\n"
                     "roots:\n"
                     "  - name: Group\n"
                     "    variants: {Sum: {render: hidden, formula: sum}}\n"
                     "    children:\n"
                     "      - name: Bytes Freed\n"
                     "        description: Given back\n"
                     "        variants: {Sum: {render: [number, percent], formula: {inclusive: "
                     "*all, exclusive: *own}}}\n"
                     "      - name: Own\n"
                     "        format: \"%6.2f %%\"\n"
                     "        visible by default: false\n"
                     "        variants: {\"\": {formula: {exclusive: {standard: 0, custom: {\"*\": "
                     "[100, {/: [*own, {max: [1, *all]}]}]}}}}}\n"
                     "      - name: Endless\n"
                     "        variants: {\"\": {formula: {inclusive: &self {+: [1, *self]}}}}\n"));
  const TlMetric *own = tl_trace_get_metric (trace, 1);

  g_assert_cmpstr (tl_trace_get_metric (trace, 0)->description, ==, "Given back");
  g_assert_cmpstr (own->formula, ==,
                   "(100 * (\"Bytes Freed\" / max(1, inclusive(\"Bytes Freed\"))))");
  g_assert_cmpint (own->unit, ==, TL_UNIT_PERCENT);
  g_assert_cmpint (own->flags, ==, TL_METRIC_SELF_ONLY | TL_METRIC_HIDDEN | TL_METRIC_NO_SHARE);
  g_assert_true (tl_trace_get_metric (trace, tl_test_find_metric (trace, "CPUTIME (sec)"))->flags
                 & TL_METRIC_HIDDEN);
  g_assert_cmpuint (tl_test_count_warnings (trace, "A formula that could not be read"), ==, 1);
#else
  g_test_skip ("This build lacks libyaml");
#endif
}

static void
test_damaged (void)
{
  g_autoptr (TlTrace) without_yaml = tl_test_load (copy_database ("roots: [{"));
  g_autoptr (TlTrace) without_values = tl_test_load (tl_test_write_text ("profile.db", ""));
  g_autoptr (TlSummary) summary = tl_test_summarize (without_values, NULL);

  g_assert_cmpuint (tl_test_count_warnings (without_yaml, "derived metrics are missing"), ==, 1);
  g_assert_cmpuint (tl_trace_get_metric (without_yaml, 0)->flags, ==, 0);

  g_assert_false (tl_trace_is_complete (without_values));
  g_assert_cmpuint (summary->n_samples, ==, 579);

  tl_test_assert_refused (tl_test_write ("meta.db", "HPCTOOLKITmeta\5\0", 16), TL_ERROR_UNSUPPORTED,
                          "has version 5");
  tl_test_assert_refused (tl_test_write ("meta.db", "HPCTOOLKITmeta\4\0", 16), TL_ERROR_DAMAGED,
                          "cut off");
}

static void
test_dump (void)
{
  g_autofree char *text = tl_test_dump (tl_test_source (DATABASE));

  g_assert_nonnull (strstr (text, "\ncontext 1 depth=0 relation=1 type=0 name=\"main thread\"\n"));
  g_assert_nonnull (strstr (text, "\nvalue context=0 metric=11 425864\n"));
  g_assert_nonnull (
      strstr (text, "\ntrace profile=1\nsample time=1798199810447598000 context=28\n"));
}

static const char *
get_heaviest (const TlSummary *summary)
{
  return g_array_index (g_array_index (summary->metrics, TlMetricSummary, 0).functions,
                        TlFunctionValue, 0)
      .function->name;
}

static void
test_raw_agrees (void)
{
  static const char loop[] = "loop at loops.c:1000 0.752927/0.059289\n";
  g_autoptr (TlTrace) raw = load_case ("raw-v4-loops/loops-cputime-t.m");
  g_autoptr (TlTrace) database = raw != NULL ? load_case ("db-loops/database") : NULL;
  g_autoptr (TlSummary) raw_summary = database != NULL ? tl_test_summarize (raw, NULL) : NULL;
  g_autoptr (TlSummary) summary = database != NULL ? tl_test_summarize (database, NULL) : NULL;

  if (database == NULL)
    return;

  g_assert_cmpfloat_with_epsilon (tl_test_get_value (raw, NULL, "CPUTIME (sec)", NULL),
                                  tl_test_get_value (database, NULL, "CPUTIME (sec)", NULL), 1e-9);
  g_assert_cmpstr (get_heaviest (raw_summary), ==, get_heaviest (summary));
  tl_test_assert_rows (raw, NULL, "CPUTIME (sec)", loop);
  tl_test_assert_rows (database, NULL, "CPUTIME (sec)", loop);
}

static void
test_gpu (void)
{
  static const char *const cases[] = { "raw-v4-cuda-pc/loops-cuda-nvidiapc-t.m",
                                       "db-cuda-pc/database" };

  for (guint i = 0; i < G_N_ELEMENTS (cases) && !g_test_failed (); i++)
    {
      g_autoptr (TlTrace) trace = load_case (cases[i]);

      if (trace == NULL)
        return;

      tl_test_assert_rows (trace, NULL, "GINS", ".kernmain() 2.69147e+09/4.79732e+08\n");
      tl_test_assert_rows (
          trace, NULL, "GINS",
          "::func2(double volatile*) (inlined at line 31) 2.21173e+09/2.21173e+09\n");
      g_assert_cmpfloat (tl_test_get_value (trace, NULL, "GKER:COUNT", "kernmain()"), ==, 100);
      g_assert_cmpfloat_with_epsilon (tl_test_get_value (trace, NULL, "sampled time", "kernmain()"),
                                      19386251, 1e4);
    }
}

static void
test_classic_threads (void)
{
  g_autoptr (TlTrace) merged = load_case ("classic-merged/database");
  g_autoptr (TlTrace) separate = merged != NULL ? load_case ("classic-2011-mpi/database") : NULL;

  if (separate == NULL)
    return;

  assert_threads_add_up (merged, "cycles", NULL, 1e-5);
  assert_threads_add_up (separate, "WALLCLOCK (us)", "__advection__advu", 1e-5);
  tl_test_assert_rows (separate, NULL, "WALLCLOCK (us)",
                       ".__state_mod__state (inlined) 1.45038e+06/1.45038e+06\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/hpc-database/values", test_values);
  g_test_add_func ("/hpc-database/yaml", test_yaml);
  g_test_add_func ("/hpc-database/damaged", test_damaged);
  g_test_add_func ("/hpc-database/dump", test_dump);
  g_test_add_func ("/hpc-database/raw-agrees", test_raw_agrees);
  g_test_add_func ("/hpc-database/gpu", test_gpu);
  g_test_add_func ("/hpc-database/classic-threads", test_classic_threads);
  return g_test_run ();
}
