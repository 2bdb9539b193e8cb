/* The call tree in the window. */

#include "tl-column-chooser.h"
#include "tl-test-views.h"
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
  tl_test_ui_await (!has_label (tl_test_get_tree (ui), "CPUTIME"));
  gtk_check_button_set_active (GTK_CHECK_BUTTON (button), TRUE);
  tl_test_ui_await (has_label (tl_test_get_tree (ui), "CPUTIME"));

  gtk_editable_set_text (tl_test_ui_find (chooser, GTK_TYPE_SEARCH_ENTRY), "no such thing");
  tl_test_ui_await (has_label (chooser, "No metric matches"));
  gtk_popover_popdown (GTK_POPOVER (chooser));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/tree-pane/tree", test_tree);
  tl_test_ui_add ("/tree-pane/deep", test_deep);
  tl_test_ui_add ("/tree-pane/chooser", test_chooser);
  return tl_test_ui_run ();
}
