/* How the real window answers: with-desktop bench-window PATH
 *
 * For each action it prints the time until all views show the result, and the longest that the main
 * loop was busy at a stretch. Under Xvfb both include painting whole frames in software. */

#include "tl-test-ui.h"
#include "tl-tree-pane.h"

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

static void
run_actions (TlTestUi *ui, gconstpointer unused)
{
  static const char *const steps[][3] = {
    { "bottom-up", "tree.direction", "'bottom-up'" },
    { "top-down", "tree.direction", "'top-down'" },
    { "zoom", "trace.zoom", "3" },
    { "select a range", "trace.select-visible", NULL },
    { "clear the selection", "trace.clear-selection", NULL },
    { "expand all", "tree.expand-all", NULL },
    { "sort all", "tree.sort", "(@u 1, true)" },
    { "collapse all", "tree.collapse-all", NULL },
  };
  gint64 start_us;

  default_poll = g_main_context_get_poll_func (NULL);
  g_main_context_set_poll_func (NULL, watch_poll);

  start_us = begin ();
  tl_test_ui_open (ui, path, "loading");
  tl_test_ui_await (!tl_test_ui_has_status (ui, "loading"));
  report (ui, "open", start_us);

  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      g_autoptr (GVariant) parameter =
          steps[i][2] != NULL ? g_variant_parse (NULL, steps[i][2], NULL, NULL, NULL) : NULL;

      start_us = begin ();
      g_assert_true (gtk_widget_activate_action_variant (
          tl_test_ui_find (ui->window, TL_TYPE_TREE_PANE), steps[i][1], parameter));
      report (ui, steps[i][0], start_us);
    }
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
