/* The window uses an index, and its preferences clear the cache. */

#include "tl-cache-group.h"
#include "tl-index-cache.h"
#include "tl-preferences.h"
#include "tl-test-cli.h"
#include "tl-test-views.h"

static void
test_cache (TlTestUi *ui, gconstpointer unused)
{
  g_autofree char *cache = tl_index_cache_dup_folder ();
  GtkWindow *preferences;
  GtkWidget *group;

  tl_test_cli_assert_prints ("index @", tl_test_source ("data/samples/halo"), cache);
  tl_test_cli_assert_prints ("index @", tl_test_source ("data/samples/heat"), cache);
  tl_test_ui_open (ui, tl_test_source ("data/samples/halo"), "loaded:tau");

  gtk_widget_activate_action (GTK_WIDGET (ui->window), "app.preferences", NULL);
  tl_test_ui_await ((preferences = tl_test_ui_find_window (TL_TYPE_PREFERENCES)) != NULL);
  group = tl_test_ui_find (preferences, TL_TYPE_CACHE_GROUP);
  tl_test_ui_await (tl_test_ui_find_label (group, "in 2 indexes") != NULL);

  /* The one that is open stays. */
  gtk_widget_activate_action (group, "cache.clear", NULL);
  tl_test_ui_await (tl_index_cache_trim (cache, G_MAXUINT64).n_indexes == 1);
  gtk_spin_button_set_value (tl_test_ui_find (group, GTK_TYPE_SPIN_BUTTON), 3);
  tl_test_ui_await (tl_index_cache_get_limit_gib () == 3);
  gtk_window_close (preferences);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/index-window/cache", test_cache);
  return tl_test_ui_run ();
}
