/* Opening, failing, cancelling and closing. */

#include "tl-info-window.h"
#include "tl-page.h"
#include "tl-settings.h"
#include "tl-test-tau.h"
#include "tl-test-ui.h"
#include "tl-timeline.h"

#include <glib/gstdio.h>
#include <sys/xattr.h>
#include <unistd.h>

static AdwTabView *
get_tabs (TlTestUi *ui)
{
  return tl_test_ui_find (ui->window, ADW_TYPE_TAB_VIEW);
}

static void
test_tabs (TlTestUi *ui, gconstpointer unused)
{
  const char *const names[] = { "data/samples/halo/events.0.edf", "data/samples/leak.ctf",
                                "data/samples/halo/tautrace.3.0.0.trc", "LICENSE" };
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  gpointer trace;

  g_assert_true (tl_test_ui_has_status (ui, "empty"));
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "Halo Exchange"));

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    g_ptr_array_add (files, g_file_new_for_path (tl_test_source (names[i])));
  tl_window_open (ui->window, (GFile **) files->pdata, files->len);
  tl_test_ui_await (tl_test_ui_has_status (ui, "loaded:tau"));
  g_assert_cmpint (adw_tab_view_get_n_pages (get_tabs (ui)), ==, 3);

  /* Closing a tab frees its trace. */
  trace = tl_document_get_trace (tl_test_ui_get_document (ui));
  g_object_add_weak_pointer (trace, &trace);
  tl_test_ui_input (ui, "key w v ctrl+w");
  tl_test_ui_await (trace == NULL);

  g_assert_true (tl_test_ui_has_status (ui, "failed"));
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "LICENSE: This is not a trace"));
  tl_test_ui_input (ui, "key ctrl+w");
  tl_test_ui_await (tl_test_ui_has_status (ui, "loaded:memtrace"));
  tl_test_ui_input (ui, "key ctrl+w");
  g_assert_true (tl_test_ui_has_status (ui, "empty"));
}

static void
test_partial (TlTestUi *ui, gconstpointer unused)
{
  TlTestTau tau = tl_test_tau_begin (0, 0, FALSE, FALSE);

  tl_test_tau_put (&tau, 10, TAU_MAIN, 1);
  tl_test_tau_trigger (&tau, 20, 9, 1);
  tl_test_ui_open (ui,
                   tl_test_tau_write (&tau, "9 TAUEVENT 0 \"<b>Key & | %n</i>\" TriggerValue\n"),
                   "loaded:tau");
  g_assert_nonnull (tl_test_ui_find (ui->window, TL_TYPE_TIMELINE));
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "This trace is incomplete"));

  tl_test_ui_click (ui, tl_test_ui_find_label (ui->window, "Show Warnings"));
  tl_test_ui_await (tl_test_ui_find_window (TL_TYPE_INFO_WINDOW) != NULL);
  tl_test_ui_await (tl_test_ui_find_label (tl_test_ui_find_window (TL_TYPE_INFO_WINDOW),
                                           "tautrace.0.0.0.trc: A function was never left")
                    != NULL);
  tl_test_ui_input (ui, "key Escape");
  tl_test_ui_await (gtk_window_is_active (GTK_WINDOW (ui->window)));

  tl_test_ui_input (ui, "key ctrl+i");
  tl_test_ui_await (tl_test_ui_find_window (TL_TYPE_INFO_WINDOW) != NULL);
  g_assert_nonnull (
      tl_test_ui_find_label (tl_test_ui_find_window (TL_TYPE_INFO_WINDOW), "<b>Key &"));
  g_assert_nonnull (tl_test_ui_find_label (tl_test_ui_find_window (TL_TYPE_INFO_WINDOW), "%n</i>"));
  tl_test_ui_input (ui, "key Escape");
}

static void
test_choice (TlTestUi *ui, gconstpointer unused)
{
  g_autoptr (GBytes) tiny = tl_test_read (tl_test_source ("tests/data/tiny.ctf"));

  tl_test_write ("a.ctf", g_bytes_get_data (tiny, NULL), g_bytes_get_size (tiny));
  tl_test_write ("<b> & b.ctf", g_bytes_get_data (tiny, NULL), g_bytes_get_size (tiny));
  tl_test_ui_open (ui, tl_test_path (""), "empty");
  tl_test_ui_settle (ui);

  tl_test_ui_click (ui, tl_test_ui_find_label (ui->window, "<b> & b.ctf"));
  tl_test_ui_await (tl_test_ui_has_status (ui, "loaded:memtrace"));
  g_assert_true (g_str_has_prefix (gtk_window_get_title (GTK_WINDOW (ui->window)), "<b> & b.ctf"));
}

/* A sparse file of a terabyte, which no machine reads before the button is pressed. */
static void
test_cancel (TlTestUi *ui, gconstpointer unused)
{
  TlTestTau tau = tl_test_tau_begin (0, 0, FALSE, FALSE);
  const char *path = tl_test_tau_write (&tau, "0 TRACER 0 \"NOTHING\" none\n");
  GtkProgressBar *bar;
  gpointer page;

  g_assert_cmpint (truncate (path, (off_t) 1 << 40), ==, 0);
  tl_test_ui_open (ui, path, "loading");
  tl_test_ui_settle (ui);

  bar = tl_test_ui_find (ui->window, GTK_TYPE_PROGRESS_BAR);
  tl_test_ui_await (gtk_progress_bar_get_fraction (bar) > 0);
  g_assert_true (g_str_has_suffix (gtk_progress_bar_get_text (bar), " of 1 TiB"));

  page = tl_test_ui_find (ui->window, TL_TYPE_PAGE);
  g_object_add_weak_pointer (page, &page);
  tl_test_ui_click (ui, tl_test_ui_find_label (ui->window, "Cancel"));
  g_assert_true (tl_test_ui_has_status (ui, "empty"));
  tl_test_ui_await (page == NULL);
}

static void
test_views_without_data (TlTestUi *ui, gconstpointer unused)
{
  tl_test_ui_open (ui, tl_test_source ("tests/data/tau-profile-callpath"), "loaded:tau");
  g_assert_nonnull (tl_test_ui_find (ui->window, GTK_TYPE_LIST_VIEW));
  g_assert_null (tl_test_ui_find_label (ui->window, "TAU_TRACE=1"));

  tl_test_ui_input (ui, "key ctrl+1 ctrl+2 w v");
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "Run the program with TAU_TRACE=1"));
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "tau_exec -memory"));
  g_assert_true (tl_filter_is_all (tl_document_get_filter (tl_test_ui_get_document (ui))));
}

static void
test_remote (TlTestUi *ui, gconstpointer unused)
{
  g_autoptr (GFile) file = g_file_new_for_uri ("unknown-scheme:///trace.ctf");

  tl_window_open (ui->window, &file, 1);
  tl_test_ui_settle (ui);
  g_assert_true (tl_test_ui_has_status (ui, "failed"));
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "Only files on this computer"));
}

static void
test_already_open (TlTestUi *ui, gconstpointer unused)
{
  TlDocument *first;

  tl_test_ui_open (ui, tl_test_source ("data/samples/halo"), "loaded:tau");
  first = tl_test_ui_get_document (ui);
  tl_test_ui_open (ui, tl_test_source ("data/samples/leak.ctf"), "loaded:memtrace");

  tl_test_ui_open (ui, tl_test_source ("data/samples/halo/events.2.edf"), "loaded:tau");
  g_assert_true (tl_test_ui_get_document (ui) == first);
  g_assert_true (TL_IS_TIMELINE (gtk_window_get_focus (GTK_WINDOW (ui->window))));
  g_assert_cmpint (adw_tab_view_get_n_pages (get_tabs (ui)), ==, 2);
}

static const char *
record_run (guint64 duration_us)
{
  TlTestTau tau = tl_test_tau_begin (0, 0, FALSE, FALSE);

  for (guint64 time_us = 0; time_us < duration_us; time_us++)
    tl_test_tau_span (&tau, time_us, time_us + 1, TAU_WORK);
  return tl_test_tau_write (&tau, "");
}

static void
test_recorded_anew (TlTestUi *ui, gconstpointer unused)
{
  TlTrace *trace;

  tl_test_ui_open (ui, record_run (10), "loaded:tau");
  tl_test_ui_open (ui, record_run (20), "loaded:tau");
  trace = tl_document_get_trace (tl_test_ui_get_document (ui));
  g_assert_cmpint (tl_trace_get_end_ns (trace) - tl_trace_get_begin_ns (trace), ==, 20000);
  g_assert_cmpint (adw_tab_view_get_n_pages (get_tabs (ui)), ==, 2);
}

static gsize
count_recent (void)
{
  g_autoptr (GVariant) traces = g_settings_get_value (tl_get_settings (), "recent-traces");

  return g_variant_n_children (traces);
}

static GtkWidget *
find_row (TlTestUi *ui, const char *title)
{
  tl_test_ui_await (tl_test_ui_find_label (ui->window, title) != NULL);
  tl_test_ui_settle (ui);
  return gtk_widget_get_ancestor (tl_test_ui_find_label (ui->window, title), ADW_TYPE_ACTION_ROW);
}

static void
test_recent (TlTestUi *ui, gconstpointer unused)
{
  g_autoptr (GBytes) tiny = tl_test_read (tl_test_source ("tests/data/tiny.ctf"));

  g_assert_null (tl_test_ui_find_label (ui->window, "Recent"));
  tl_test_ui_open (
      ui, tl_test_write ("<i>&\xff.ctf", g_bytes_get_data (tiny, NULL), g_bytes_get_size (tiny)),
      "loaded:memtrace");
  tl_test_ui_open (ui, tl_test_source ("LICENSE"), "failed");
  tl_test_ui_open (ui, tl_test_source ("tests/data/tau-profile-callpath"), "loaded:tau");
  g_assert_cmpuint (count_recent (), ==, 2);

  tl_test_ui_reopen (ui);
  tl_test_ui_click (ui, tl_test_ui_find (find_row (ui, "tau-profile-callpath"), GTK_TYPE_BUTTON));
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "tau-profile-callpath") == NULL);
  tl_test_ui_click (ui, find_row (ui, "<i>&"));
  tl_test_ui_await (tl_test_ui_has_status (ui, "loaded:memtrace"));
  g_assert_cmpuint (count_recent (), ==, 1);

  g_settings_set_boolean (tl_get_settings (), "remember-recent-traces", FALSE);
  tl_test_ui_open (ui, tl_test_source ("data/samples/halo"), "loaded:tau");
  g_assert_cmpuint (count_recent (), ==, 1);
}

/* Lays a file out alone, as the document portal does for a sandbox. */
static char *
hand_over (const char *id, const char *source)
{
  g_autoptr (GBytes) bytes = tl_test_read (tl_test_source (source));
  g_autofree char *folder = g_build_filename (g_get_user_runtime_dir (), "doc", id, NULL);
  char *path = g_strconcat (folder, strrchr (source, '/'), NULL);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_assert_true (g_file_set_contents (path, g_bytes_get_data (bytes, NULL),
                                      (gssize) g_bytes_get_size (bytes), NULL));
  return path;
}

static void
test_lone_file (TlTestUi *ui, gconstpointer unused)
{
  g_autofree char *records = hand_over ("test-1", "data/samples/halo/tautrace.0.0.0.trc");
  g_autofree char *node = hand_over ("test-2", "data/samples/tasks/prof_0.gz");

  tl_test_ui_open (ui, tl_test_source ("LICENSE"), "failed");
  g_assert_null (tl_test_ui_find_label (ui->window, "Choose the Trace’s Folder"));

  tl_test_ui_open (ui, records, "failed");
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "events.0.edf"));
  g_assert_true (
      gtk_widget_is_sensitive (tl_test_ui_find_label (ui->window, "Choose the Trace’s Folder")));

  tl_test_ui_open (ui, node, "loaded:legion");
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "Choose the Trace’s Folder") != NULL);
}

static void
test_real_path (TlTestUi *ui, gconstpointer unused)
{
  g_autofree char *stand_in = hand_over ("test-3", "data/samples/halo/tautrace.0.0.0.trc");
  const char *real = tl_test_source ("data/samples/halo/tautrace.0.0.0.trc");

  if (setxattr (stand_in, "user.document-portal.host-path", real, strlen (real), 0) != 0)
    {
      g_test_skip ("The file system has no extended attributes");
      return;
    }

  tl_test_ui_open (ui, stand_in, "loaded:tau");
  g_assert_true (g_str_has_prefix (gtk_window_get_title (GTK_WINDOW (ui->window)), "halo"));
}

static void
test_dialogs (TlTestUi *ui, gconstpointer unused)
{
  const struct
  {
    const char *action;
    GType type;
  } dialogs[] = { { "win.show-help-overlay", GTK_TYPE_SHORTCUTS_WINDOW },
                  { "app.about", ADW_TYPE_ABOUT_WINDOW } };

  for (guint i = 0; i < G_N_ELEMENTS (dialogs); i++)
    {
      g_assert_true (gtk_widget_activate_action (GTK_WIDGET (ui->window), dialogs[i].action, NULL));
      tl_test_ui_await (tl_test_ui_find_window (dialogs[i].type) != NULL);
      gtk_window_close (tl_test_ui_find_window (dialogs[i].type));
      tl_test_ui_await (gtk_window_is_active (GTK_WINDOW (ui->window)));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/window/tabs", test_tabs);
  tl_test_ui_add ("/window/partial", test_partial);
  tl_test_ui_add ("/window/choice", test_choice);
  tl_test_ui_add ("/window/cancel", test_cancel);
  tl_test_ui_add ("/window/views-without-data", test_views_without_data);
  tl_test_ui_add ("/window/remote", test_remote);
  tl_test_ui_add ("/window/already-open", test_already_open);
  tl_test_ui_add ("/window/recorded-anew", test_recorded_anew);
  tl_test_ui_add ("/window/recent", test_recent);
  tl_test_ui_add ("/window/lone-file", test_lone_file);
  tl_test_ui_add ("/window/real-path", test_real_path);
  tl_test_ui_add ("/window/dialogs", test_dialogs);
  return tl_test_ui_run ();
}
