#include "tl-test-views.h"

#include "tl-test-tau.h"
#include "tl-timeline.h"
#include "tl-tree-pane.h"

TlPlot *
tl_test_open_ranks (TlTestUi *ui)
{
  for (guint16 rank = 0; rank < 2; rank++)
    {
      TlTestTau tau = tl_test_tau_begin (rank, 0, FALSE, FALSE);

      tl_test_tau_put (&tau, 0, TAU_MAIN, 1);
      tl_test_tau_span (&tau, rank == 0 ? 200 : 500, rank == 0 ? 400 : 900,
                        rank == 0 ? TAU_WORK : TAU_WAIT);
      tl_test_tau_put (&tau, 1000, TAU_MAIN, -1);
      tl_test_tau_put (&tau, 1000, TAU_CLOSE, 0);
      tl_test_tau_write (&tau, "");
    }

  tl_test_ui_open (ui, tl_test_path (""), "loaded:tau");
  return tl_test_ui_find (ui->window, TL_TYPE_TIMELINE);
}

int
tl_test_get_x (TlPlot *plot, gint64 time_us)
{
  TlAxis axis = tl_plot_get_axis (plot);

  return (int) tl_axis_get_x (&axis, axis.origin_ns + time_us * 1000);
}

GtkWidget *
tl_test_get_tree (TlTestUi *ui)
{
  return tl_test_ui_find (ui->window, TL_TYPE_TREE_PANE);
}

GListModel *
tl_test_get_rows (TlTestUi *ui)
{
  return G_LIST_MODEL (
      gtk_list_view_get_model (tl_test_ui_find (tl_test_get_tree (ui), GTK_TYPE_LIST_VIEW)));
}

guint
tl_test_get_selected (TlTestUi *ui)
{
  return gtk_single_selection_get_selected (GTK_SINGLE_SELECTION (tl_test_get_rows (ui)));
}

void
tl_test_assert_rows (TlTestUi *ui, const char *expected)
{
  g_autoptr (GString) labels = g_string_new (NULL);

  for (guint row = 0; row < g_list_model_get_n_items (tl_test_get_rows (ui)); row++)
    {
      g_autoptr (TlTreeItem) item = g_list_model_get_item (tl_test_get_rows (ui), row);

      g_string_append_printf (labels, "%s%.*s%s", row > 0 ? " " : "", (int) item->node.depth - 1,
                              "........", item->function->label);
    }

  g_assert_cmpstr (labels->str, ==, expected);
}

TlCost
tl_test_get_row_cost (TlTestUi *ui, guint row, guint metric)
{
  g_autoptr (TlTreeItem) item = g_list_model_get_item (tl_test_get_rows (ui), row);

  return item->values[metric].cost;
}

TlColor
tl_test_get_color (const char *name, TlRole role)
{
  return tl_theme_get_function_color (tl_get_current_theme (),
                                      &(TlFunction){ .role = role, .hash = g_str_hash (name) });
}
