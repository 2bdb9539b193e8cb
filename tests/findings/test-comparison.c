#include "tl-comparison.h"
#include "tl-test-run.h"

static TlComparison *
compare (TlTrace *before, TlTrace *after, const char *metric, gboolean per_track, GError **error)
{
  return tl_comparison_new (
      &(TlComparisonRequest){
          { before, after }, { TL_FILTER_ALL, TL_FILTER_ALL }, metric, per_track },
      NULL, error);
}

static void
assert_tree (const TlComparison *comparison, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 path = TL_ROOT; (path = tl_comparison_get_next_path (comparison, path)) != TL_ROOT;)
    {
      const TlChange *change = &comparison->paths[path];

      g_string_append_printf (text, "%u %s %g %g; ", change->depth, change->function->name,
                              change->inclusive[TL_BEFORE] / 1e6,
                              change->inclusive[TL_AFTER] / 1e6);
    }

  g_assert_cmpstr (text->str, ==, expected);
}

/* `calls` is like "solve/relax 3;io 1", in milliseconds under main. */
static TlTrace *
play (guint n_ranks, const char *calls)
{
  TlTestRun run = tl_test_run_begin (n_ranks);
  g_auto (GStrv) items = g_strsplit (calls, ";", -1);

  for (guint rank = 0; rank < n_ranks; rank++)
    for (char **item = items; *item != NULL; item++)
      {
        const char *space = strrchr (*item, ' ');
        g_autofree char *path = g_strndup (*item, (gsize) (space - *item));
        g_auto (GStrv) names = g_strsplit (path, "/", -1);

        for (char **name = names; *name != NULL; name++)
          tl_test_run_enter (&run, rank, *name);
        run.clocks_ns[rank] += g_ascii_strtoll (space, NULL, 10) * TL_MS;
        for (char **name = names; *name != NULL; name++)
          tl_test_run_leave (&run, rank);
      }

  return tl_test_run_finish (&run);
}

static void
test_paths (void)
{
  g_autoptr (TlTrace) before = play (2, "a/relax 3;b/relax 4;old 1");
  g_autoptr (TlTrace) after = play (4, "b/relax 4;a/relax 9;fresh 2");
  g_autoptr (TlComparison) sums = compare (before, after, NULL, FALSE, NULL);
  g_autoptr (TlComparison) means = compare (before, after, NULL, TRUE, NULL);
  g_autoptr (TlComparison) calls = compare (before, after, "CALLS", FALSE, NULL);

  assert_tree (means,
               "1 main 8 15; 2 a 3 9; 3 relax 3 9; 2 fresh 0 2; 2 old 1 0; 2 b 4 4; 3 relax 4 4; ");
  g_assert_cmpuint (sums->n_functions, ==, 3);
  g_assert_cmpstr (sums->functions[0].function->name, ==, "relax");
  g_assert_cmpfloat (sums->functions[0].exclusive[TL_BEFORE], ==, 14e6);
  g_assert_cmpfloat (sums->functions[0].exclusive[TL_AFTER], ==, 52e6);
  g_assert_cmpfloat (calls->paths->inclusive[TL_AFTER], ==, 4 * 6);
}

/* Overloads stay apart, and a tool's decorations do not count. */
static void
test_names (void)
{
  g_autoptr (TlTrace) before = play (1, "MPI_Send() 1;int solve(int) 2;f(int) 3;f(char) 4");
  g_autoptr (TlTrace) after = play (1, "PMPI_SEND 11;solve_ 9;f(char) 7;f(int) 3");
  g_autoptr (TlComparison) comparison = compare (before, after, NULL, FALSE, NULL);

  assert_tree (
      comparison,
      "1 main 10 30; 2 MPI_Send() 1 11; 2 int solve(int) 2 9; 2 f(char) 4 7; 2 f(int) 3 3; ");
}

static void
test_spans_against_profile (void)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  g_autoptr (TlTrace) before = play (1, "relax 3");
  g_autoptr (TlTrace) after = NULL;
  g_autoptr (TlComparison) comparison = NULL;
  guint32 context = TL_ROOT;

  for (const char *const *name =
           (const char *const[]){ "runtime:start", "lib:libc", "main", "relax", NULL };
       *name != NULL; name++)
    context = tl_builder_add_context (builder, context,
                                      tl_test_add_frame (builder, *name, TL_EDGE_CALLED));
  tl_values_append (
      tl_builder_add_values (
          builder, TL_NONE,
          &(TlMetric){ .name = "CPUTIME", .unit = TL_UNIT_SECONDS, .source = TL_METRIC_STORED }),
      context, 0.005, 0);
  after = tl_builder_finish (builder, NULL);
  comparison = compare (before, after, NULL, FALSE, NULL);

  g_assert_cmpint (comparison->unit, ==, TL_UNIT_NANOSECONDS);
  assert_tree (comparison, "1 main 3 5; 2 relax 3 5; ");
}

static void
test_samples (void)
{
  static const char *const paths[] = { "data/samples/halo", "data/samples/heat",
                                       "data/samples/tasks", "data/samples/leak.ctf" };
  g_autoptr (TlTrace) spans = play (1, "relax 3");

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (paths[i]));
      g_autoptr (TlComparison) same = compare (trace, trace, NULL, FALSE, NULL);
      g_autoptr (GError) error = NULL;
      g_autoptr (TlComparison) other = compare (trace, spans, NULL, FALSE, &error);
      double sum = 0;

      for (guint32 path = 0; path < same->n_paths; path++)
        g_assert_cmpfloat (tl_change_get_difference (&same->paths[path]), ==, 0);
      for (guint32 j = 0; j < same->n_functions; j++)
        sum += same->functions[j].exclusive[TL_AFTER];
      g_assert_cmpfloat_with_epsilon (sum, same->paths->inclusive[TL_AFTER], sum * 1e-9);
      g_assert_cmpint (other == NULL && error != NULL, ==, g_str_has_suffix (paths[i], ".ctf"));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/comparison/paths", test_paths);
  g_test_add_func ("/comparison/names", test_names);
  g_test_add_func ("/comparison/spans-against-profile", test_spans_against_profile);
  g_test_add_func ("/comparison/samples", test_samples);
  return g_test_run ();
}
