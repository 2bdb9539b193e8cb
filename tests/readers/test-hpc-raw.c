/* Raw HPCToolkit measurements: profiles in every dialect, and their traces. */

#include "tl-test-hpc.h"

#define STEM "app-x-000000-000-7f0101-42-0"
#define MICROSECONDS G_GUINT64_CONSTANT (1500000000000000)
#define N_ADDRESSES 6
#define N_NODES 40

static const TlTestMetric cycles[] = { { "cycles", 1, .show = 1 }, { NULL } };
static const char *const modules[] = { "/none/app", "/none/libhpcrun.so", "/none/libmonitor.so",
                                       NULL };

/* 0x10 calls 0x20 and 0x30; node 9 is idleness. */
static const TlTestNode small_tree[] = {
  { 2, 1, 3, 0x99 },        { 4, 2, 1, 0x10, { 1 } }, { 5, 4, 1, 0x20, { 2 } },
  { 7, 4, 1, 0x30, { 4 } }, { 9, 1, 2, 0x77 },        { 0 },
};

static void
write_profile (const char *name,
               const TlTestDialect *dialect,
               const TlTestMetric *metrics,
               const TlTestNode *nodes)
{
  tl_test_write_array (name,
                       tl_test_make_hpcrun (dialect, &(TlTestEpoch){ metrics, modules, nodes }, 1));
}

/* Adds each node's values to `expected`, by the path of labels that leads to it. */
static void
make_random_tree (GRand *random,
                  guint32 first_id,
                  const char *const *paths,
                  TlTestNode *nodes,
                  GHashTable *expected)
{
  char *labels[N_NODES];

  for (gint32 i = 0; i < N_NODES; i++)
    {
      gint32 parent = g_rand_int_range (random, -1, i);
      guint16 module = (guint16) g_rand_int_range (random, 1, 3);
      double *sums;

      nodes[i] = (TlTestNode){ .id = first_id + (guint32) (N_NODES - i) * 3,
                               .parent = parent < 0 ? 1 : nodes[parent].id,
                               .module = module,
                               .address = (guint64) g_rand_int_range (random, 1, N_ADDRESSES) << 36,
                               .type = g_rand_int (random) & 1,
                               .values = { g_rand_int_range (random, 0, 3)
                                               * g_rand_int_range (random, 1, 1000),
                                           g_rand_int_range (random, 0, 9) / 8.0 } };
      labels[i] = g_strdup_printf ("%s%s%s+0x%" G_GINT64_MODIFIER "x",
                                   parent < 0 ? "" : labels[parent], parent < 0 ? "" : "/",
                                   strrchr (paths[module - 1], '/') + 1, nodes[i].address);
      if (!g_hash_table_contains (expected, labels[i]))
        g_hash_table_insert (expected, g_strdup (labels[i]), g_new0 (double, 2));

      sums = g_hash_table_lookup (expected, labels[i]);
      sums[0] += nodes[i].values[0] * 1000;
      sums[1] += nodes[i].values[1];
    }

  nodes[N_NODES] = (TlTestNode){ 0 };
  for (guint i = 0; i < N_NODES; i++)
    g_free (labels[i]);
}

/* Threads and epochs number their modules differently, and still make one tree. */
static void
test_random (gconstpointer data)
{
  static const TlTestMetric metrics[] = { { "events", 1000, .show = 1 },
                                          { "TIME (sec)", 1, TRUE, .show = 1 },
                                          { NULL } };
  static const char *const orders[2][3] = { { "/none/a.so", "/none/b", NULL },
                                            { "/none/b", "/none/a.so", NULL } };
  const TlTestDialect *dialect = data;

  for (guint32 seed = 0; seed < 6; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GHashTable) expected =
          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
      guint n_epochs = dialect->version[1] == '4' ? 1 : 1 + seed % 3;
      g_autoptr (TlTrace) trace = NULL;
      GHashTableIter iter;
      gpointer path, sums;

      for (guint thread = 0; thread < 2; thread++)
        {
          g_autofree char *name = g_strdup_printf ("app-000000-%03u-7f0101-42-0.hpcrun", thread);
          TlTestNode nodes[3][N_NODES + 1];
          TlTestEpoch epochs[3];

          for (guint i = 0; i < n_epochs; i++)
            {
              epochs[i] = (TlTestEpoch){ metrics, orders[(thread + i) % 2], nodes[i] };
              make_random_tree (random, 1000 * i, epochs[i].modules, nodes[i], expected);
            }
          tl_test_write_array (name, tl_test_make_hpcrun (dialect, epochs, n_epochs));
        }

      trace = tl_test_load (tl_test_path (""));
      g_assert_true (tl_trace_is_complete (trace));
      g_assert_cmpuint (tl_trace_get_n_contexts (trace), ==, g_hash_table_size (expected) + 1);
      for (g_hash_table_iter_init (&iter, expected); g_hash_table_iter_next (&iter, &path, &sums);)
        for (guint i = 0; i < 2; i++)
          g_assert_cmpfloat (tl_test_get_cost (trace, NULL, metrics[i].name, path).exclusive, ==,
                             ((double *) sums)[i]);
    }
}

static void
test_roots (void)
{
  const TlTestNode old[] = {
    { 2, 1, 0, 1 }, { 4, 2, 0, 0x7f00, { 3 } }, { 6, 1, 3, 0x99 }, { 8, 6, 1, 0x10, { 5 } }, { 0 }
  };
  const TlTestNode sparse[] = { { 2, 1, 0, G_GUINT64_CONSTANT (0x7C20546872656164) },
                                { 4, 2, 0, G_GUINT64_CONSTANT (0x4750554370483244), { 2 } },
                                { 6, 2, 0, G_GUINT64_CONSTANT (0x4F4D544E65776572), { 1 } },
                                { 0 } };
  g_autoptr (TlTrace) trace = NULL;

  write_profile (STEM ".hpcrun", &tl_test_version_2, cycles, old);
  write_profile ("app-000000-001-7f0101-42-0.hpcrun", &tl_test_version_4, cycles, sparse);
  trace = tl_test_load (tl_test_path (""));
  tl_test_assert_rows (
      trace, NULL, "cycles",
      "<program root> 5/0\n.app+0x10 5/5\n<partial call paths> 3/0\n.<no module>+0x7f00 "
      "3/3\n<thread root> 3/0\n.<gpu copyin> 2/2\n.<OMTNewer> 1/1\n");
  g_assert_cmpuint (tl_test_count_warnings (trace, "shown by address: app."), ==, 1);
  g_assert_nonnull (tl_trace_get_advice (trace, TL_TOPIC_SYMBOLS));
}

static void
test_types (void)
{
  const TlTestNode nodes[] = { { 2, 1, 1, 0x10, { 8 }, 2 },
                               { 4, 1, 1, 0x20, { 4 }, 4 | 1 },
                               { 6, 1, 1, 0x30, { 2 }, 8 },
                               { 8, 1, 1, 0x30, { 1 }, 1 },
                               { 0 } };
  g_autoptr (TlTrace) narrow = NULL;
  g_autoptr (TlTrace) wide = NULL;

  write_profile (STEM ".hpcrun", &tl_test_data_centric, cycles, nodes);
  narrow = tl_test_load (tl_test_path (""));
  tl_test_assert_rows (narrow, NULL, "cycles",
                       "app+0x10 (allocation site) 8/8\napp+0x20 (static variable) 4/4\napp+0x30 "
                       "(memory access) 2/2\napp+0x30 1/1\n");

  write_profile (STEM ".hpcrun",
                 &(TlTestDialect){ .version = "02.10", .has_tail = TRUE, .type_bytes = 4 }, cycles,
                 nodes);
  wide = tl_test_load (tl_test_path (""));
  tl_test_assert_rows (wide, NULL, "cycles", "app+0x30 (unknown variable) 2/2\n");
}

static void
test_formulas (void)
{
  const TlTestMetric metrics[] = { { "Bytes Allocated", 1, .show = 0 },
                                   { "Bytes Freed", 1, .show = 1 },
                                   { "ratio", 1, .formula = "#0/#1", .show = 3 },
                                   { "broken", 1, .formula = "$0+$9", .show = 1 },
                                   { NULL } };
  const TlTestNode nodes[] = { { 2, 1, 1, 0x10, { 6, 0, 99 } },
                               { 4, 2, 1, 0x20, { 10, 4 } },
                               { 0 } };
  g_autoptr (TlTrace) trace = NULL;
  g_autoptr (TlDerived) derived = NULL;

  write_profile (STEM ".hpcrun", &tl_test_version_4, metrics, nodes);
  trace = tl_test_load (tl_test_path (""));
  tl_test_assert_rows (trace, NULL, "ratio", "app+0x10 4/nan\n.app+0x20 2.5/2.5\n");
  tl_test_assert_rows (trace, NULL, "Bytes Leaked", "app+0x10 12/6\n.app+0x20 6/6\n");
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "Bytes Leaked", NULL), ==, 12);
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "ratio", "app+0x20"), ==, 2.5);

  g_assert_cmpuint (tl_trace_get_main_metric (trace), ==, 1);
  g_assert_true (tl_trace_get_metric (trace, 2)->flags & TL_METRIC_SELF_ONLY);
  derived = tl_derived_new (trace);
  g_assert_cmpstr (tl_derived_get_problems (derived)[0], ==,
                   "The formula of “broken” cannot be worked out: There is no metric “$9”");
}

/* The samples come out of order, and the frames of the LCA flag lie above the time. */
static void
test_traces (void)
{
  const struct
  {
    const char *version;
    int flags;
    guint64 origin;
    guint64 unit;
  } cases[] = {
    { "02.00", -1, MICROSECONDS, 1 },
    { "02.00", 0, MICROSECONDS, 1 },
    { "02.00", 1, MICROSECONDS, 1 },
    { "02.00", 2, MICROSECONDS | G_GUINT64_CONSTANT (1023) << 54, 1 },
    { "02.00", 3, MICROSECONDS | G_GUINT64_CONSTANT (3) << 54, 1 },
    { "03.00", 2, MICROSECONDS * 1000, 1000 },
    { "03.00", 4, MICROSECONDS * 1000, 1000 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      guint64 origin = cases[i].origin, unit = cases[i].unit;
      const TlTestSample samples[] = { { origin, 5 },
                                       { origin + 30 * unit, 9 },
                                       { origin + 10 * unit, 7 },
                                       { origin + 60 * unit, 5 },
                                       { origin + 65 * unit, 333 },
                                       { origin + 66 * unit, 7 } };
      g_autoptr (TlTrace) trace = NULL;
      g_autoptr (TlSummary) summary = NULL;

      write_profile (STEM ".hpcrun",
                     &(TlTestDialect){ .version = cases[i].version, .has_tail = TRUE }, cycles,
                     small_tree);
      trace = tl_test_load (
          tl_test_write_array (STEM ".hpctrace", tl_test_make_hpctrace (cases[i].flags, samples,
                                                                        G_N_ELEMENTS (samples))));
      summary = tl_test_summarize (trace, NULL);

      g_assert_cmpint (tl_trace_get_begin_ns (trace), ==, MICROSECONDS * 1000);
      g_assert_cmpuint (summary->n_samples, ==, 6);
      tl_test_assert_rows (trace, NULL, "sampled time",
                           "<program root> 35000/0\n.app+0x10 35000/0\n..app+0x30 "
                           "20000/20000\n..app+0x20 15000/15000\n<unknown call path> 1000/1000\n");
      g_assert_cmpuint (tl_test_count_warnings (trace, "that the tree lacks"), ==, 1);
    }
}

static void
test_locations (void)
{
  static const char *const names[] = { "a-b-000002-000-7f0101-50-0.hpcrun",
                                       "a-b-000000-500-7f0101-42-0.hpcrun",
                                       "a-b-000000-000-7f0101-43-0.hpcrun",
                                       "a-b-000000-000-7f0101-42-0.hpcrun" };
  static const char *const tracks[] = {
    "Rank 0", "Rank 0/Thread 0", "Rank 0/GPU stream 500", "Rank 0 (2)", "Rank 0 (2)/Thread 0",
    "Rank 2", "Rank 2/Thread 0"
  };
  g_autoptr (TlTrace) trace = NULL;
  g_autoptr (TlTrace) chosen = NULL;
  g_autoptr (TlFound) found = NULL;
  g_autoptr (TlInput) input = NULL;
  g_auto (TlFilter) filter = TL_FILTER_ALL;

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    write_profile (names[i], &tl_test_version_2, cycles, small_tree);
  trace = tl_test_load (tl_test_write_text ("a-b-000000-000-7f0101-42-0.log", "SUMMARY"));

  g_assert_cmpuint (tl_trace_get_n_tracks (trace), ==, G_N_ELEMENTS (tracks));
  for (guint32 i = 0; i < G_N_ELEMENTS (tracks); i++)
    {
      g_autofree char *path = tl_trace_dup_track_path (trace, i);

      g_assert_cmpstr (path, ==, tracks[i]);
    }

  g_assert_cmpuint (tl_test_count_warnings (trace, "no data for these ranks: 1"), ==, 1);
  g_assert_true (tl_filter_match_tracks (&filter, trace, "Rank 0"));
  g_assert_cmpfloat (tl_test_get_value (trace, &filter, "cycles", NULL), ==, 14);

  found = tl_locate (
      (const char *const[]){ tl_test_path (names[0]), tl_test_path (names[1]), NULL }, NULL);
  g_assert_cmpuint (found->inputs->len, ==, 1);
  input = tl_input_new_for_nodes (found->inputs->pdata[0], "2", NULL);
  chosen = tl_trace_load (input, NULL, NULL, NULL);
  g_assert_cmpfloat (tl_test_get_value (chosen, NULL, "cycles", NULL), ==, 7);
}

static void
test_killed (void)
{
  const TlTestSample samples[] = { { MICROSECONDS, 5 }, { MICROSECONDS + 10, 7 } };
  g_autoptr (GByteArray) sparse =
      tl_test_make_hpcrun (&tl_test_version_4, &(TlTestEpoch){ cycles, modules, small_tree }, 1);
  g_autoptr (GByteArray) dense =
      tl_test_make_hpcrun (&tl_test_data_centric, &(TlTestEpoch){ cycles, modules, small_tree }, 1);

  tl_test_assert_refused (tl_test_write_text (STEM ".hpcrun", ""), TL_ERROR_INCOMPLETE,
                          "may have been killed");
  tl_test_assert_refused (tl_test_write_text (STEM ".hpcrun", "HPCRUN-profile____07.00b"),
                          TL_ERROR_UNSUPPORTED, "versions 2 to 4");
  tl_test_write_array (STEM ".hpctrace", tl_test_make_hpctrace (0, samples, 2));

  for (guint i = 0; i < 3; i++)
    {
      static const char *const rows[] = { "<unknown call path> 10000/10000",
                                          "..app+0x20 10000/10000", "..app+0x20 10000/10000" };
      g_autoptr (TlTrace) trace =
          tl_test_load (tl_test_write (STEM ".hpcrun", i == 1 ? dense->data : sparse->data,
                                       i == 0   ? 0
                                       : i == 1 ? dense->len - 30
                                                : 3000));

      g_assert_false (tl_trace_is_complete (trace));
      tl_test_assert_rows (trace, NULL, "sampled time", rows[i]);
    }
}

static void
test_gzip (void)
{
  g_autoptr (GByteArray) profile =
      tl_test_make_hpcrun (&tl_test_version_4, &(TlTestEpoch){ cycles, modules, small_tree }, 1);
  g_autoptr (GByteArray) samples = tl_test_make_hpctrace (
      0, (const TlTestSample[]){ { MICROSECONDS, 5 }, { MICROSECONDS + 1, 5 } }, 2);
  g_autoptr (TlTrace) trace = NULL;

  tl_test_write_gzip (STEM ".hpcrun.gz", profile->data, profile->len);
  trace = tl_test_load (tl_test_write_gzip (STEM ".hpctrace.gz", samples->data, samples->len));
  g_assert_true (tl_trace_is_complete (trace));
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "sampled time", "app+0x20"), ==, 1000);
}

static void
test_dump (void)
{
  g_autofree char *text = NULL;

  write_profile ("a.hpcrun", &tl_test_data_centric, cycles,
                 (const TlTestNode[]){ { 3, 1, 1, 0x10, { 8 }, 2 }, { 0 } });
  text = tl_test_dump (tl_test_write_array (
      "a.hpctrace", tl_test_make_hpctrace (
                        3, &(TlTestSample){ MICROSECONDS | G_GUINT64_CONSTANT (5) << 54, 3 }, 1)));
  g_assert_cmpstr (text, ==,
                   "file a.hpcrun\n"
                   "profile version=02.00 metric-tail=yes type-bytes=2\n"
                   "header program-name=\"app\"\n"
                   "epoch 0 flags=0x0\n"
                   "metric 0 name=\"cycles\" kind=1 value-format=1 period=1 show=1 show-percent=1 "
                   "formula=\"\" format=\"\" description=\"A description\"\n"
                   "module 1 flags=0x0 path=\"/none/app\"\n"
                   "module 2 flags=0x0 path=\"/none/libhpcrun.so\"\n"
                   "module 3 flags=0x0 path=\"/none/libmonitor.so\"\n"
                   "node 1 parent=0 module=0 address=0x0 type=0x0\n"
                   "node 3 parent=1 module=1 address=0x10 type=0x2\n"
                   "value node=3 metric=0 8\n"
                   "file a.hpctrace\n"
                   "trace version=01.01 flags=0x3\n"
                   "sample time=1500000000000000 node=3 lca=5 metric=2\n");
}

int
main (int argc, char **argv)
{
  static const TlTestDialect dialects[] = {
    { "02.00", FALSE, 0, TRUE, FALSE }, { "02.00", FALSE, 0, FALSE, FALSE },
    { "02.00", FALSE, 0, FALSE, TRUE }, { "02.00", TRUE, 0, FALSE, FALSE },
    { "02.00", TRUE, 2, FALSE, FALSE }, { "02.00", TRUE, 2, FALSE, TRUE },
    { "02.00", TRUE, 4, FALSE, FALSE }, { "02.10", TRUE, 4, FALSE, FALSE },
    { "03.00", TRUE, 0, FALSE, FALSE }, { "03.10", TRUE, 4, FALSE, FALSE },
    { "04.00", TRUE, 0, FALSE, FALSE },
  };

  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (dialects); i++)
    {
      g_autofree char *path = g_strdup_printf ("/hpc-raw/random/%u-%s", i, dialects[i].version);

      g_test_add_data_func (path, &dialects[i], test_random);
    }

  g_test_add_func ("/hpc-raw/roots", test_roots);
  g_test_add_func ("/hpc-raw/types", test_types);
  g_test_add_func ("/hpc-raw/formulas", test_formulas);
  g_test_add_func ("/hpc-raw/traces", test_traces);
  g_test_add_func ("/hpc-raw/locations", test_locations);
  g_test_add_func ("/hpc-raw/killed", test_killed);
  g_test_add_func ("/hpc-raw/gzip", test_gzip);
  g_test_add_func ("/hpc-raw/dump", test_dump);
  return g_test_run ();
}
