#include "tl-test-ui.h"

#include "tl-application.h"
#include "tl-settings.h"
#include "tl-trace-view.h"
#include "tl-view-file.h"

static TlApplication *application;

static void
open_window (TlTestUi *self)
{
  self->window = tl_window_new (GTK_APPLICATION (application));
  gtk_window_present (GTK_WINDOW (self->window));
  tl_test_ui_await (gtk_window_is_active (GTK_WINDOW (self->window)));
  tl_test_ui_settle (self);
}

/* with-desktop gives the test a home folder of its own, and nowhere else may this run. */
static void
forget_views (void)
{
  g_autofree char *path = tl_view_file_dup_path ("");
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GDir) views = g_dir_open (folder, 0, NULL);
  const char *name;

  g_assert_nonnull (g_getenv ("TRACELOOM_SCRATCH_HOME"));
  while (views != NULL && (name = g_dir_read_name (views)) != NULL)
    {
      g_autofree char *view = g_build_filename (folder, name, NULL);

      remove (view);
    }
}

static void
set_up (TlTestUi *self, gconstpointer unused)
{
  g_autoptr (GSettingsSchema) schema = NULL;
  g_auto (GStrv) keys = NULL;

  g_object_get (tl_get_settings (), "settings-schema", &schema, NULL);
  keys = g_settings_schema_list_keys (schema);
  for (guint i = 0; keys[i] != NULL; i++)
    g_settings_reset (tl_get_settings (), keys[i]);
  forget_views ();
  open_window (self);
}

static void
tear_down (TlTestUi *self, gconstpointer unused)
{
  GtkWindow *window = GTK_WINDOW (self->window);

  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &self->window);
  gtk_window_destroy (window);
  tl_test_ui_await (self->window == NULL);
}

void
tl_test_ui_reopen (TlTestUi *self)
{
  tear_down (self, NULL);
  open_window (self);
}

void
tl_test_ui_add (const char *path, void (*test) (TlTestUi *ui, gconstpointer unused))
{
  g_test_add (path, TlTestUi, NULL, set_up, test, tear_down);
}

static void
run_cases (GApplication *app, int *status)
{
  g_signal_stop_emission_by_name (app, "activate");
  *status = g_test_run ();
}

int
tl_test_ui_run (void)
{
  int status = 1;

  /* Each case resets the settings, so they must never be a user's. */
  g_setenv ("GSETTINGS_BACKEND", "memory", TRUE);
  application = tl_application_new ();
  g_signal_connect (application, "activate", G_CALLBACK (run_cases), &status);
  g_application_run (G_APPLICATION (application), 0, NULL);
  g_clear_object (&application);
  return status;
}

gboolean
tl_test_ui_step (gint64 start_us, gboolean is_met, const char *condition)
{
  if (is_met)
    return FALSE;

  if (g_get_monotonic_time () - start_us > G_TIME_SPAN_MINUTE)
    g_error ("Never happened: %s", condition);
  if (!g_main_context_iteration (NULL, FALSE))
    g_usleep (1000);
  return TRUE;
}

static gboolean
count_quiet_frame (GtkWidget *window, GdkFrameClock *clock, gpointer user_data)
{
  TlTraceView *view = tl_test_ui_find (window, TL_TYPE_TRACE_VIEW);
  guint *n_frames = user_data;

  *n_frames =
      view != NULL && tl_document_is_busy (tl_trace_view_get_document (view)) ? 0 : *n_frames + 1;
  return G_SOURCE_CONTINUE;
}

void
tl_test_ui_settle (TlTestUi *self)
{
  guint n_frames = 0, tick = gtk_widget_add_tick_callback (GTK_WIDGET (self->window),
                                                           count_quiet_frame, &n_frames, NULL);

  gdk_display_sync (gdk_display_get_default ());
  tl_test_ui_await (n_frames >= 4 && !g_main_context_pending (NULL));
  gtk_widget_remove_tick_callback (GTK_WIDGET (self->window), tick);
}

gboolean
tl_test_ui_has_status (TlTestUi *self, const char *status)
{
  g_autoptr (GVariant) state =
      g_action_group_get_action_state (G_ACTION_GROUP (self->window), "status");

  return g_str_equal (g_variant_get_string (state, NULL), status);
}

void
tl_test_ui_open (TlTestUi *self, const char *path, const char *status)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  tl_window_open (self->window, &file, 1);
  g_assert_true (tl_test_ui_has_status (self, "loading"));
  tl_test_ui_await (tl_test_ui_has_status (self, status));
}

static const char *
get_text (gpointer widget)
{
  const char *text =
      GTK_IS_LABEL (widget) ? gtk_label_get_text (widget) : gtk_inscription_get_text (widget);

  return text != NULL ? text : "";
}

static GtkWidget *
find (GtkWidget *widget, GType type, const char *text)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped (widget))
    return NULL;
  if (G_TYPE_CHECK_INSTANCE_TYPE (widget, type)
      && (text == NULL || strstr (get_text (widget), text) != NULL))
    return widget;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find (child, type, text);
  return found;
}

gpointer
tl_test_ui_find (gpointer widget, GType type)
{
  return find (widget, type, NULL);
}

GtkWidget *
tl_test_ui_find_label (gpointer widget, const char *part)
{
  GtkWidget *label = find (widget, GTK_TYPE_LABEL, part);

  return label != NULL ? label : find (widget, GTK_TYPE_INSCRIPTION, part);
}

GtkWindow *
tl_test_ui_find_window (GType type)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = 0; i < g_list_model_get_n_items (windows); i++)
    {
      g_autoptr (GtkWindow) window = g_list_model_get_item (windows, i);

      if (G_TYPE_CHECK_INSTANCE_TYPE (window, type) && gtk_window_is_active (window))
        return window;
    }

  return NULL;
}

TlDocument *
tl_test_ui_get_document (TlTestUi *self)
{
  return tl_trace_view_get_document (tl_test_ui_find (self->window, TL_TYPE_TRACE_VIEW));
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static GSubprocess *
start_xdotool (const char *commands, GSubprocessFlags flags)
{
  g_autofree char *line = g_strconcat ("xdotool ", commands, NULL);
  g_auto (GStrv) arguments = g_strsplit (line, " ", -1);

  return g_subprocess_newv ((const char *const *) arguments, flags, NULL);
}

char *
tl_test_ui_xdotool_output (const char *commands)
{
  g_autoptr (GSubprocess) xdotool = start_xdotool (commands, G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autoptr (GAsyncResult) result = NULL;
  g_autofree char *output = NULL;

  g_subprocess_communicate_utf8_async (xdotool, NULL, NULL, keep_result, &result);
  tl_test_ui_await (result != NULL);
  g_assert_true (g_subprocess_communicate_utf8_finish (xdotool, result, &output, NULL, NULL));
  return g_subprocess_get_successful (xdotool) ? g_steal_pointer (&output) : NULL;
}

gboolean
tl_test_ui_xdotool (const char *commands)
{
  g_autofree char *output = tl_test_ui_xdotool_output (commands);

  return output != NULL;
}

void
tl_test_ui_input (TlTestUi *self, const char *commands)
{
  g_autoptr (GSubprocess) xdotool = start_xdotool (commands, G_SUBPROCESS_FLAGS_STDOUT_SILENCE);

  /* No frame may run until all the input is there. After a layout GTK asks the server where the
   * pointer is, and if it hears that the button is up before it has the release, the click is lost.
   */
  g_assert_true (g_subprocess_wait_check (xdotool, NULL, NULL));
  tl_test_ui_settle (self);
}

void
tl_test_ui_input_at (TlTestUi *self, gpointer widget, double x, double y, const char *commands)
{
  g_autofree char *line = NULL;
  double frame_x, frame_y;

  g_assert_nonnull (widget);
  g_assert_true (
      gtk_widget_translate_coordinates (widget, GTK_WIDGET (self->window), x, y, &x, &y));
  gtk_native_get_surface_transform (GTK_NATIVE (self->window), &frame_x, &frame_y);
  line = g_strdup_printf ("getactivewindow mousemove --window %%1 %.0f %.0f", x + frame_x,
                          y + frame_y);

  /* Apart, or xdotool would send the rest to the window as events that GTK ignores. */
  tl_test_ui_input (self, line);
  tl_test_ui_input (self, commands);
}

void
tl_test_ui_click (TlTestUi *self, gpointer widget)
{
  g_assert_nonnull (widget);
  tl_test_ui_input_at (self, widget, gtk_widget_get_width (widget) / 2.0,
                       gtk_widget_get_height (widget) / 2.0, "click 1");
}

void
tl_test_ui_forget_clicks (TlTestUi *self)
{
  int window_ms;
  gint64 end_us;

  g_object_get (gtk_settings_get_default (), "gtk-double-click-time", &window_ms, NULL);
  end_us = g_get_monotonic_time () + (window_ms + 50) * G_TIME_SPAN_MILLISECOND;
  tl_test_ui_await (g_get_monotonic_time () > end_us);
  tl_test_ui_settle (self);
}

/* GTK takes the two for single clicks if it still remembers a press somewhere else. */
void
tl_test_ui_double_click (TlTestUi *self, gpointer widget, double x, double y)
{
  tl_test_ui_forget_clicks (self);
  tl_test_ui_input_at (self, widget, x, y, "click --repeat 2 --delay 40 1");
}

void
tl_test_ui_drag (TlTestUi *self,
                 gpointer widget,
                 double from_x,
                 double from_y,
                 double to_x,
                 double to_y)
{
  tl_test_ui_input_at (self, widget, from_x, from_y, "mousedown 1");
  tl_test_ui_input_at (self, widget, to_x, to_y, "sleep 0");
  tl_test_ui_input (self, "mouseup 1");
}

/* NULL while the widget waits to be drawn again. */
static GskRenderNode *
get_picture (GtkWidget *widget)
{
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (widget);
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  gdk_paintable_snapshot (paintable, snapshot, gtk_widget_get_width (widget),
                          gtk_widget_get_height (widget));
  return gtk_snapshot_free_to_node (snapshot);
}

TlColor
tl_test_ui_get_pixel (gpointer widget, int x, int y)
{
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkTexture) texture = NULL;
  guint32 pixel;

  tl_test_ui_await ((node = get_picture (widget)) != NULL);
  texture = gsk_renderer_render_texture (gtk_native_get_renderer (gtk_widget_get_native (widget)),
                                         node, &GRAPHENE_RECT_INIT ((float) x, (float) y, 1, 1));
  gdk_texture_download (texture, (guchar *) &pixel, sizeof pixel);
  return pixel & 0xFFFFFF;
}

#ifdef __SANITIZE_ADDRESS__
#define FIRST_QUARK_TABLE_BYTES (2048 * sizeof (char *))

void __sanitizer_malloc_hook (const volatile void *block, size_t size);

/* GLib abandons its first table of quarks on purpose once that is full, and the table's stack is
 * too short to be suppressed by name. It is the first block of its size, so it is kept in reach. */
void
__sanitizer_malloc_hook (const volatile void *block, size_t size)
{
  static const volatile void *volatile table;

  if (size == FIRST_QUARK_TABLE_BYTES && table == NULL)
    table = block;
}
#endif
