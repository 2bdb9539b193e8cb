#include "tl-export-dialog.h"
#include "tl-export-job.h"
#include "tl-test-exchange.h"
#include "tl-test-views.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static GtkWindow *dialog;

static void
open_dialog (TlTestUi *ui)
{
  tl_test_ui_await (gtk_window_is_active (GTK_WINDOW (ui->window)));
  tl_test_ui_input (ui, "key ctrl+e");
  tl_test_ui_await (tl_test_ui_find_window (TL_TYPE_EXPORT_DIALOG) != NULL);
  g_set_weak_pointer (&dialog, tl_test_ui_find_window (TL_TYPE_EXPORT_DIALOG));
  tl_test_ui_await (tl_test_ui_find_label (dialog, "Folded Stacks") != NULL);
}

static gpointer
get_row (const char *title)
{
  return gtk_widget_get_ancestor (tl_test_ui_find_label (dialog, title), ADW_TYPE_ACTION_ROW);
}

static void
start (const char *path)
{
  g_assert_true (gtk_widget_activate_action (GTK_WIDGET (dialog), "export.to", "^ay", path));
}

static void
close_dialog (TlTestUi *ui)
{
  tl_test_ui_await (gtk_window_is_active (dialog));
  tl_test_ui_input (ui, "key Escape");
  tl_test_ui_await (dialog == NULL);
}

static void
test_selection (TlTestUi *ui, gconstpointer unused)
{
  TlDocument *document;
  gint64 begin_ns;

  tl_test_open_ranks (ui);
  document = tl_test_ui_get_document (ui);
  begin_ns = tl_trace_get_begin_ns (tl_document_get_trace (document));
  tl_document_select_times (document, begin_ns + 300000, begin_ns + 450000);

  for (guint is_whole = 0; is_whole < 2; is_whole++)
    {
      const char *path = tl_test_path (is_whole ? "out/whole" : "out/<a&b>");
      g_autoptr (TlTrace) back = NULL;
      g_autoptr (TlSummary) summary = NULL;

      open_dialog (ui);
      g_assert_nonnull (tl_test_ui_find_label (dialog, "450"));
      if (is_whole)
        adw_action_row_activate (get_row ("Only the Selection"));
      start (path);
      tl_test_ui_await (dialog == NULL);
      if (!is_whole)
        tl_test_ui_await (tl_test_ui_find_label (ui->window, "Exported “<a&b>”") != NULL);

      back = tl_test_load (path);
      summary = tl_test_summarize (back, NULL);
      g_assert_cmpstr (tl_trace_get_format_id (back), ==, "chrome-json");
      tl_test_assert_span (summary, "main", 2, is_whole ? 2000000 : 300000,
                           is_whole ? 1400000 : 200000);
    }
}

/* A trace with no spans starts with folded stacks. */
static void
test_metric_and_losses (TlTestUi *ui, gconstpointer unused)
{
  tl_test_ui_open (ui, tl_test_source ("tests/data/tiny.ctf"), "loaded:memtrace");
  open_dialog (ui);
  g_assert_true (gtk_widget_is_sensitive (get_row ("Metric")));
  g_assert_false (gtk_widget_is_sensitive (get_row ("Only the Selection")));
  start (tl_test_path ("stacks"));
  tl_test_ui_await (dialog == NULL);
  tl_test_assert_has (tl_test_read_text (tl_test_path ("stacks")), "Tiny.pair 72\n");

  open_dialog (ui);
  adw_action_row_activate (get_row ("VTF3"));
  g_assert_false (gtk_widget_is_sensitive (get_row ("Metric")));
  start (tl_test_path ("out.vpt"));
  tl_test_ui_await (tl_test_ui_find_label (dialog, "Allocations left out") != NULL);
  g_assert_nonnull (tl_test_ui_find_label (get_row ("Allocations left out"), "4"));
  g_assert_true (g_str_has_prefix (tl_test_read_text (tl_test_path ("out.vpt")), "CLKPERIOD"));
  close_dialog (ui);
}

static void
test_failure (TlTestUi *ui, gconstpointer unused)
{
  g_autofree char *nowhere = g_build_filename (tl_test_path ("missing"), "out", NULL);

  tl_test_open_ranks (ui);
  open_dialog (ui);
  start (tl_test_path ("tautrace.1.0.0.trc"));
  tl_test_ui_await (tl_test_ui_find_label (dialog, "would replace the trace") != NULL);
  start (nowhere);
  tl_test_ui_await (tl_test_ui_find_label (dialog, nowhere) != NULL);
  close_dialog (ui);
}

/* The export waits at a pipe until that is opened, and so is surely under way. */
static void
test_cancel (TlTestUi *ui, gconstpointer unused)
{
  const char *pipe = tl_test_path ("pipe");
  char byte;
  int fd;

  g_assert_cmpint (mkfifo (pipe, 0600), ==, 0);
  tl_test_ui_open (ui, tl_test_source ("data/samples/halo"), "loaded:tau");
  open_dialog (ui);
  start (pipe);
  tl_test_ui_await (tl_test_ui_find (dialog, GTK_TYPE_PROGRESS_BAR) != NULL);
  g_assert_false (gtk_window_get_modal (dialog));

  gtk_window_close (dialog);
  tl_test_ui_await (dialog == NULL);
  fd = open (pipe, O_RDONLY | O_CLOEXEC);
  g_assert_cmpint (read (fd, &byte, 1), ==, 0);
  close (fd);
  tl_test_ui_settle (ui);
}

static void
test_names (void)
{
  static const struct
  {
    const char *trace;
    TlExportFormat format;
    gboolean compresses;
    const char *name;
  } cases[] = {
    { "/a/tau.trc", TL_EXPORT_VTF3, TRUE, "tau.vpt.gz" },
    { "/a/run.json.gz", TL_EXPORT_CHROME_JSON, TRUE, "run-export.json.gz" },
    { "/a/prof_0.gz", TL_EXPORT_OTF2, TRUE, "prof_0-otf2" },
    { NULL, TL_EXPORT_FOLDED, FALSE, "trace.folded" },
  };
  g_autofree char *path = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name =
          tl_export_suggest_name (cases[i].trace, cases[i].format, cases[i].compresses);

      g_assert_cmpstr (name, ==, cases[i].name);
    }

  tl_test_write_text ("run-otf2/traces.otf2", "");
  path = tl_export_find_free_path (tl_test_path (""), "run-otf2");
  g_assert_cmpstr (path, ==, tl_test_path ("run-otf2-2"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  tl_test_ui_add ("/export-dialog/selection", test_selection);
  tl_test_ui_add ("/export-dialog/metric-and-losses", test_metric_and_losses);
  tl_test_ui_add ("/export-dialog/failure", test_failure);
  tl_test_ui_add ("/export-dialog/cancel", test_cancel);
  g_test_add_func ("/export-dialog/names", test_names);

  return tl_test_ui_run ();
}
