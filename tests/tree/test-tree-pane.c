/* The call tree in the window. */

#include "tl-column-chooser.h"
#include "tl-flame-painter.h"
#include "tl-flame-view.h"
#include "tl-formula-editor.h"
#include "tl-settings.h"
#include "tl-spread-view.h"
#include "tl-test-views.h"
#include "tl-timeline.h"
#include "tl-tree-export.h"
#include "tl-tree-pane.h"
#include "tl-tree-row.h"

static void
test_tree (TlTestUi *ui, gconstpointer unused)
{
  tl_test_open_ranks (ui);

  tl_test_ui_input (ui, "key ctrl+3");
  tl_test_ui_input (ui, "key Down Down");
  g_assert_cmpuint (tl_test_get_selected (ui), ==, 2);
  tl_test_ui_input (ui, "key Left");
  g_assert_cmpuint (tl_test_get_selected (ui), ==, 0);
  tl_test_ui_input (ui, "key Down");
  g_assert_cmpuint (tl_test_get_selected (ui), ==, 1);
  tl_test_ui_input (ui, "key Up Left");
  tl_test_assert_rows (ui, "main");
  tl_test_ui_input_at (ui, tl_test_ui_find (tl_test_get_tree (ui), TL_TYPE_TREE_ROW), 8, 10,
                       "click 1");
  tl_test_assert_rows (ui, "main .MPI_Wait() .work");

  /* The first click on a header puts the greatest first, and the second the least. */
  tl_test_ui_input (ui, "key b");
  tl_test_assert_rows (ui, "main MPI_Wait() work");
  tl_test_ui_click (ui, tl_test_ui_find_label (tl_test_get_tree (ui), "Time\ninclusive"));
  tl_test_assert_rows (ui, "main MPI_Wait() work");
  tl_test_ui_forget_clicks (ui);
  tl_test_ui_input (ui, "click 1");
  tl_test_assert_rows (ui, "work MPI_Wait() main");

  tl_test_ui_input (ui, "key ctrl+1");
  tl_test_ui_input (ui, "key ctrl+3");
  tl_test_ui_input (ui, "key Home Right");
  tl_test_assert_rows (ui, "work .main MPI_Wait() main");
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 1, 0).inclusive, ==, 200 * US);

  gtk_widget_activate_action (GTK_WIDGET (tl_test_get_tree (ui)), "tree.sort", "(ub)", TL_NONE,
                              FALSE);
  tl_test_ui_settle (ui);
  tl_test_assert_rows (ui, "main MPI_Wait() work .main");
}

static void
test_deep (TlTestUi *ui, gconstpointer unused)
{
  tl_test_ui_open (ui, tl_test_source ("tests/data/deep-recursion.ctf"), "loaded:memtrace");
  tl_test_ui_input (ui, "key ctrl+1");
  tl_test_ui_input (ui, "key End Right End Next ctrl+3");
  tl_test_ui_input (ui, "key asterisk");
  g_assert_cmpuint (g_list_model_get_n_items (tl_test_get_rows (ui)), >, 72000);

  tl_test_ui_input (ui, "key End");
  g_assert_cmpuint (tl_test_get_selected (ui), ==,
                    g_list_model_get_n_items (tl_test_get_rows (ui)) - 1);
}

static gboolean
has_label (gpointer widget, const char *part)
{
  return tl_test_ui_find_label (widget, part) != NULL;
}

static void
test_chooser (TlTestUi *ui, gconstpointer unused)
{
  GtkWidget *chooser, *button;

  tl_test_ui_open (ui, tl_test_source ("data/samples/heat"), "loaded:hpctoolkit");
  g_assert_true (has_label (tl_test_get_tree (ui), "CPUTIME"));
  gtk_widget_activate_action (GTK_WIDGET (tl_test_get_tree (ui)), "tree.choose-columns", NULL);
  tl_test_ui_await ((chooser = tl_test_ui_find (ui->window, TL_TYPE_COLUMN_CHOOSER)) != NULL);
  tl_test_ui_await (has_label (chooser, "Bytes Freed"));

  gtk_editable_set_text (tl_test_ui_find (chooser, GTK_TYPE_SEARCH_ENTRY), "cputime");
  tl_test_ui_await (!has_label (chooser, "Bytes Freed") && has_label (chooser, "CPUTIME"));
  button = tl_test_ui_find (chooser, GTK_TYPE_CHECK_BUTTON);
  g_assert_true (gtk_check_button_get_active (GTK_CHECK_BUTTON (button)));

  /* It is the sorted one, so another has to take over. */
  gtk_check_button_set_active (GTK_CHECK_BUTTON (button), FALSE);
  tl_test_ui_await (!has_label (tl_test_get_tree (ui), "CPUTIME (sec)\n"));
  gtk_check_button_set_active (GTK_CHECK_BUTTON (button), TRUE);
  tl_test_ui_await (has_label (tl_test_get_tree (ui), "CPUTIME (sec)\n"));

  gtk_editable_set_text (tl_test_ui_find (chooser, GTK_TYPE_SEARCH_ENTRY), "no such thing");
  tl_test_ui_await (has_label (chooser, "No metric matches"));
  gtk_popover_popdown (GTK_POPOVER (chooser));
}

static TlTreeState *
get_state (TlTestUi *ui)
{
  return tl_tree_pane_get_state (TL_TREE_PANE (tl_test_get_tree (ui)));
}

static const char *
get_picked (TlTestUi *ui)
{
  const TlTreePick *pick = tl_tree_state_get_question (get_state (ui))->from;

  return pick != NULL ? tl_trace_get_function (tl_document_get_trace (tl_test_ui_get_document (ui)),
                                               pick->node.function)
                            ->label
                      : NULL;
}

static void
test_reshape (TlTestUi *ui, gconstpointer unused)
{
  tl_test_open_ranks (ui);
  tl_test_ui_input (ui, "key ctrl+3");
  tl_test_ui_input (ui, "key Down r");
  tl_test_assert_rows (ui, ".MPI_Wait()");
  g_assert_true (has_label (tl_test_get_tree (ui), "Root: MPI_Wait()"));
  tl_test_ui_input (ui, "key BackSpace");
  tl_test_assert_rows (ui, "main .MPI_Wait() .work");

  tl_test_ui_input (ui, "key Delete");
  tl_test_assert_rows (ui, "main .work");
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, 0).exclusive, ==, 1800 * US);
  tl_test_ui_click (ui, tl_test_ui_find_label (tl_test_get_tree (ui), "MPI_Wait()"));
  tl_test_assert_rows (ui, "main .MPI_Wait() .work");

  tl_test_ui_input (ui, "key m");
  tl_test_assert_rows (ui, "main MPI_Wait() work");
  tl_test_ui_input (ui, "key ctrl+f");
  tl_test_ui_input (ui, "type wor");
  tl_test_ui_await (has_label (tl_test_get_tree (ui), "of the total"));
  tl_test_ui_await (g_strcmp0 (get_picked (ui), "work") == 0);
}

static void
test_flame (TlTestUi *ui, gconstpointer unused)
{
  GtkWidget *flame;
  double x, y = 2.5 * TL_FLAME_ROW_HEIGHT;

  tl_test_open_ranks (ui);
  tl_test_ui_input (ui, "key ctrl+3");
  tl_test_ui_input (ui, "key g");
  flame = tl_test_ui_find (ui->window, TL_TYPE_FLAME_VIEW);
  x = gtk_widget_get_width (flame);
  g_assert_cmphex (tl_test_ui_get_pixel (flame, (int) (0.29 * x), (int) y - 8), ==,
                   tl_test_get_color ("work", TL_ROLE_USER));

  tl_test_ui_input (ui, "key Down Down Right");
  g_assert_cmpstr (get_picked (ui), ==, "work");
  tl_test_ui_input (ui, "key Return");
  g_assert_cmphex (tl_test_ui_get_pixel (flame, (int) (0.8 * x), (int) y), ==,
                   tl_test_get_color ("work", TL_ROLE_USER));
  tl_test_ui_input (ui, "key BackSpace");

  tl_test_ui_input_at (ui, flame, 0.1 * x, y, "click 1");
  g_assert_cmpstr (get_picked (ui), ==, "MPI_Wait()");
  gtk_widget_activate_action (flame, "tree.callers", NULL);
  tl_test_ui_await (has_label (tl_test_get_tree (ui), "Callers and callees of MPI_Wait()"));
}

static void
test_links (TlTestUi *ui, gconstpointer unused)
{
  TlPlot *timeline = tl_test_open_ranks (ui);
  TlSelection *selection = tl_document_get_selection (tl_test_ui_get_document (ui));

  tl_test_ui_input_at (ui, timeline, tl_test_get_x (timeline, 300), STRIP_Y (0, 1), "click 1");
  g_assert_cmpstr (get_picked (ui), ==, "work");

  tl_test_ui_input (ui, "key ctrl+3");
  tl_test_ui_input (ui, "key Up ctrl+k");
  tl_test_ui_await (has_label (tl_test_get_tree (ui), "400 µs"));
  tl_test_ui_input (ui, "key j");
  g_assert_cmpstr (tl_selection_get_highlight (selection)->label, ==, "MPI_Wait()");
  g_assert_cmpint (tl_selection_get_focus (selection)->end_ns
                       - tl_selection_get_focus (selection)->begin_ns,
                   ==, 400000);

  gtk_widget_grab_focus (tl_test_ui_find (ui->window, TL_TYPE_SPREAD_VIEW));
  tl_test_ui_input (ui, "key Right Right Return");
  tl_test_assert_rows (ui, "main .MPI_Wait()");
}

static void
on_pasted (GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **) text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

static void
test_formula (TlTestUi *ui, gconstpointer unused)
{
  g_autoptr (GFile) file = g_file_new_for_path (tl_test_path ("out/rows.csv"));
  g_autofree char *text = NULL, *csv = NULL;
  GtkWindow *editor;
  TlQuery *query;

  tl_test_open_ranks (ui);
  gtk_widget_activate_action (tl_test_get_tree (ui), "tree.formula", "u", 0);
  tl_test_ui_await ((editor = tl_test_ui_find_window (TL_TYPE_FORMULA_EDITOR)) != NULL);
  tl_test_ui_input (ui, "type time/cal");
  g_assert_true (has_label (editor, "“cal”"));
  tl_test_ui_input (ui, "key l s Return");
  tl_test_ui_await (has_label (tl_test_get_tree (ui), "time/calls"));
  tl_test_ui_await (gtk_window_is_active (GTK_WINDOW (ui->window)));
  g_assert_cmpfloat (tl_test_get_row_cost (ui, 0, 2).exclusive, ==, 700 * US);

  gtk_widget_activate_action (tl_test_get_tree (ui), "tree.copy", NULL);
  tl_test_ui_settle (ui);
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (ui->window)), NULL,
                                 on_pasted, &text);
  tl_test_ui_await (text != NULL);
  g_assert_nonnull (strstr (text, "\n  work\t200 µs\t"));

  query = tl_query_new (&tl_tree_export_query, tl_test_ui_get_document (ui), tl_test_get_tree (ui));
  tl_tree_export (query, get_state (ui), file);
  tl_test_ui_await (has_label (ui->window, "rows.csv"));
  tl_query_free (query);
  g_assert_true (g_file_get_contents (g_file_peek_path (file), &csv, NULL, NULL));
  g_assert_nonnull (strstr (csv, ",2000000,1400000,2,2,1000000,700000\n"));
}

#ifdef HAVE_SOURCEVIEW
static char *
dup_current_line (TlTestUi *ui)
{
  GtkTextBuffer *buffer =
      gtk_text_view_get_buffer (tl_test_ui_find (ui->window, GTK_TYPE_TEXT_VIEW));
  GtkTextIter start, end;

  gtk_text_buffer_get_iter_at_mark (buffer, &start, gtk_text_buffer_get_insert (buffer));
  end = start;
  gtk_text_iter_forward_to_line_end (&end);
  return g_strstrip (gtk_text_iter_get_text (&start, &end));
}

static void
test_source (TlTestUi *ui, gconstpointer unused)
{
  g_autoptr (GBytes) xml = tl_test_read (tl_test_source ("data/samples/heat/experiment.xml"));
  g_autofree char *uri =
      g_filename_to_uri (tl_test_source ("data/samples/heat/src/srv"), NULL, NULL);
  g_autofree char *line = NULL;

  /* A copy of the database without its sources. */
  tl_test_ui_open (
      ui, tl_test_write ("experiment.xml", g_bytes_get_data (xml, NULL), g_bytes_get_size (xml)),
      "loaded:hpctoolkit");
  tl_test_ui_input (ui, "key h ctrl+u");
  tl_test_ui_await (has_label (tl_test_get_tree (ui), "The source file was not found"));
  g_assert_true (has_label (tl_test_get_tree (ui), "src/srv/demo/heat.c"));

  g_settings_set_strv (tl_get_settings (), "source-folders", (const char *[]){ uri, NULL });
  tl_test_ui_await (tl_test_ui_find (ui->window, GTK_TYPE_TEXT_VIEW) != NULL);
  line = dup_current_line (ui);
  g_assert_cmpstr (line, ==, "to[i * N + j] = average(from, i, j) + 1e-9 * pass;");
  g_settings_reset (tl_get_settings (), "source-folders");
}
#endif

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/tree-pane/tree", test_tree);
  tl_test_ui_add ("/tree-pane/deep", test_deep);
  tl_test_ui_add ("/tree-pane/chooser", test_chooser);
  tl_test_ui_add ("/tree-pane/reshape", test_reshape);
  tl_test_ui_add ("/tree-pane/flame", test_flame);
  tl_test_ui_add ("/tree-pane/links", test_links);
  tl_test_ui_add ("/tree-pane/formula", test_formula);
#ifdef HAVE_SOURCEVIEW
  tl_test_ui_add ("/tree-pane/source", test_source);
#endif
  return tl_test_ui_run ();
}
