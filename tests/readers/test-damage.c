/* Cut and corrupted files give an error that names them, or a trace that every view can show. */

#include "tl-heatmap-painter.h"
#include "tl-source.h"
#include "tl-test.h"
#include "tl-timeline-painter.h"

#define WIDTH 400
#define HEIGHT 300

typedef struct
{
  const char *source;
  const char *name;
  const char *companions[2]; /* copied as they are, under their own names */
  gboolean is_fragile;       /* nothing after the first fault can be read */
} Case;

#define DATABASE "tests/data/hpctoolkit-database/"
#define DIALECTS "tests/data/dialects/"
#define HEAT_TRACE "data/samples/heat/heat-000000-001-007f0101-21232-0.hpctrace"

#define TAU_DIALECT(folder)                                                                        \
  {                                                                                                \
    DIALECTS folder "/tautrace.0.0.0.trc", "tautrace.0.0.0.trc",                                   \
    {                                                                                              \
      DIALECTS folder "/events.0.edf"                                                              \
    }                                                                                              \
  }
#define HPC_DIALECT(folder, name)                                                                  \
  { DIALECTS folder name ".hpcrun", name ".hpcrun", { DIALECTS folder name ".hpctrace" } },        \
  {                                                                                                \
    DIALECTS folder name ".hpctrace", name ".hpctrace", { DIALECTS folder name ".hpcrun" }         \
  }

static const Case cases[] = {
  { "tests/data/tiny.ctf", "trace.ctf" },
  { "data/samples/halo/tautrace.0.0.0.trc",
    "tautrace.0.0.0.trc",
    { "data/samples/halo/events.0.edf" } },
  { "data/samples/heap/tautrace.0.0.0.trc",
    "tautrace.0.0.0.trc",
    { "data/samples/heap/events.0.edf" } },
  { "data/samples/heap/events.0.edf", "events.0.edf", { "data/samples/heap/tautrace.0.0.0.trc" } },
  { "tests/data/tau-profile-sampled/profile.0.0.0", "profile.0.0.0" },
  { "tests/data/tau-profile-two-metrics/MULTI__TIME/profile.0.0.0", "profile.0.0.0" },
  { "tests/data/pipeline.rlog", "trace.rlog" },
  { "tests/data/legion-mix-24.06/prof_0.gz", "prof_0.gz" },
  { "data/samples/tasks/prof_1.gz", "prof_1.gz" },
  { "tests/data/hpctoolkit-raw/dense.hpcrun", "dense.hpcrun" },
  { "tests/data/hpctoolkit-raw/sparse.hpcrun",
    "sparse.hpcrun",
    { "tests/data/hpctoolkit-raw/sparse.hpctrace" } },
  { "tests/data/hpctoolkit-raw/sparse.hpctrace",
    "sparse.hpctrace",
    { "tests/data/hpctoolkit-raw/sparse.hpcrun" } },
  { "data/samples/heat/experiment.xml", "experiment.xml", { HEAT_TRACE }, .is_fragile = TRUE },
  TAU_DIALECT ("tau-2005-be-24byte"),
  TAU_DIALECT ("tau-2005-be-32byte"),
  TAU_DIALECT ("tau-2005-le-32byte"),
  { "tests/data/tau2vtf/tau.trc", "tau.trc", { "tests/data/tau2vtf/tau.edf" } },
  { DIALECTS "rlog-per-rank/log1.irlog", "log1.irlog", { DIALECTS "rlog-per-rank/log0.irlog" } },
  { "tests/data/legion-circuit-2node-22.09/prof_1.gz", "prof_1.gz" },
  { "tests/data/legion-ghost-26.03/prof_0.gz", "prof_0.gz" },
  HPC_DIALECT ("hpcrun-v2-2010-flags/", "heat-nopie-000000-000-007f0101-28519-0"),
  HPC_DIALECT ("hpcrun-v2-2016/", "heat-nopie-000000-000-007f0101-14152-0"),
  HPC_DIALECT ("hpcrun-v2-epochs/", "heat-nopie-000000-000-007f0101-14324-0"),
  HPC_DIALECT ("hpcrun-v2-lca/", "heat-000000-000-007f0101-14395-0"),
  HPC_DIALECT ("hpcrun-v2.10-wide-trace/", "heat-000000-000-007f0101-14083-0"),
  HPC_DIALECT ("hpcrun-v3/", "heat-000000-000-007f0101-14581-0"),
  { DATABASE "meta.db", "meta.db", { DATABASE "profile.db", DATABASE "trace.db" } },
  { DATABASE "profile.db", "profile.db", { DATABASE "meta.db", DATABASE "trace.db" } },
  { DATABASE "trace.db", "trace.db", { DATABASE "meta.db", DATABASE "profile.db" } },
};

static void
show_everything (TlTrace *trace, TlLabels *labels)
{
  g_autoptr (TlCallPaths) paths = tl_call_paths_new (trace, NULL);
  g_autoptr (TlTotals) totals = tl_totals_new (paths, &TL_FILTER_ALL, NULL, NULL);
  g_autoptr (TlOpenings) openings = tl_openings_new (3, TRUE);
  g_autoptr (TlTreeRows) rows = tl_tree_rows_new (
      totals, &(TlTreeOrder){ TL_BOTTOM_UP, TL_NONE, FALSE, TRUE }, openings, NULL, NULL);
  g_autoptr (TlTimelineLayout) layout = tl_timeline_layout_new (trace);
  TlAxis axis =
      tl_axis_make (trace, tl_trace_get_begin_ns (trace), tl_trace_get_end_ns (trace), WIDTH);
  g_autofree TlHeatmap *heatmap =
      tl_heatmap_new_for_view (trace, &TL_FILTER_ALL, &axis, TL_BY_SIZE, HEIGHT, NULL);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  g_auto (TlCanvas) canvas;

  tl_canvas_init (&canvas, surface, WIDTH, HEIGHT, 1, tl_theme_get (FALSE), labels);
  tl_timeline_paint (&canvas, &(TlTimelineScene){ trace, layout, axis, HEIGHT, 0, &TL_FILTER_ALL,
                                                  NULL, TL_NONE, NULL });
  tl_heatmap_paint (
      &canvas, &(TlHeatmapScene){ trace, heatmap, axis, HEIGHT, &TL_FILTER_ALL, TL_NONE, TL_NONE });

  g_assert_nonnull (rows);
  g_assert_cmpint (cairo_status (canvas.cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_surface_destroy (surface);
}

/* Measurements name the system's libraries, whose symbols would be read again for each try. */
static const char *
write_file (const char *name, const guint8 *bytes, gsize size_bytes)
{
  g_autofree guint8 *copy = g_memdup2 (bytes, size_bytes);

  for (gsize i = 0; g_str_has_suffix (name, ".hpcrun") && i + 5 <= size_bytes; i++)
    if (memcmp (copy + i, "/lib/", 5) == 0)
      copy[i + 1] = 'n';
  return tl_test_write (name, copy, size_bytes);
}

/* Returns how much the trace holds, or -1 if it was refused. */
static double
try_bytes (const Case *test,
           const guint8 *bytes,
           gsize size_bytes,
           TlLabels *labels,
           gboolean *has_warnings)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlTrace) trace = tl_test_try_load (write_file (test->name, bytes, size_bytes), &error);
  g_autoptr (TlSummary) summary = trace != NULL ? tl_test_summarize (trace, NULL) : NULL;

  if (trace == NULL)
    {
      g_assert_true (error->domain == TL_ERROR && error->message[0] == '/');
      return -1;
    }

  *has_warnings = tl_test_count_warnings (trace, "") > 0;
  g_assert_true (tl_trace_is_complete (trace) || *has_warnings);
  if (labels != NULL)
    show_everything (trace, labels);
  return summary->n_spans + (double) (summary->n_blocks + summary->n_samples)
         + (summary->metrics->len > 0
                    && tl_trace_get_metric (trace, 0)->source != TL_METRIC_SAMPLED_TIME
                ? round (g_array_index (summary->metrics, TlMetricSummary, 0).total)
                : 0);
}

/* Damage to a gzip stream would only ever reach a reader as a cut. */
static GByteArray *
read_plain (const char *path)
{
  g_autoptr (TlSource) source = tl_source_open (path, NULL, NULL, NULL);
  gsize size_bytes;
  const guint8 *bytes = tl_source_peek (source, 4 << 20, &size_bytes, NULL);

  return g_byte_array_append (g_byte_array_new (), bytes, (guint) size_bytes);
}

static void
write_companion (const Case *test)
{
  for (guint i = 0; i < G_N_ELEMENTS (test->companions) && test->companions[i] != NULL; i++)
    {
      g_autoptr (GBytes) companion = tl_test_read (tl_test_source (test->companions[i]));

      write_file (strrchr (test->companions[i], '/') + 1, g_bytes_get_data (companion, NULL),
                  g_bytes_get_size (companion));
    }
}

/* More of a file never gives less, and less than the whole comes with a warning. memtrace is the
 * exception: a file that is cut between packets looks finished. */
static void
test_cut (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (GByteArray) bytes =
      g_bytes_unref_to_array (tl_test_read (tl_test_source (test->source)));
  gboolean has_warnings = FALSE;
  double whole, previous = -1;

  write_companion (test);
  whole = try_bytes (test, bytes->data, bytes->len, NULL, &has_warnings);

  g_assert_cmpfloat (whole, >, 0);
  for (guint length = 0; length < bytes->len;
       length += length < 100 || bytes->len < 1000 ? 1 : bytes->len / 151)
    {
      double amount = try_bytes (test, bytes->data, length, NULL, &has_warnings);

      g_assert_cmpfloat (amount, >=, previous);
      g_assert_cmpfloat (amount, <=, whole);
      if (amount >= 0 && amount < whole && !has_warnings)
        g_assert_cmpmem (bytes->data + length, 4, "\xC1\x1F\xFC\xC1", 4);
      previous = amount;
    }
}

static void
test_corrupt (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (GByteArray) bytes = read_plain (tl_test_source (test->source));
  g_autoptr (TlLabels) labels = tl_labels_new (NULL);
  guint n_rounds = g_test_thorough () ? 20000 : 150, n_shown = 0;

  write_companion (test);
  for (guint32 seed = 0; seed < n_rounds; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autofree guint8 *damaged = g_memdup2 (bytes->data, bytes->len);
      gboolean has_warnings;

      for (guint i = 0; i < 1 + seed % 3 * MIN (bytes->len / 300, 100); i++)
        damaged[g_rand_int_range (random, 0, (gint32) bytes->len)] =
            (guint8) (g_rand_boolean (random) ? g_rand_int (random) : 0x7F + seed % 2 * 0x80);
      n_shown += try_bytes (test, damaged, bytes->len, labels, &has_warnings) >= 0;
    }

  g_assert_cmpuint (n_shown, >, n_rounds / (test->is_fragile ? 10 : 2));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *cut = g_strdup_printf ("/damage/cut/%u-%s", i, cases[i].name);
      g_autofree char *corrupt = g_strdup_printf ("/damage/corrupt/%u-%s", i, cases[i].name);

      g_test_add_data_func (cut, &cases[i], test_cut);
      g_test_add_data_func (corrupt, &cases[i], test_corrupt);
    }

  return g_test_run ();
}
