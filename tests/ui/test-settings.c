/* Preferences, styles, and what is kept from one window to the next. */

#include "tl-preferences.h"
#include "tl-settings.h"
#include "tl-test-ui.h"
#include "tl-timeline.h"

#include <math.h>

static TlColor
get_corner (TlTestUi *ui)
{
  GtkWidget *timeline = tl_test_ui_find (ui->window, TL_TYPE_TIMELINE);

  tl_test_ui_settle (ui);
  return tl_test_ui_get_pixel (timeline, 3, 3);
}

static GtkWindow *
open_preferences (TlTestUi *ui)
{
  tl_test_ui_input (ui, "key ctrl+comma");
  tl_test_ui_await (tl_test_ui_find_window (TL_TYPE_PREFERENCES) != NULL);
  return tl_test_ui_find_window (TL_TYPE_PREFERENCES);
}

static void
activate_row (GtkWindow *preferences, const char *title)
{
  tl_test_ui_await (tl_test_ui_find_label (preferences, title) != NULL);
  adw_action_row_activate (ADW_ACTION_ROW (
      gtk_widget_get_ancestor (tl_test_ui_find_label (preferences, title), ADW_TYPE_ACTION_ROW)));
}

static gboolean
has_scheme (const char *expected)
{
  g_autofree char *scheme = g_settings_get_string (tl_get_settings (), "color-scheme");

  return g_str_equal (scheme, expected);
}

static void
test_style (TlTestUi *ui, gconstpointer unused)
{
  const TlTheme *(*get_theme) (gboolean) =
      g_strcmp0 (g_getenv ("ADW_DEBUG_HIGH_CONTRAST"), "1") == 0 ? tl_theme_get_high_contrast
                                                                 : tl_theme_get;
  GtkWindow *preferences;

  tl_test_ui_open (ui, tl_test_source ("data/samples/heap"), "loaded:tau");
  g_assert_cmphex (get_corner (ui), ==, get_theme (FALSE)->header);

  preferences = open_preferences (ui);
  activate_row (preferences, "Dark");
  tl_test_ui_await (has_scheme ("dark") && get_corner (ui) == get_theme (TRUE)->header);
  activate_row (preferences, "Follow the System");
  tl_test_ui_await (has_scheme ("system") && get_corner (ui) == get_theme (FALSE)->header);
  gtk_window_destroy (preferences);
}

/* Luminance and contrast are as WCAG 2 defines them. */
static double
get_luminance (TlColor color)
{
  static const double weights[] = { 0.0722, 0.7152, 0.2126 };
  double luminance = 0;

  for (guint i = 0; i < G_N_ELEMENTS (weights); i++)
    {
      double value = (color >> 8 * i & 0xFF) / 255.0;

      luminance +=
          weights[i] * (value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4));
    }

  return luminance;
}

static double
get_contrast (TlColor a, TlColor b)
{
  double ratio = (get_luminance (a) + 0.05) / (get_luminance (b) + 0.05);

  return fmax (ratio, 1 / ratio);
}

static void
test_contrast (void)
{
  for (gboolean dark = FALSE; dark <= TRUE; dark++)
    {
      const TlTheme *theme = tl_theme_get_high_contrast (dark);

      g_assert_cmpfloat (get_contrast (theme->dim_text, theme->header), >=, 7);
      g_assert_cmpfloat (get_contrast (theme->accent_text, theme->accent), >=, 7);
      g_assert_cmpfloat (get_contrast (theme->heat[0], theme->background), >=, 2);
      for (guint role = 0; role < TL_N_ROLES; role++)
        for (guint shade = 0; shade < TL_N_SHADES; shade++)
          {
            g_assert_cmpfloat (get_contrast (theme->functions[role][shade], theme->span_text), >=,
                               4.5);
            g_assert_cmpfloat (get_contrast (theme->functions[role][shade], theme->background), >=,
                               4.5);
          }
    }
}

static GdkTexture *
find_texture (GskRenderNode *node)
{
  GdkTexture *found = NULL;

  if (gsk_render_node_get_node_type (node) == GSK_TEXTURE_NODE)
    return gsk_texture_node_get_texture (node);

  for (guint i = 0; found == NULL && gsk_render_node_get_node_type (node) == GSK_CONTAINER_NODE
                    && i < gsk_container_node_get_n_children (node);
       i++)
    found = find_texture (gsk_container_node_get_child (node, i));
  return found;
}

/* Meson also runs this with GDK_SCALE=2. */
static void
test_scale (TlTestUi *ui, gconstpointer unused)
{
  gint64 scale = g_strcmp0 (g_getenv ("GDK_SCALE"), "2") == 0 ? 2 : 1;
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;
  GtkWidget *timeline;

  tl_test_ui_open (ui, tl_test_source ("data/samples/halo"), "loaded:tau");
  timeline = tl_test_ui_find (ui->window, TL_TYPE_TIMELINE);
  GTK_WIDGET_GET_CLASS (timeline)->snapshot (timeline, snapshot);
  node = gtk_snapshot_free_to_node (snapshot);
  g_assert_cmpint (gdk_texture_get_width (find_texture (node)), ==,
                   scale * gtk_widget_get_width (timeline));
  g_assert_cmpint (gdk_texture_get_height (find_texture (node)), ==,
                   scale * gtk_widget_get_height (timeline));
}

static void
test_window_size (TlTestUi *ui, gconstpointer unused)
{
  int width, height, new_width, new_height;

  tl_test_ui_input (ui, "getactivewindow windowsize 900 650");
  tl_test_ui_await (gtk_widget_get_width (GTK_WIDGET (ui->window)) <= 900);
  tl_test_ui_settle (ui);
  gtk_window_get_default_size (GTK_WINDOW (ui->window), &width, &height);
  g_assert_cmpint (width, <=, 900);

  tl_test_ui_reopen (ui);
  gtk_window_get_default_size (GTK_WINDOW (ui->window), &new_width, &new_height);
  g_assert_cmpint (new_width, ==, width);
  g_assert_cmpint (new_height, ==, height);

  gtk_window_maximize (GTK_WINDOW (ui->window));
  tl_test_ui_await (gtk_window_is_maximized (GTK_WINDOW (ui->window)));
  tl_test_ui_reopen (ui);
  tl_test_ui_await (gtk_window_is_maximized (GTK_WINDOW (ui->window)));
}

static double
get_tree_share (TlTestUi *ui)
{
  GtkWidget *panes = tl_test_ui_find (ui->window, GTK_TYPE_PANED);

  return 1 - (double) gtk_paned_get_position (GTK_PANED (panes)) / gtk_widget_get_height (panes);
}

static void
test_pane_size (TlTestUi *ui, gconstpointer unused)
{
  GtkWidget *panes;

  tl_test_ui_open (ui, tl_test_source ("data/samples/halo"), "loaded:tau");
  g_assert_cmpfloat (get_tree_share (ui), <, 0.55);
  g_assert_cmpfloat (g_settings_get_double (tl_get_settings (), "call-tree-share"), ==, 0);

  panes = tl_test_ui_find (ui->window, GTK_TYPE_PANED);
  gtk_paned_set_position (GTK_PANED (panes), gtk_widget_get_height (panes) * 2 / 5);
  tl_test_ui_await (fabs (g_settings_get_double (tl_get_settings (), "call-tree-share") - 0.6)
                    < 0.02);

  tl_test_ui_reopen (ui);
  tl_test_ui_open (ui, tl_test_source ("data/samples/ring.rlog"), "loaded:rlog");
  tl_test_ui_await (fabs (get_tree_share (ui) - 0.6) < 0.02);
}

static void
test_forget (TlTestUi *ui, gconstpointer unused)
{
  g_autoptr (GVariant) before = NULL, after = NULL;
  GtkWindow *preferences;

  tl_test_ui_open (ui, tl_test_source ("data/samples/halo"), "loaded:tau");
  preferences = open_preferences (ui);
  before = g_settings_get_value (tl_get_settings (), "recent-traces");
  activate_row (preferences, "Remember Recent Traces");
  tl_test_ui_await (!g_settings_get_boolean (tl_get_settings (), "remember-recent-traces"));
  tl_test_ui_settle (ui);
  after = g_settings_get_value (tl_get_settings (), "recent-traces");

  g_assert_cmpuint (g_variant_n_children (before), ==, 1);
  g_assert_cmpuint (g_variant_n_children (after), ==, 0);
  gtk_window_destroy (preferences);
}

/* On 1024 by 600 pixels, under a desktop's panel. */
static void
assert_fits (TlTestUi *ui)
{
  GtkRequisition least;

  gtk_widget_get_preferred_size (GTK_WIDGET (ui->window), &least, NULL);
  g_assert_cmpint (least.width, <=, 1024);
  g_assert_cmpint (least.height, <=, 600 - 32);
}

/* With two tabs, all three views, a selection and the details. */
static void
test_small_screen (TlTestUi *ui, gconstpointer unused)
{
  tl_test_ui_open (ui, tl_test_source ("data/samples/ring.rlog"), "loaded:rlog");
  tl_test_ui_open (ui, tl_test_source ("data/samples/heap"), "loaded:tau");
  tl_test_ui_input (ui, "key v Home Down period");
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "Duration") != NULL);

  assert_fits (ui);

  /* A long piece of advice in place of the heatmap. */
  tl_test_ui_open (ui, tl_test_source ("data/samples/heat"), "loaded:hpctoolkit");
  tl_test_ui_input (ui, "key ctrl+2");
  tl_test_ui_await (tl_test_ui_find_label (ui->window, "No Allocations") != NULL);
  assert_fits (ui);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_ui_add ("/settings/look/style", test_style);
  tl_test_ui_add ("/settings/look/scale", test_scale);
  g_test_add_func ("/settings/contrast", test_contrast);
  tl_test_ui_add ("/settings/window-size", test_window_size);
  tl_test_ui_add ("/settings/pane-size", test_pane_size);
  tl_test_ui_add ("/settings/forget", test_forget);
  tl_test_ui_add ("/settings/small-screen", test_small_screen);
  return tl_test_ui_run ();
}
