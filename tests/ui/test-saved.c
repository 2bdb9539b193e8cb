/* What a user marks comes back, from this release and from every earlier one. */

#include "tl-test-views.h"
#include "tl-trace-view.h"
#include "tl-view-file.h"

#include <glib/gstdio.h>

static TlViewKeeper *
get_keeper (TlTestUi *ui)
{
  return tl_trace_view_get_keeper (tl_test_ui_find (ui->window, TL_TYPE_TRACE_VIEW));
}

static char *
read_text (const char *path)
{
  char *text = NULL;

  g_file_get_contents (path, &text, NULL, NULL);
  return text;
}

static char *
export_view (TlTestUi *ui)
{
  g_autoptr (GFile) file = g_file_new_for_path (tl_test_path ("views/out.tlview"));

  g_file_delete (file, NULL, NULL);
  tl_view_keeper_export (get_keeper (ui), file);
  tl_test_ui_await (g_file_query_exists (file, NULL));
  tl_test_ui_settle (ui);
  return read_text (g_file_peek_path (file));
}

static void
add_bookmark (TlTestUi *ui)
{
  tl_test_ui_input (ui, "key ctrl+d");
  tl_test_ui_input (ui, "type <b>&%n");
  tl_test_ui_input (ui, "key Return");
}

static void
test_bookmark (TlTestUi *ui, gconstpointer unused)
{
  gint64 origin_ns;

  tl_test_open_ranks (ui);
  origin_ns = tl_trace_get_begin_ns (tl_document_get_trace (tl_test_ui_get_document (ui)));
  tl_document_select_times (tl_test_ui_get_document (ui), origin_ns + 200000, origin_ns + 400000);
  add_bookmark (ui);

  tl_test_ui_reopen (ui);
  tl_test_ui_open (ui, tl_test_path ("events.1.edf"), "loaded:tau");
  g_assert_true (tl_filter_is_all (tl_document_get_filter (tl_test_ui_get_document (ui))));
  tl_test_ui_input (ui, "key ctrl+d");
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "<b>&%n"));
  gtk_widget_activate (gtk_widget_get_ancestor (tl_test_ui_find_label (ui->window, "<b>&%n"),
                                                GTK_TYPE_LIST_BOX_ROW));
  tl_test_ui_settle (ui);
  g_assert_cmpint (tl_document_get_filter (tl_test_ui_get_document (ui))->begin_ns, ==,
                   origin_ns + 200000);
  g_assert_cmpint (tl_document_get_filter (tl_test_ui_get_document (ui))->end_ns, ==,
                   origin_ns + 400000);
}

/* A fixture is written again as it was read. All but the user's place outlasts reopening. */
static void
check_fixture (TlTestUi *ui, const char *fixture, const char *trace, const char *status)
{
  g_autoptr (GFile) file = g_file_new_for_path (tl_test_source (fixture));
  g_autofree char *expected = read_text (tl_test_source (fixture)), *imported = NULL, *kept = NULL;
  g_auto (GStrv) lines = g_strsplit (expected, "\n", -1);

  tl_test_ui_open (ui, tl_test_source (trace), status);
  tl_view_keeper_import (get_keeper (ui), file);
  tl_test_ui_settle (ui);
  imported = export_view (ui);
  g_assert_cmpstr (imported, ==, expected);

  tl_test_ui_reopen (ui);
  tl_test_ui_open (ui, tl_test_source (trace), status);
  kept = export_view (ui);
  for (guint i = 0; lines[i] != NULL; i++)
    if (!g_regex_match_simple ("^(\\[|tracks=|start-ns=|end-ns=)", lines[i], 0, 0))
      g_assert_nonnull (strstr (kept, lines[i]));
}

static void
test_version_1 (TlTestUi *ui, gconstpointer unused)
{
  check_fixture (ui, "tests/data/views/version-1-halo.tlview", "data/samples/halo", "loaded:tau");
  g_assert_nonnull (tl_test_ui_find_label (ui->window, "exchange"));
  check_fixture (ui, "tests/data/views/version-1-leak.tlview", "data/samples/leak.ctf",
                 "loaded:memtrace");
}

/* Returns what is stored for the trace after the user has added a bookmark. */
static char *
edit_stored (TlTestUi *ui, const char *stored, const char *complaint)
{
  g_autofree char *path = NULL, *folder = NULL;

  tl_test_open_ranks (ui);
  path = tl_view_file_dup_path (tl_document_get_path (tl_test_ui_get_document (ui)));
  folder = g_path_get_dirname (path);
  tl_test_ui_reopen (ui);
  g_mkdir_with_parents (folder, 0700);
  g_assert_true (g_file_set_contents (path, stored, -1, NULL));

  tl_test_open_ranks (ui);
  tl_test_ui_await (complaint == NULL || tl_test_ui_find_label (ui->window, complaint) != NULL);
  add_bookmark (ui);
  tl_test_ui_reopen (ui);
  return read_text (path);
}

static void
test_never_overwritten (TlTestUi *ui, gconstpointer unused)
{
  static const char *const cases[][2] = {
    { "[Traceloom View]\nversion=2\n\n[End]\n", "later release" },
    { "[Traceloom View]\nversion=1\n\n[bookmark 1]\nname=cut", "damaged" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *after = edit_stored (ui, cases[i][0], cases[i][1]);

      g_assert_cmpstr (after, ==, cases[i][0]);
    }
}

static void
test_leftovers (TlTestUi *ui, gconstpointer unused)
{
  g_autofree char *after = edit_stored (
      ui,
      "[Traceloom View]\nversion=1\n[row 1]\nof=track:Rank 99\npinned=1\n[novelty 2]\na=b\n[End]\n",
      NULL);

  g_assert_nonnull (strstr (after, "name=<b>&%n\n"));
  g_assert_nonnull (strstr (after, "]\nof=track:Rank 99\npinned=1\n"));
  g_assert_nonnull (strstr (after, "[novelty 3]\na=b\n"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/saved/bookmark", test_bookmark);
  tl_test_ui_add ("/saved/version-1", test_version_1);
  tl_test_ui_add ("/saved/never-overwritten", test_never_overwritten);
  tl_test_ui_add ("/saved/leftovers", test_leftovers);
  return tl_test_ui_run ();
}
