/* The window under an impatient user. Sanitizers and fatal warnings are the judges. */

#include "tl-compare-window.h"
#include "tl-export-dialog.h"
#include "tl-page.h"
#include "tl-test-cli.h"
#include "tl-test-random.h"
#include "tl-test-tau.h"
#include "tl-test-views.h"
#include "tl-trace-view.h"

#include <malloc.h>
#include <unistd.h>

#define N_STEPS 500
#define N_CALLS 100000

static const char *
write_large (void)
{
  const char *path = NULL;

  for (guint16 rank = 0; rank < 4; rank++)
    {
      TlTestTau tau = tl_test_tau_begin (rank, 0, FALSE, FALSE);

      for (guint64 i = 0; i < N_CALLS; i++)
        tl_test_tau_span (&tau, 100 * i, 100 * i + 1 + i * i % 97, TAU_WORK + (int) (i % 2));
      tl_test_tau_put (&tau, 100 * (guint64) N_CALLS, TAU_CLOSE, 0);
      path = tl_test_tau_write (&tau, "");
    }

  return path;
}

static void
close_others (TlTestUi *ui)
{
  GList *windows = gtk_window_list_toplevels ();

  for (GList *link = windows; link != NULL; link = link->next)
    if (gtk_window_get_transient_for (link->data) == GTK_WINDOW (ui->window))
      gtk_window_destroy (link->data);
  g_list_free (windows);
}

static void
act (gpointer widget, const char *detailed)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  g_assert_true (g_action_parse_detailed_name (detailed, &name, &target, NULL));
  if (widget != NULL)
    gtk_widget_activate_action_variant (widget, name, target);
}

static void
disturb_view (TlTestUi *ui, TlTraceView *view, GRand *random)
{
  static const char *const actions[] = {
    "trace.pane(uint32 0)",
    "trace.pane(uint32 1)",
    "trace.pane(uint32 2)",
    "trace.pane(uint32 3)",
    "trace.pane(uint32 4)",
    "trace.pane(uint32 5)",
    "trace.pan(1)",
    "trace.pan(-1)",
    "trace.zoom-to-fit",
    "trace.zoom-to-selection",
    "trace.undo-zoom",
    "trace.select-visible",
    "trace.clear-selection",
    "trace.overview",
    "trace.legend",
    "trace.depth(1)",
    "trace.fold-rows(false)",
    "trace.resize-rows(-1)",
    "page.align-clocks(true)",
    "page.load-nodes('1')",
    "page.follow",
  };
  TlDocument *document = tl_trace_view_get_document (view);
  TlTrace *trace = tl_document_get_trace (document);
  g_auto (TlFilter) filter = tl_test_random_range (random, trace);

  switch (g_rand_int_range (random, 0, 16))
    {
    case 0:
    case 1:
      tl_document_zoom (document, g_rand_boolean (random) ? 1e18 : 1e-18);
      break;
    case 2:
    case 3:
      if (tl_trace_has_times (trace))
        tl_selection_set_filter (tl_document_get_selection (document), &filter);
      break;
    case 4:
      tl_document_choose_track (document, g_rand_int (random) % tl_trace_get_n_tracks (trace),
                                TRUE);
      break;
    case 5:
      close_others (ui);
      tl_compare_window_present (GTK_WIDGET (view), document, tl_document_get_path (document));
      break;
    case 6:
      close_others (ui);
      act (view, "trace.export");
      for (GList *windows = gtk_window_list_toplevels (); windows != NULL;
           windows = g_list_delete_link (windows, windows))
        if (gtk_window_get_transient_for (windows->data) == GTK_WINDOW (ui->window))
          gtk_widget_activate_action (windows->data, "export.to", "^ay",
                                      tl_test_path ("out/exported"));
      break;
    default:
      act (view, actions[g_rand_int (random) % G_N_ELEMENTS (actions)]);
    }
}

/* Nothing here waits for a load or a query to end. */
static void
test_walk (TlTestUi *ui, gconstpointer unused)
{
  static const char *const samples[] = { "data/samples/halo",
                                         "data/samples/heat",
                                         "data/samples/leak.ctf",
                                         "data/samples/tasks",
                                         "data/samples/ring.rlog",
                                         "tests/data/tau-profile-callpath",
                                         "tests/data/hpctoolkit-database",
                                         "tests/data/phases.json",
                                         "LICENSE" };
  const char *large = write_large ();
  g_autoptr (GRand) random =
      g_rand_new_with_seed (g_test_thorough () ? (guint32) g_test_rand_int () : 1);
  guint n_disturbed = 0;

  for (guint step = 0; step < N_STEPS; step++)
    {
      TlTraceView *view = tl_test_ui_find (ui->window, TL_TYPE_TRACE_VIEW);
      guint choice = g_rand_int (random) % 24, sample = g_rand_int (random) % 12;
      g_autoptr (GFile) file = g_file_new_for_path (
          sample < G_N_ELEMENTS (samples) ? tl_test_source (samples[sample]) : large);
      g_autoptr (GRand) detail = g_rand_new_with_seed (g_rand_int (random));
      gint64 end_us;

      if (choice < 2 || (view == NULL && !tl_test_ui_has_status (ui, "loading")))
        tl_window_open (ui->window, &file, 1);
      else if (choice == 2)
        act (ui->window, "win.close-tab");
      else if (choice == 3)
        act (tl_test_ui_find (ui->window, TL_TYPE_PAGE), "page.cancel");
      else if (choice == 4)
        gtk_window_set_default_size (GTK_WINDOW (ui->window), g_rand_int_range (detail, 1, 1500),
                                     g_rand_int_range (detail, 1, 900));
      else if (view != NULL)
        disturb_view (ui, view, detail);

      n_disturbed += view != NULL;
      end_us = g_get_monotonic_time () + g_rand_int_range (detail, -10000, 30000);
      tl_test_ui_await (g_get_monotonic_time () > end_us);
    }

  g_assert_cmpuint (n_disturbed, >, 0);
  close_others (ui);
  tl_test_ui_open (ui, tl_test_source ("tests/data/pipeline.rlog"), "loaded:rlog");
}

static void
open_and_close (TlTestUi *ui, const char *path, guint n_times)
{
  for (guint i = 0; i < n_times; i++)
    {
      gpointer trace;

      tl_test_ui_open (ui, path, "loaded:tau");
      trace = tl_document_get_trace (tl_test_ui_get_document (ui));
      g_object_add_weak_pointer (trace, &trace);
      act (ui->window, "win.close-tab");
      tl_test_ui_await (trace == NULL);
    }
}

/* The trace takes 3 MB and its tab more, so keeping either shows. Under ASan the count is 0. */
static void
test_reopen (TlTestUi *ui, gconstpointer unused)
{
  const char *path = write_large ();
  gsize before_bytes;

  open_and_close (ui, path, 5);
  before_bytes = mallinfo2 ().uordblks;
  open_and_close (ui, path, before_bytes > 0 ? 50 : 5);
  g_test_message ("%zu bytes before, %zu after", before_bytes, mallinfo2 ().uordblks);
  g_assert_cmpuint (mallinfo2 ().uordblks, <, before_bytes + (4 << 20));
}

static void
test_files_vanish (TlTestUi *ui, gconstpointer unused)
{
  const char *path = write_large ();
  g_auto (TlTestRun) index = tl_test_cli_run ("index @", path);

  tl_test_ui_open (ui, path, "loaded:tau");
  act (tl_test_get_tree (ui), "page.follow");
  g_assert_cmpint (remove (g_strchomp (index.out)), ==, 0);
  g_assert_cmpint (remove (tl_test_path ("tautrace.0.0.0.trc")), ==, 0);
  g_assert_cmpint (truncate (path, 100), ==, 0);

  act (tl_test_get_tree (ui), "trace.zoom(1)");
  act (tl_test_get_tree (ui), "trace.select-visible");
  tl_test_ui_settle (ui);
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, 0).inclusive, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/stress/walk", test_walk);
  tl_test_ui_add ("/stress/reopen", test_reopen);
  tl_test_ui_add ("/stress/files-vanish", test_files_vanish);
  return tl_test_ui_run ();
}
