/* The call tree in the window. */

#include "tl-name-cell.h"
#include "tl-test-views.h"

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
  tl_test_ui_input_at (ui, tl_test_ui_find (tl_test_get_tree (ui), TL_TYPE_NAME_CELL), 8, 10,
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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/tree-pane/tree", test_tree);
  tl_test_ui_add ("/tree-pane/deep", test_deep);
  return tl_test_ui_run ();
}
