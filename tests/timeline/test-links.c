/* What one view selects, the others show. */

#include "tl-legend-pane.h"
#include "tl-matrix-view.h"
#include "tl-minimap.h"
#include "tl-overview-view.h"
#include "tl-pictures.h"
#include "tl-selection-bar.h"
#include "tl-statistics-pane.h"
#include "tl-test-views.h"
#include "tl-timeline.h"

#define await_label(widget, part) tl_test_ui_await (tl_test_ui_find_label (widget, part) != NULL)

static TlSelection *
get_selection (TlTestUi *ui)
{
  return tl_document_get_selection (tl_test_ui_get_document (ui));
}

static TlTrace *
get_trace (TlTestUi *ui)
{
  return tl_document_get_trace (tl_test_ui_get_document (ui));
}

static const char *
get_focus_name (TlTestUi *ui)
{
  const TlFocus *focus = tl_selection_get_focus (get_selection (ui));

  return focus != NULL ? tl_trace_get_context_function (get_trace (ui), focus->context)->label
                       : NULL;
}

static void
assert_visible (TlTestUi *ui, double begin_us, double end_us)
{
  gint64 begin_ns, end_ns, origin_ns = tl_trace_get_begin_ns (get_trace (ui));

  tl_document_get_visible (tl_test_ui_get_document (ui), &begin_ns, &end_ns);
  g_assert_cmpfloat_with_epsilon ((double) (begin_ns - origin_ns), begin_us * US, 3 * US);
  g_assert_cmpfloat_with_epsilon ((double) (end_ns - origin_ns), end_us * US, 3 * US);
}

static gboolean
shows_work (TlPlot *timeline)
{
  return tl_test_ui_get_pixel (timeline, tl_test_get_x (timeline, 390), STRIP_Y (0, 1))
         == tl_test_get_color ("work", TL_ROLE_USER);
}

static void
test_typed_range (TlTestUi *ui, gconstpointer unused)
{
  GtkWidget *minimap;

  tl_test_open_ranks (ui);
  tl_test_ui_input (ui, "key ctrl+r");
  tl_test_ui_input (ui, "type 100us");
  tl_test_ui_input (ui, "key Tab");
  tl_test_ui_input (ui, "type 0.3ms");
  tl_test_ui_input (ui, "key Return");
  assert_visible (ui, 100, 300);

  tl_test_ui_input (ui, "key ctrl+z");
  assert_visible (ui, 0, 1000);
  tl_test_ui_input (ui, "key ctrl+shift+z");
  assert_visible (ui, 100, 300);

  minimap = tl_test_ui_find (ui->window, TL_TYPE_MINIMAP);
  tl_test_ui_drag (ui, minimap, 0.2 * gtk_widget_get_width (minimap), 10,
                   0.7 * gtk_widget_get_width (minimap), 10);
  assert_visible (ui, 600, 800);
}

static void
test_search (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = tl_test_open_ranks (ui);

  tl_test_ui_input (ui, "key ctrl+f");
  tl_test_ui_input (ui, "type wait");
  await_label (ui->window, "1 match");
  tl_test_ui_await (!shows_work (timeline));

  tl_test_ui_input (ui, "key Return");
  g_assert_cmpstr (get_focus_name (ui), ==, "MPI_Wait()");
  g_assert_cmpuint (tl_test_get_selected (ui), ==, 1);

  tl_test_ui_click (
      ui, tl_test_ui_find (tl_test_ui_find (ui->window, TL_TYPE_SELECTION_BAR), GTK_TYPE_BUTTON));
  g_assert_null (tl_selection_get_highlight (get_selection (ui)));
}

static void
test_steps (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = tl_test_open_ranks (ui);

  tl_test_ui_input_at (ui, timeline, tl_test_get_x (timeline, 300), STRIP_Y (0, 1), "click 1");
  tl_test_ui_input (ui, "key i");
  g_assert_cmpstr (get_focus_name (ui), ==, "main");
  g_assert_cmpuint (tl_test_get_selected (ui), ==, 0);
  tl_test_ui_input (ui, "key k");
  g_assert_cmpstr (get_focus_name (ui), ==, "work");
}

static const char *
get_first_cell (GtkWidget *pane)
{
  return gtk_inscription_get_text (tl_test_ui_find (pane, GTK_TYPE_INSCRIPTION));
}

static void
test_statistics (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = tl_test_open_ranks (ui);
  GtkWidget *pane;

  tl_test_ui_input (ui, "key ctrl+4");
  pane = tl_test_ui_find (ui->window, TL_TYPE_STATISTICS_PANE);
  await_label (pane, "1.40 ms");
  g_assert_cmpstr (get_first_cell (pane), ==, "main");
  tl_test_ui_click (ui, tl_test_ui_find_label (pane, "Self"));
  g_assert_cmpstr (get_first_cell (pane), ==, "work");

  tl_test_ui_double_click (ui, timeline, tl_test_get_x (timeline, 300), STRIP_Y (0, 1));
  tl_test_ui_await (tl_test_ui_find_label (pane, "MPI_Wait()") == NULL);
  tl_test_ui_input (ui, "key Escape");
  await_label (pane, "MPI_Wait()");

  tl_test_ui_double_click (ui, tl_test_ui_find_label (pane, "MPI_Wait()"), 5, 5);
  g_assert_cmpstr (tl_selection_get_highlight (get_selection (ui))->label, ==, "MPI_Wait()");

  gtk_widget_activate_action (pane, "statistics.table", "u", 1);
  await_label (pane, "Rank 1");
  tl_test_ui_double_click (ui, tl_test_ui_find_label (pane, "Rank 1"), 5, 5);
  tl_test_ui_input (ui, "key ctrl+3");
  tl_test_assert_rows (ui, "main .MPI_Wait()");
}

static void
test_matrix (TlTestUi *ui, gconstpointer unused)
{
  const TlFocus *focus;

  tl_test_ui_open (ui, tl_test_source ("data/samples/ring.rlog"), "loaded:rlog");
  tl_test_ui_input (ui, "key ctrl+5");
  g_assert_nonnull (tl_test_ui_find (ui->window, TL_TYPE_MATRIX_VIEW));
  tl_test_ui_input (ui, "key Right Return");
  g_assert_nonnull (strstr (tl_selection_get_route (get_selection (ui))->label, "Rank 1"));

  tl_test_ui_input (ui, "key n");
  focus = tl_selection_get_focus (get_selection (ui));
  g_assert_cmpuint (((const guint8 *) g_bytes_get_data (
                        tl_selection_get_route (get_selection (ui))->ends, NULL))[focus->track],
                    ==, TL_ROUTE_SENDS);

  tl_test_ui_input (ui, "key Escape");
  g_assert_null (tl_selection_get_route (get_selection (ui)));
}

static void
test_legend (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = tl_test_open_ranks (ui);
  GtkWidget *legend, *row;

  tl_test_ui_input (ui, "key ctrl+l");
  legend = tl_test_ui_find (ui->window, TL_TYPE_LEGEND_PANE);
  await_label (legend, "work");
  g_assert_true (shows_work (timeline));

  row = gtk_widget_get_parent (tl_test_ui_find_label (legend, "work"));
  tl_test_ui_click (ui, tl_test_ui_find (row, GTK_TYPE_CHECK_BUTTON));
  g_assert_false (shows_work (timeline));
  tl_test_ui_click (ui, tl_test_ui_find_label (ui->window, "1 hidden colour"));
  g_assert_true (shows_work (timeline));

  tl_test_ui_double_click (ui, timeline, tl_test_get_x (timeline, 300), STRIP_Y (0, 1));
  tl_test_ui_await (tl_test_ui_find_label (legend, "MPI_Wait()") == NULL);
}

static void
test_rows (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = tl_test_open_ranks (ui);

  tl_test_ui_input (ui, "key Home shift+Down");
  g_assert_false (shows_work (timeline));
  tl_test_ui_input (ui, "key p");
  g_assert_true (shows_work (timeline));
  tl_test_ui_input (ui, "key Delete");
  g_assert_false (shows_work (timeline));
  tl_test_ui_click (ui, tl_test_ui_find_label (ui->window, "1 hidden row"));
  g_assert_true (shows_work (timeline));
}

static void
test_overview (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *overview;

  tl_test_open_ranks (ui);
  tl_test_ui_input (ui, "key ctrl+b");
  overview = tl_test_ui_find (ui->window, TL_TYPE_OVERVIEW_VIEW);
  g_assert_cmphex (
      tl_test_ui_get_pixel (overview, tl_test_get_x (overview, 390), TL_RULER_HEIGHT + 2), ==,
      tl_test_get_color ("work", TL_ROLE_USER));

  tl_test_ui_drag (ui, overview, tl_test_get_x (overview, 550), TL_RULER_HEIGHT + 2,
                   tl_test_get_x (overview, 800), TL_RULER_HEIGHT + 2);
  tl_test_assert_rows (ui, "main .MPI_Wait()");
}

static gboolean
file_starts_with (GFile *file, const char *prefix)
{
  g_autofree char *text = NULL;

  return g_file_get_contents (g_file_peek_path (file), &text, NULL, NULL)
         && g_str_has_prefix (text, prefix);
}

static void
test_pictures (TlTestUi *ui, gconstpointer unused)
{
  static const char *const kinds[][2] = { { "out/a.png", "\x89PNG" },
                                          { "out/b.svg", "<?xml" },
                                          { "out/c.pdf", "%PDF" } };
  GtkWidget *timeline = GTK_WIDGET (tl_test_open_ranks (ui));

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (tl_test_path (kinds[i][0]));

      tl_pictures_save (i == 1 ? tl_test_get_tree (ui) : timeline, file);
      tl_test_ui_await (file_starts_with (file, kinds[i][1]));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/links/typed-range", test_typed_range);
  tl_test_ui_add ("/links/search", test_search);
  tl_test_ui_add ("/links/steps", test_steps);
  tl_test_ui_add ("/links/statistics", test_statistics);
  tl_test_ui_add ("/links/matrix", test_matrix);
  tl_test_ui_add ("/links/legend", test_legend);
  tl_test_ui_add ("/links/rows", test_rows);
  tl_test_ui_add ("/links/overview", test_overview);
  tl_test_ui_add ("/links/pictures", test_pictures);
  return tl_test_ui_run ();
}
