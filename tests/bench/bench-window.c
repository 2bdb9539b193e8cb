/* How the real window answers: with-desktop bench-window PATH
 *
 * For each action it prints the time until all views show the result, and the longest that the main
 * loop was busy at a stretch. Under Xvfb both include painting whole frames in software. */

#include "tl-test-ui.h"
#include "tl-tree-pane.h"
#include "tl-tree-table.h"

static const char *path;
static GPollFunc default_poll;
static gint64 awake_us;
static gint64 longest_us;

static gint
watch_poll (GPollFD *fds, guint n_fds, gint timeout)
{
  gint result;

  longest_us = MAX (longest_us, g_get_monotonic_time () - awake_us);
  result = default_poll (fds, n_fds, timeout);
  awake_us = g_get_monotonic_time ();
  return result;
}

static gint64
begin (void)
{
  longest_us = 0;
  return awake_us = g_get_monotonic_time ();
}

static void
report (TlTestUi *ui, const char *title, gint64 start_us)
{
  gint64 answer_us;

  tl_test_ui_await (!tl_document_is_busy (tl_test_ui_get_document (ui)));
  answer_us = g_get_monotonic_time () - start_us;
  tl_test_ui_settle (ui);
  g_print ("# %-24s answered in %5.0f ms, longest stall %4.0f ms\n", title,
           (double) answer_us / 1000, (double) longest_us / 1000);
}

/* With a column for every metric, a tenth of the view at a time. */
static void
scroll_columns (TlTestUi *ui, GtkWidget *tree)
{
  TlTreeState *state = tl_tree_pane_get_state (TL_TREE_PANE (tree));
  GtkAdjustment *adjustment =
      gtk_scrollable_get_hadjustment (tl_test_ui_find (tree, TL_TYPE_TREE_TABLE));
  g_autofree guint *ids = g_new (guint, tl_tree_state_get_metrics (state)->n_metrics);
  g_autofree char *title = NULL;
  gint64 start_us;

  for (guint id = 0; id < tl_tree_state_get_metrics (state)->n_metrics; id++)
    ids[id] = id;
  tl_tree_columns_choose (tl_tree_state_get_columns (state), ids,
                          tl_tree_state_get_metrics (state)->n_metrics, TRUE);
  gtk_widget_activate_action (tree, "tree.expand-all", NULL);
  tl_test_ui_settle (ui);

  start_us = begin ();
  for (guint step = 0; step < 30; step++)
    {
      gtk_adjustment_set_value (adjustment, step * gtk_adjustment_get_page_size (adjustment) / 10);
      tl_test_ui_settle (ui);
    }

  title = g_strdup_printf ("scroll %u columns",
                           tl_tree_columns_get_length (tl_tree_state_get_columns (state)));
  report (ui, title, start_us);
}

static void
run_actions (TlTestUi *ui, gconstpointer unused)
{
  static const char *const steps[][3] = {
    { "bottom-up", "tree.direction", "'bottom-up'" },
    { "hot path up", "tree.hot-path", NULL },
    { "flat", "tree.direction", "'flat'" },
    { "sort flat", "tree.sort", "(@u 1, false)" },
    { "flame graph", "tree.direction", "'flame'" },
    { "top-down", "tree.direction", "'top-down'" },
    { "sort", "tree.sort", "(@u 0, false)" },
    { "hot path", "tree.hot-path", NULL },
    { "fold recursion", "tree.fold-recursion", NULL },
    { "unfold recursion", "tree.fold-recursion", NULL },
    { "zoom", "trace.zoom", "3" },
    { "select a range", "trace.select-visible", NULL },
    { "clear the selection", "trace.clear-selection", NULL },
    { "statistics", "trace.pane", "@u 3" },
    { "select a range", "trace.select-visible", NULL },
    { "clear the selection", "trace.clear-selection", NULL },
    { "call tree", "trace.pane", "@u 2" },
    { "expand all", "tree.expand-all", NULL },
    { "sort all", "tree.sort", "(@u 1, true)" },
    { "collapse all", "tree.collapse-all", NULL },
  };
  GtkWidget *tree;
  gint64 start_us;

  default_poll = g_main_context_get_poll_func (NULL);
  g_main_context_set_poll_func (NULL, watch_poll);

  start_us = begin ();
  tl_test_ui_open (ui, path, "loading");
  tl_test_ui_await (!tl_test_ui_has_status (ui, "loading"));
  report (ui, "open", start_us);
  tree = tl_test_ui_find (ui->window, TL_TYPE_TREE_PANE);

  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      g_autoptr (GVariant) parameter =
          steps[i][2] != NULL ? g_variant_parse (NULL, steps[i][2], NULL, NULL, NULL) : NULL;

      start_us = begin ();
      g_assert_true (gtk_widget_activate_action_variant (tree, steps[i][1], parameter));
      report (ui, steps[i][0], start_us);
    }

  scroll_columns (ui, tree);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_assert_cmpint (argc, ==, 2);
  path = argv[1];
  tl_test_ui_add ("/bench/window", run_actions);
  return tl_test_ui_run ();
}
