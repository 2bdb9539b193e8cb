/* From what the user gives to the files of one trace. */

#include "tl-folder.h"
#include "tl-test.h"

#include <glib/gstdio.h>
#include <unistd.h>

static const char *
copy (const char *from, const char *name, gboolean packed)
{
  g_autoptr (GBytes) bytes = tl_test_read (from);

  return (packed ? tl_test_write_gzip : tl_test_write) (name, g_bytes_get_data (bytes, NULL),
                                                        g_bytes_get_size (bytes));
}

static void
copy_folder (const char *source, const char *folder, gboolean packed)
{
  g_autoptr (TlFolder) listing = tl_folder_list (tl_test_source (source), NULL);

  for (guint i = 0; i < listing->names->len; i++)
    {
      g_autofree char *from = g_build_filename (listing->path, listing->names->pdata[i], NULL);
      g_autofree char *name =
          g_strconcat (folder, "/", listing->names->pdata[i], packed ? ".gz" : "", NULL);

      copy (from, name, packed);
    }
}

static void
assert_spans (const char *name, double n_spans)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_path (name));
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  g_assert_cmpfloat (summary->n_spans, ==, n_spans);
  g_assert_cmpuint (tl_test_count_warnings (trace, ""), ==, 0);
}

static void
test_any_file (void)
{
  copy_folder ("data/samples/halo", "runs/ein Läufchen", FALSE);
  copy_folder ("data/samples/halo", "packed", TRUE);
  tl_test_write_text ("runs/ein Läufchen/notes.txt", "stray");
  g_assert_cmpint (symlink (tl_test_path ("packed/events.1.edf.gz"), tl_test_path ("link")), ==, 0);

  assert_spans ("runs/ein Läufchen", 2380);
  assert_spans ("runs/ein Läufchen/tautrace.2.0.0.trc", 2380);
  assert_spans ("runs/ein Läufchen/events.3.edf", 2380);
  assert_spans ("runs", 2380);
  assert_spans ("packed", 2380);
  assert_spans ("packed/tautrace.1.0.0.trc.gz", 2380);
  assert_spans ("link", 2380);
}

static void
test_merged (void)
{
  const char *records = tl_test_source ("data/samples/heap/tautrace.0.0.0.trc"),
             *edf = tl_test_source ("data/samples/heap/events.0.edf");

  copy_folder ("data/samples/halo", "both", FALSE);
  copy (records, "both/tau.trc", FALSE);
  copy (records, "both/other.trc", FALSE);
  copy (edf, "both/tau.edf", FALSE);
  assert_spans ("both", 2380);
  assert_spans ("both/tau.trc", 37);
  assert_spans ("both/tau.edf", 37);
  assert_spans ("both/other.trc", 37);

  copy (records, "named/app.trc.gz", TRUE);
  tl_test_assert_refused (tl_test_path ("named/app.trc.gz"), TL_ERROR_INCOMPLETE,
                          "without app.edf or tau.edf");
  copy (edf, "named/app.edf", FALSE);
  assert_spans ("named", 37);
  assert_spans ("named/app.edf", 37);

  tl_test_assert_refused (copy (edf, "alone/events.0.edf", FALSE), TL_ERROR_UNREADABLE,
                          "tautrace.0.0.0.trc: No such file");
}

static void
test_several (void)
{
  const char *tiny = tl_test_source ("tests/data/tiny.ctf");
  g_autoptr (TlFound) folder = NULL;
  g_autoptr (TlFound) files = NULL;

  copy_folder ("data/samples/halo", "", FALSE);
  copy (tiny, "a.ctf", FALSE);
  copy (tiny, "renamed", TRUE);

  folder = tl_locate ((const char *const[]){ tl_test_path (""), NULL }, NULL);
  g_assert_cmpuint (folder->inputs->len, ==, 3);

  files = tl_locate ((const char *const[]){ tl_test_path ("events.0.edf"), tl_test_path ("missing"),
                                            tl_test_path ("tautrace.1.0.0.trc"),
                                            tl_test_path ("events.2.edf"), NULL },
                     NULL);
  g_assert_cmpuint (files->inputs->len, ==, 1);
  g_assert_cmpuint (files->errors->len, ==, 1);
}

static void
test_foreign (void)
{
  guint8 other_ctf[100] = { 0xC1, 0x1F, 0xFC, 0xC1, [8] = 1, [16] = 2 };

  tl_test_assert_refused (tl_test_write_text ("oracle.trc", "Trace file of a database session\n"),
                          TL_ERROR_NOT_A_TRACE, "oracle.trc: This is not a trace");
  tl_test_assert_refused (tl_test_write ("stream.ctf", other_ctf, sizeof other_ctf),
                          TL_ERROR_NOT_A_TRACE, "OCaml memtrace, ");
  tl_test_assert_refused (tl_test_write_text ("empty.ctf", ""), TL_ERROR_INCOMPLETE, "is empty");
  tl_test_assert_refused (tl_test_path ("nothing"), TL_ERROR_UNREADABLE, "nothing: No such file");
}

static void
test_missing_parts (void)
{
  g_autoptr (TlTrace) trace = NULL;
  g_autoptr (TlSummary) summary = NULL;

  copy_folder ("data/samples/halo", "", FALSE);
  g_assert_cmpint (g_remove (tl_test_path ("events.1.edf")), ==, 0);
  tl_test_write_text ("tautrace.2.0.0.trc", "");

  trace = tl_test_load (tl_test_path (""));
  summary = tl_test_summarize (trace, NULL);
  g_assert_false (tl_trace_is_complete (trace));
  g_assert_cmpuint (summary->n_locations, ==, 2);
  g_assert_cmpuint (tl_test_count_warnings (trace, "without events.1.edf"), ==, 1);
  g_assert_cmpuint (
      tl_test_count_warnings (trace, "tautrace.2.0.0.trc: The file has no whole record"), ==, 1);
  g_assert_cmpuint (tl_test_count_warnings (trace, "no data for these ranks: 1-2"), ==, 1);
}

static void
test_progress_and_cancel (void)
{
  g_autoptr (TlFound) found =
      tl_locate ((const char *const[]){ tl_test_source ("data/samples/halo"),
                                        tl_test_source ("data/samples/leak.ctf"), NULL },
                 NULL);

  for (guint i = 0; i < found->inputs->len; i++)
    {
      g_autoptr (TlProgress) progress = tl_progress_new ();
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_autoptr (TlTrace) trace =
          tl_trace_load (found->inputs->pdata[i], progress, cancellable, NULL);
      g_autoptr (GError) error = NULL;

      g_assert_nonnull (trace);
      g_assert_cmpfloat (tl_progress_get_fraction (progress, NULL), ==, 1);

      g_cancellable_cancel (cancellable);
      g_assert_null (tl_trace_load (found->inputs->pdata[i], NULL, cancellable, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/locate/any-file", test_any_file);
  g_test_add_func ("/locate/merged", test_merged);
  g_test_add_func ("/locate/several", test_several);
  g_test_add_func ("/locate/foreign", test_foreign);
  g_test_add_func ("/locate/missing-parts", test_missing_parts);
  g_test_add_func ("/locate/progress-and-cancel", test_progress_and_cancel);
  return g_test_run ();
}
