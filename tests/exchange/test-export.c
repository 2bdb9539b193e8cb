/* How output appears, what is reported, and folded stacks. */

#include "tl-test-exchange.h"
#include "tl-test-random.h"
#include "tl-totals.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define HALO "data/samples/halo"

static GError *
fail_to_export (TlTrace *trace, TlExportFormat format, const char *path, GCancellable *cancellable)
{
  GError *error = NULL;

  g_assert_null (tl_export (trace, &TL_FILTER_ALL, &(TlExportOptions){ format, path }, NULL,
                            cancellable, &error));
  tl_test_assert_has (error->message, path);
  return error;
}

/* As when the disk is full. */
static GError *
run_out_of_room (TlTrace *trace, TlExportFormat format, const char *path, rlim_t room_bytes)
{
  struct rlimit limit;
  GError *error = NULL;
  GArray *losses;

  signal (SIGXFSZ, SIG_IGN);
  g_assert_cmpint (getrlimit (RLIMIT_FSIZE, &limit), ==, 0);
  g_assert_cmpint (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ room_bytes, limit.rlim_max }), ==, 0);
  losses =
      tl_export (trace, &TL_FILTER_ALL, &(TlExportOptions){ format, path }, NULL, NULL, &error);
  g_assert_cmpint (setrlimit (RLIMIT_FSIZE, &limit), ==, 0);
  g_assert_null (losses);
  return error;
}

static void
test_whole_or_not_at_all (gconstpointer data)
{
  TlExportFormat format = GPOINTER_TO_UINT (data);
  g_autoptr (TlTrace) small = tl_test_load (tl_test_source ("tests/data/ninja.json"));
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (HALO));
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) cancelled = NULL;
  g_autoptr (GBytes) before = NULL, after = NULL, replaced = NULL;
  const char *path = tl_test_path ("out");
  g_autofree char *file =
      g_build_filename (path, format == TL_EXPORT_OTF2 ? "traces.def" : NULL, NULL);

  if (tl_test_skips_format (format))
    return;

  g_error_free (run_out_of_room (trace, format, path, 100));
  g_assert_cmpstr (tl_test_list (tl_test_path ("")), ==, "");

  g_array_unref (tl_test_export (small, NULL, format, path));
  before = tl_test_read (file);
  g_cancellable_cancel (cancellable);
  cancelled = fail_to_export (trace, format, path, cancellable);
  g_assert_error (cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_error_free (run_out_of_room (trace, format, path, format == TL_EXPORT_FOLDED ? 200 : 6000));
  after = tl_test_read (file);
  g_assert_true (g_bytes_equal (before, after));

  g_array_unref (tl_test_export (trace, NULL, format, path));
  replaced = tl_test_read (file);
  g_assert_false (g_bytes_equal (before, replaced));
  g_assert_cmpstr (tl_test_list (tl_test_path ("")), ==, "out");
}

/* This thread's file is larger than libotf2's buffers. */
static void
test_no_room_for_a_large_archive (void)
{
  g_autoptr (TlTrace) trace = tl_test_random_spans (1, 1, 600000, NULL);

  if (tl_test_skips_format (TL_EXPORT_OTF2))
    return;

  g_error_free (run_out_of_room (trace, TL_EXPORT_OTF2, tl_test_path ("out"), 1 << 20));
  g_assert_cmpstr (tl_test_list (tl_test_path ("")), ==, "");
}

static void
test_other_files_stay (gconstpointer data)
{
  TlExportFormat format = GPOINTER_TO_UINT (data);
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source ("tests/data/ninja.json"));
  g_autofree char *nowhere = g_build_filename (tl_test_path ("missing"), "out", NULL);

  tl_test_write_text ("folder/traces/notes.txt", "mine");
  g_error_free (fail_to_export (trace, format, tl_test_path ("folder"), NULL));
  g_error_free (fail_to_export (trace, format, nowhere, NULL));
  g_assert_cmpstr (tl_test_read_text (tl_test_path ("folder/traces/notes.txt")), ==, "mine");
  g_assert_cmpstr (tl_test_list (tl_test_path ("")), ==, "folder");
}

static void
test_link_and_permissions_stay (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source ("tests/data/ninja.json"));
  const char *target = tl_test_write_text ("target", "old");
  GStatBuf status;

  g_assert_cmpint (symlink ("target", tl_test_path ("link.gz")), ==, 0);
  g_array_unref (tl_test_export (trace, NULL, TL_EXPORT_VTF3, tl_test_path ("link.gz")));
  g_assert_true (g_file_test (tl_test_path ("link.gz"), G_FILE_TEST_IS_SYMLINK));
  g_assert_cmpmem (tl_test_read_text (target), 2, "\x1F\x8B", 2);
  g_assert_cmpint (g_stat (target, &status), ==, 0);
  g_assert_cmpuint (status.st_mode & 0777, ==, 0600);
}

static void
test_progress (gconstpointer data)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (HALO));
  g_autoptr (TlProgress) progress = tl_progress_new ();

  if (tl_test_skips_format (GPOINTER_TO_UINT (data)))
    return;

  g_array_unref (tl_export (trace, &TL_FILTER_ALL,
                            &(TlExportOptions){ GPOINTER_TO_UINT (data), tl_test_path ("out") },
                            progress, NULL, NULL));
  g_assert_cmpfloat (tl_progress_get_fraction (progress, NULL), >, 0.85);
}

static void
test_losses (void)
{
  g_autoptr (TlTrace) phases = tl_test_load (tl_test_source ("tests/data/phases.json"));
  g_autoptr (TlTrace) heap = tl_test_load (tl_test_source ("tests/data/tiny.ctf"));
  g_autoptr (GArray) losses = tl_test_export (phases, NULL, TL_EXPORT_VTF3, tl_test_path ("a"));
  g_autoptr (GArray) more = tl_test_export (heap, NULL, TL_EXPORT_CHROME_JSON, tl_test_path ("b"));

  g_assert_cmpuint (tl_test_count_losses (losses, "instants and asynchronous"), ==, 3);
  g_assert_cmpuint (tl_test_count_losses (losses, "Samples"), ==, 3);
  g_assert_cmpuint (tl_test_count_losses (losses, "details"), ==, 1);
  g_assert_cmpuint (tl_test_count_losses (losses, "Names changed"), ==, 1);
  g_assert_cmpuint (tl_test_count_losses (losses, "numbered instead of named"), ==, 3);
  g_assert_cmpuint (tl_test_count_losses (more, "Allocations"), ==,
                    tl_trace_get_heap (heap)->n_blocks);
}

static void
test_folded (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (
      tl_test_write_text ("in", "[{\"ph\":\"X\",\"name\":\"a;b\",\"ts\":0,\"dur\":10},{\"ph\":"
                                "\"X\",\"name\":\"c d\",\"ts\":0,\"dur\":4},"
                                "{\"ph\":\"X\",\"name\":\"e\\n\",\"ts\":0,\"dur\":4}]"));
  g_autoptr (GArray) losses = tl_test_export (trace, NULL, TL_EXPORT_FOLDED, tl_test_path ("out"));
  TlFilter filter = TL_FILTER_ALL;

  g_assert_cmpstr (tl_test_read_text (tl_test_path ("out")), ==, "a:b 6000\na:b;c d;e  4000\n");
  g_assert_cmpuint (tl_test_count_losses (losses, "Names changed"), ==, 2);

  filter.begin_ns = 5000;
  g_array_unref (tl_test_export (trace, &filter, TL_EXPORT_FOLDED, tl_test_path ("out")));
  g_assert_cmpstr (tl_test_read_text (tl_test_path ("out")), ==, "a:b 5000\n");
}

static double
add_up_lines (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  double sum = 0;

  for (char **line = lines; *line != NULL && **line != '\0'; line++)
    sum += g_ascii_strtod (strrchr (*line, ' '), NULL);
  return sum;
}

/* Trees of spans, of allocations, of profiles, and with loops and lines. */
static void
test_folded_adds_up (void)
{
  static const char *const sources[] = { HALO, "tests/data/tiny.ctf", "data/samples/heat",
                                         "tests/data/hpctoolkit-database",
                                         "tests/data/tau-profile-callpath" };

  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (sources[i]));
      g_autoptr (TlCallPaths) paths = tl_call_paths_new (trace, NULL);
      g_autoptr (TlTotals) totals = tl_totals_new (paths, &TL_FILTER_ALL, NULL, NULL);

      for (guint id = 0; id < tl_trace_get_n_metrics (trace); id++)
        {
          const TlMetric *metric = tl_trace_get_metric (trace, id);
          double total = tl_totals_get (totals, id, TL_ROOT).inclusive;
          TlExportOptions options = { TL_EXPORT_FOLDED, tl_test_path ("out"), id };
          g_autoptr (GArray) losses = tl_export (trace, &TL_FILTER_ALL, &options, NULL, NULL, NULL);

          g_test_message ("%s: %s", sources[i], metric->name);
          g_assert_nonnull (losses);
          if (metric->source != TL_METRIC_DERIVED && metric->source != TL_METRIC_STATED
              && losses->len == 0)
            g_assert_cmpfloat_with_epsilon (add_up_lines (tl_test_read_text (options.path)), total,
                                            1e-6 * (1 + fabs (total)));
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  tl_test_add_for_formats ("/export/whole-or-not-at-all", TL_N_EXPORT_FORMATS,
                           test_whole_or_not_at_all);
  tl_test_add_for_formats ("/export/other-files-stay", TL_N_EXPORT_FORMATS, test_other_files_stay);
  tl_test_add_for_formats ("/export/progress", TL_EXPORT_FOLDED, test_progress);
  g_test_add_func ("/export/no-room-for-a-large-archive", test_no_room_for_a_large_archive);
  g_test_add_func ("/export/link-and-permissions-stay", test_link_and_permissions_stay);
  g_test_add_func ("/export/losses", test_losses);
  g_test_add_func ("/export/folded", test_folded);
  g_test_add_func ("/export/folded-adds-up", test_folded_adds_up);

  return g_test_run ();
}
