/* Findings and comparing, in the real window. */

#include "tl-change-flame.h"
#include "tl-compare-window.h"
#include "tl-findings-pane.h"
#include "tl-test-tau.h"
#include "tl-test-views.h"
#include "tl-timeline.h"

/* Four ranks work for a millisecond and wait for the last, which works for longer. */
static const char *
write_run (const char *name, guint64 slow_us)
{
  for (guint16 rank = 0; rank < 4; rank++)
    {
      TlTestTau tau = tl_test_tau_begin (rank, 0, FALSE, FALSE);
      guint64 work_us = rank == 3 ? slow_us : 1000;

      tl_test_tau_put (&tau, 0, TAU_MAIN, 1);
      tl_test_tau_span (&tau, 0, work_us, TAU_WORK);
      tl_test_tau_span (&tau, work_us, slow_us + 1, 9);
      tl_test_tau_put (&tau, slow_us + 1, TAU_MAIN, -1);
      tl_test_tau_put (&tau, slow_us + 1, TAU_CLOSE, 0);
      tl_test_tau_write (&tau, "9 MPI 0 \"MPI_Barrier()\" EntryExit\n");
      for (guint i = 0; i < 2; i++)
        {
          g_autofree char *file =
              g_strdup_printf (i == 0 ? "tautrace.%u.0.0.trc" : "events.%u.edf", rank);
          g_autofree char *moved = g_build_filename (name, file, NULL);

          g_assert_cmpint (rename (tl_test_path (file), tl_test_path (moved)), ==, 0);
        }
    }

  return tl_test_path (name);
}

static void
test_evidence (TlTestUi *ui, gconstpointer unused)
{
  TlDocument *document;
  GtkWidget *finding;
  guint n_chosen = 0;

  tl_test_ui_open (ui, write_run ("slow", 3000), "loaded:tau");
  document = tl_test_ui_get_document (ui);
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "Findings (1)") != NULL);
  tl_test_ui_input (ui, "key ctrl+6");
  finding = tl_test_ui_find_label (
      ui->window, "“work” takes 3 times as long on Rank 3; the others wait 6.00 ms");
  tl_test_ui_click (ui, finding);

  for (guint32 track = 0; track < tl_trace_get_n_tracks (tl_document_get_trace (document)); track++)
    {
      g_autofree char *path = tl_trace_dup_track_path (tl_document_get_trace (document), track);

      if (tl_filter_accepts_track (tl_document_get_filter (document), track))
        {
          g_assert_true (g_str_has_prefix (path, "Rank 3"));
          n_chosen++;
        }
    }
  g_assert_cmpuint (n_chosen, >, 0);
  g_assert_nonnull (tl_selection_get_highlight (tl_document_get_selection (document)));

  g_assert_null (tl_document_get_drawn_path (document));
  tl_test_ui_click (
      ui, tl_test_ui_find_label (tl_test_ui_find (ui->window, TL_TYPE_FINDINGS_PANE), "Draw"));
  g_assert_nonnull (tl_document_get_drawn_path (document));
}

static void
test_healthy (TlTestUi *ui, gconstpointer unused)
{
  tl_test_ui_open (ui, write_run ("even", 1000), "loaded:tau");
  tl_test_ui_input (ui, "key ctrl+6");
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "Nothing stands out") != NULL);
}

static void
test_leak (TlTestUi *ui, gconstpointer unused)
{
  tl_test_ui_open (ui, tl_test_source ("data/samples/leak.ctf"), "loaded:memtrace");
  tl_test_ui_input (ui, "key ctrl+6");
  tl_test_ui_click (ui, tl_test_ui_find_label (ui->window, "“Leak.new_session” keeps growing"));
  g_assert_true (tl_document_get_filter (tl_test_ui_get_document (ui))->charges_own_code);
  g_assert_false (tl_filter_is_all (tl_document_get_filter (tl_test_ui_get_document (ui))));
}

static GtkWindow *
compare_with (TlTestUi *ui, const char *path, const char *text)
{
  GtkWindow *window;

  tl_compare_window_present (GTK_WIDGET (ui->window), tl_test_ui_get_document (ui), path);
  tl_test_ui_await ((window = tl_test_ui_find_window (TL_TYPE_COMPARE_WINDOW)) != NULL);
  tl_test_ui_await (tl_test_ui_find_label (window, text) != NULL);
  return window;
}

static void
test_compare (TlTestUi *ui, gconstpointer unused)
{
  TlDocument *documents[2];
  gint64 begin_ns[2], end_ns[2];
  GtkWindow *window;
  GtkWidget *runs;

  tl_test_ui_open (ui, write_run ("even", 1000), "loaded:tau");
  window = compare_with (ui, write_run ("slow", 3000), "4.00 ms before, 12.0 ms after: +8.00 ms");

  runs = gtk_widget_get_ancestor (tl_test_ui_find (window, TL_TYPE_TIMELINE), GTK_TYPE_PANED);
  documents[0] = tl_plot_get_document (
      tl_test_ui_find (gtk_paned_get_start_child (GTK_PANED (runs)), TL_TYPE_TIMELINE));
  documents[1] = tl_plot_get_document (
      tl_test_ui_find (gtk_paned_get_end_child (GTK_PANED (runs)), TL_TYPE_TIMELINE));
  tl_document_zoom (documents[1], 3);
  for (guint i = 0; i < 2; i++)
    tl_document_get_visible (documents[i], &begin_ns[i], &end_ns[i]);
  g_assert_cmpint (end_ns[0] - begin_ns[0], <, 1100000);
  g_assert_cmpint (begin_ns[0], ==, begin_ns[1]);
  g_assert_cmpint (end_ns[0], ==, end_ns[1]);

  gtk_drop_down_set_selected (tl_test_ui_find (window, GTK_TYPE_DROP_DOWN), 2);
  tl_test_ui_settle (ui);
  g_assert_nonnull (tl_test_ui_find (window, TL_TYPE_CHANGE_FLAME));
  gtk_window_destroy (window);

  gtk_window_destroy (
      compare_with (ui, tl_test_write_text ("notes", "text"), "This is not a trace"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/findings-window/evidence", test_evidence);
  tl_test_ui_add ("/findings-window/healthy", test_healthy);
  tl_test_ui_add ("/findings-window/leak", test_leak);
  tl_test_ui_add ("/findings-window/compare", test_compare);
  return tl_test_ui_run ();
}
