/* An index gives the trace that the files give, or is not used. */

#include "tl-index-cache.h"
#include "tl-index-file.h"
#include "tl-index-job.h"
#include "tl-test-cli.h"
#include "tl-test-tau.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>

typedef struct
{
  TlIndexJob *job;
  TlTrace *trace;
} Opened;

static void
opened_clear (Opened *self)
{
  g_clear_object (&self->job);
  g_clear_object (&self->trace);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Opened, opened_clear)

static TlIndexJob *
make_job (const char *path, TlIndexUse use, const char *folder)
{
  g_autoptr (TlFound) found = tl_locate ((const char *[]){ path, NULL }, NULL);

  g_assert_cmpuint (found->inputs->len, ==, 1);
  return tl_index_job_new (found->inputs->pdata[0], use, folder);
}

static Opened
open_trace (const char *path, TlIndexUse use, const char *folder)
{
  g_autoptr (GError) error = NULL;
  Opened self = { make_job (path, use, folder), NULL };

  self.trace = tl_index_job_run (self.job, NULL, &error);
  g_assert_no_error (error);
  return self;
}

static void
assert_work (const Opened *self, guint n_spans, guint length_us)
{
  g_autoptr (TlSummary) summary = tl_test_summarize (self->trace, NULL);

  tl_test_assert_span (summary, "work", n_spans, 1e3 * n_spans * length_us,
                       1e3 * n_spans * length_us);
}

static const char *
write_work (guint n_spans, guint length_us)
{
  TlTestTau tau = tl_test_tau_begin (0, 0, FALSE, FALSE);

  for (guint64 i = 0; i < n_spans; i++)
    tl_test_tau_span (&tau, 10 * i, 10 * i + length_us, TAU_WORK);
  tl_test_tau_put (&tau, 10 * (guint64) n_spans, TAU_CLOSE, 0);
  return tl_test_tau_write (&tau, "");
}

static char *
build_index (const char *path, const char *folder)
{
  g_auto (Opened) opened = open_trace (path, TL_INDEX_ALWAYS, folder);

  g_assert_no_error (tl_index_job_get_failure (opened.job));
  return g_strdup (tl_index_job_get_path (opened.job));
}

static char *
run (const char *command, gboolean has_file, const char *option, const char *path)
{
  const char *out = tl_test_path ("out/result.png");
  g_autofree char *arguments = has_file ? g_strdup_printf ("%s %s -o '%s' @", command, option, out)
                                        : g_strdup_printf ("%s %s @", command, option);
  g_auto (TlTestRun) result = { 0 };
  g_autofree char *sum = NULL;

  remove (out);
  result = tl_test_cli_run (arguments, path);
  if (g_file_test (out, G_FILE_TEST_EXISTS))
    {
      g_autoptr (GBytes) bytes = tl_test_read (out);

      sum = g_compute_checksum_for_bytes (G_CHECKSUM_MD5, bytes);
    }
  return g_strconcat (result.out, result.err, sum, NULL);
}

/* The index is touched, so the first run checks the whole index; the others trust it. */
static void
test_same (gconstpointer name)
{
  static const char *const commands[] = { "summary --json", "tree --csv --depth 40", "render",
                                          "render --view heatmap --chart stacked",
                                          "export --to chrome-json" };
  const char *path = tl_test_source (name), *folder = tl_test_path ("index/");
  g_autofree char *index = build_index (path, folder);
  g_autofree char *option = g_strdup_printf ("--index-dir '%s'", folder);
  g_auto (Opened) again = open_trace (path, TL_INDEX_IF_LARGE, folder);

  g_assert_true (tl_index_job_has_reopened (again.job));
  g_assert_cmpint (utimensat (AT_FDCWD, index, NULL, 0), ==, 0);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *direct = run (commands[i], i >= 2, "--no-index", path);
      g_autofree char *indexed = run (commands[i], i >= 2, option, path);

      g_assert_cmpstr (indexed, ==, direct);
    }
}

static void
test_small (void)
{
  g_auto (Opened) opened = open_trace (write_work (10, 3), TL_INDEX_IF_LARGE, NULL);
  g_autofree char *cache = tl_index_cache_dup_folder ();

  g_assert_null (tl_index_job_get_path (opened.job));
  g_assert_false (g_file_test (cache, G_FILE_TEST_EXISTS));
}

/* A new run of the same size, even with the times of the old files. */
static void
test_stale (void)
{
  const char *path = write_work (3000, 3);
  G_GNUC_UNUSED g_autofree char *index = build_index (path, NULL);
  g_auto (Opened) changed = { 0 }, again = { 0 };
  GStatBuf before;

  g_assert_cmpint (g_stat (path, &before), ==, 0);
  write_work (3000, 4);
  g_assert_cmpint (
      utimensat (AT_FDCWD, path, (struct timespec[]){ before.st_atim, before.st_mtim }, 0), ==, 0);

  changed = open_trace (path, TL_INDEX_IF_LARGE, NULL);
  g_assert_nonnull (strstr (tl_index_job_get_rejection (changed.job)->message, "out of date"));
  assert_work (&changed, 3000, 4);

  again = open_trace (path, TL_INDEX_IF_LARGE, NULL);
  g_assert_true (tl_index_job_has_reopened (again.job));
  assert_work (&again, 3000, 4);
}

static void
test_companion (void)
{
  const char *path = write_work (10, 3);
  G_GNUC_UNUSED g_autofree char *index = build_index (path, NULL);
  g_auto (Opened) opened = { 0 };

  tl_test_write_text ("events.0.edf", "1 dynamic_trace_events\n2 TAU_USER 0 \"rest\" EntryExit\n");
  opened = open_trace (path, TL_INDEX_IF_LARGE, NULL);
  g_assert_false (tl_index_job_has_reopened (opened.job));
  g_assert_cmpfloat (tl_test_get_cost (opened.trace, NULL, "time", "rest").inclusive, ==, 30000);
}

static void
test_damaged (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  const char *path = write_work (3000, 3);
  g_autofree char *index = build_index (path, NULL);
  g_autoptr (GBytes) sound = tl_test_read (index);
  gsize size_bytes = g_bytes_get_size (sound);

  for (gsize i = 0; i < sizeof (TlIndexHeader) + 120; i++)
    {
      g_autofree char *bytes = g_memdup2 (g_bytes_get_data (sound, NULL), size_bytes);
      gboolean is_cut = i >= sizeof (TlIndexHeader) && i % 2 == 0;
      gsize offset = i < sizeof (TlIndexHeader)
                         ? i
                         : (gsize) g_rand_int_range (random, 0, (gint32) size_bytes);
      g_auto (Opened) opened = { 0 };

      bytes[offset] ^= 1;
      g_assert_true (g_file_set_contents_full (index, bytes,
                                               (gssize) (is_cut ? offset : size_bytes),
                                               G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
      opened = open_trace (path, TL_INDEX_IF_LARGE, NULL);
      g_assert_false (tl_index_job_has_reopened (opened.job));
      assert_work (&opened, 3000, 3);
    }
}

static void
copy_to (const char *path, const char *folder)
{
  g_autofree char *base = g_path_get_basename (path);
  g_autofree char *name = g_build_filename (folder, base, NULL);
  g_autoptr (GBytes) bytes = tl_test_read (path);

  tl_test_write (name, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static void
test_copied (void)
{
  const char *path = write_work (3000, 3);
  g_autofree char *index = build_index (path, tl_test_path ("index/"));
  g_auto (Opened) copy = { 0 }, other = { 0 };

  copy_to (path, "far");
  copy_to (tl_test_path ("events.0.edf"), "far");
  copy_to (index, "far");
  copy = open_trace (tl_test_path ("far"), TL_INDEX_IF_LARGE, NULL);
  g_assert_true (tl_index_job_has_reopened (copy.job));
  assert_work (&copy, 3000, 3);

  copy_to (write_work (3000, 4), "far");
  other = open_trace (tl_test_path ("far"), TL_INDEX_IF_LARGE, NULL);
  assert_work (&other, 3000, 4);
}

static gpointer
build_in_thread (gpointer path)
{
  g_auto (Opened) opened = open_trace (path, TL_INDEX_ALWAYS, NULL);

  g_assert_no_error (tl_index_job_get_failure (opened.job));
  assert_work (&opened, 50000, 3);
  return NULL;
}

/* Locks belong to open files, so threads exclude each other as processes do. */
static void
test_together (void)
{
  const char *path = write_work (50000, 3);
  g_autofree char *cache = tl_index_cache_dup_folder ();
  GThread *threads[4];

  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (NULL, build_in_thread, (gpointer) path);
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);

  g_assert_cmpuint (tl_index_cache_trim (cache, G_MAXUINT64).n_indexes, ==, 1);
  build_in_thread ((gpointer) path);
}

static void
test_full (void)
{
  const char *path = write_work (200000, 3);
  g_autofree char *cache = tl_index_cache_dup_folder ();
  struct rlimit before;

  g_assert_cmpint (getrlimit (RLIMIT_FSIZE, &before), ==, 0);
  signal (SIGXFSZ, SIG_IGN);
  for (rlim_t limit = 0; limit < 300000; limit = 4 * limit + 1000)
    {
      g_auto (Opened) opened = { 0 };

      setrlimit (RLIMIT_FSIZE, &(struct rlimit){ limit, before.rlim_max });
      opened = open_trace (path, TL_INDEX_ALWAYS, NULL);
      setrlimit (RLIMIT_FSIZE, &before);

      g_assert_nonnull (
          strstr (tl_index_job_get_failure (opened.job)->message, g_strerror (EFBIG)));
      assert_work (&opened, 200000, 3);
      g_assert_cmpuint (tl_index_cache_trim (cache, G_MAXUINT64).size_bytes, ==, 0);
    }
}

static void
test_unwritable (void)
{
  const char *path = write_work (10, 3);
  g_autofree char *arguments = g_strdup_printf ("index --index-dir '%s/below' @", path);

  tl_test_cli_assert_fails (arguments, path, 1, "No index was written");
  tl_test_cli_assert_fails ("index --no-index @", path, 2, "nothing to do");
}

static void
test_eviction (void)
{
  static const char *const names[] = { "data/samples/halo", "data/samples/heat",
                                       "data/samples/ring.rlog" };
  g_autofree char *cache = tl_index_cache_dup_folder ();
  g_autofree char *draft = NULL, *stranger = g_build_filename (cache, "notes.txt", NULL);
  g_autoptr (GPtrArray) indexes = g_ptr_array_new_with_free_func (g_free);
  g_auto (Opened) in_use = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_ptr_array_add (indexes, build_index (tl_test_source (names[i]), NULL));
      g_usleep (20000);
    }

  g_free (build_index (tl_test_source (names[0]), NULL));
  tl_index_cache_trim (cache, tl_index_cache_trim (cache, G_MAXUINT64).size_bytes - 1);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    g_assert_cmpint (g_file_test (indexes->pdata[i], G_FILE_TEST_EXISTS), ==, i != 1);

  draft = g_strconcat (indexes->pdata[0], ".AbCdEf", NULL);
  g_assert_true (g_file_set_contents (draft, "half", -1, NULL));
  g_assert_true (g_file_set_contents (stranger, "mine", -1, NULL));
  in_use = open_trace (tl_test_source (names[2]), TL_INDEX_IF_LARGE, NULL);
  g_assert_true (tl_index_job_has_reopened (in_use.job));
  g_assert_cmpuint (tl_index_cache_trim (cache, 0).n_indexes, ==, 1);
  g_assert_true (g_file_test (indexes->pdata[2], G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test (stranger, G_FILE_TEST_EXISTS));
  g_assert_false (g_file_test (draft, G_FILE_TEST_EXISTS));
}

static void
test_cancelled (void)
{
  g_autoptr (TlIndexJob) job = make_job (write_work (3000, 3), TL_INDEX_ALWAYS, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *cache = tl_index_cache_dup_folder ();

  g_cancellable_cancel (cancellable);
  g_assert_null (tl_index_job_run (job, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpuint (tl_index_cache_trim (cache, G_MAXUINT64).size_bytes, ==, 0);
}

static void
isolate (gpointer fixture, gconstpointer data)
{
  tl_test_isolate ();
}

int
main (int argc, char **argv)
{
  static const char *const traces[] = { "data/samples/halo",
                                        "data/samples/heat",
                                        "data/samples/leak.ctf",
                                        "data/samples/ring.rlog",
                                        "data/samples/heap",
                                        "tests/data/hpctoolkit-database",
                                        "tests/data/hpctoolkit-raw",
                                        "tests/data/legion-circuit-2node-24.06",
                                        "tests/data/legion-ghost-26.03",
                                        "tests/data/legion-crashed-24.06",
                                        "tests/data/otf2-malloc",
                                        "tests/data/phases.json",
                                        "tests/data/ring.pv",
                                        "tests/data/tau-profile-callpath",
                                        "tests/data/tau-counter-and-flush" };

  g_test_init (&argc, &argv, NULL);
  tl_test_isolate ();
  for (guint i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autofree char *name = g_strconcat ("/index/same", strrchr (traces[i], '/'), NULL);

#ifndef HAVE_OTF2
      if (strstr (name, "otf2") != NULL)
        continue;
#endif
      g_test_add_data_func (name, traces[i], test_same);
    }

  g_test_add_vtable ("/index/small", 0, NULL, isolate, (GTestFixtureFunc) test_small, NULL);
  g_test_add_vtable ("/index/stale", 0, NULL, isolate, (GTestFixtureFunc) test_stale, NULL);
  g_test_add_vtable ("/index/companion", 0, NULL, isolate, (GTestFixtureFunc) test_companion, NULL);
  g_test_add_vtable ("/index/damaged", 0, NULL, isolate, (GTestFixtureFunc) test_damaged, NULL);
  g_test_add_vtable ("/index/copied", 0, NULL, isolate, (GTestFixtureFunc) test_copied, NULL);
  g_test_add_vtable ("/index/together", 0, NULL, isolate, (GTestFixtureFunc) test_together, NULL);
  g_test_add_vtable ("/index/full", 0, NULL, isolate, (GTestFixtureFunc) test_full, NULL);
  g_test_add_vtable ("/index/unwritable", 0, NULL, isolate, (GTestFixtureFunc) test_unwritable,
                     NULL);
  g_test_add_vtable ("/index/eviction", 0, NULL, isolate, (GTestFixtureFunc) test_eviction, NULL);
  g_test_add_vtable ("/index/cancelled", 0, NULL, isolate, (GTestFixtureFunc) test_cancelled, NULL);
  return g_test_run ();
}
