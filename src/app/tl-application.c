#include "tl-application.h"

#include "tl-preferences.h"
#include "tl-settings.h"
#include "tl-window.h"

#include <glib/gi18n.h>

struct _TlApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (TlApplication, tl_application, ADW_TYPE_APPLICATION)

static TlWindow *
present_window (GApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (application));

  if (window == NULL)
    window = GTK_WINDOW (tl_window_new (GTK_APPLICATION (application)));

  gtk_window_present (window);
  return TL_WINDOW (window);
}

static void
on_about (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  adw_show_about_window (gtk_application_get_active_window (application), "application-name",
                         _ ("Traceloom"), "application-icon", TL_APP_ID, "version", TL_VERSION,
                         "comments", _ ("Find where a program’s time and memory went"),
                         "license-type", GTK_LICENSE_MIT_X11, NULL);
}

static void
on_preferences (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  gtk_window_present (tl_preferences_new (gtk_application_get_active_window (application)));
}

static void
apply_color_scheme (AdwApplication *application)
{
  g_autofree char *scheme = g_settings_get_string (tl_get_settings (), "color-scheme");

  adw_style_manager_set_color_scheme (adw_application_get_style_manager (application),
                                      g_str_equal (scheme, "light")  ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                      : g_str_equal (scheme, "dark") ? ADW_COLOR_SCHEME_FORCE_DARK
                                                                     : ADW_COLOR_SCHEME_DEFAULT);
}

static void
on_quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  GList *windows;

  while ((windows = gtk_application_get_windows (application)) != NULL)
    gtk_window_destroy (windows->data);
}

static void
tl_application_activate (GApplication *application)
{
  present_window (application);
}

static void
tl_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  tl_window_open (present_window (application), files, (guint) n_files);
}

static int
tl_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  if (!g_variant_dict_contains (options, "version"))
    return -1;

  g_print ("traceloom %s\n", TL_VERSION);
  return 0;
}

static void
tl_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = { { .name = "about", .activate = on_about },
                                          { .name = "preferences", .activate = on_preferences },
                                          { .name = "quit", .activate = on_quit } };
  static const char *const accelerators[][2] = {
    { "app.preferences", "<Control>comma" },
    { "app.quit", "<Control>q" },
    { "win.open", "<Control>o" },
    { "win.open-folder", "<Control><Shift>o" },
    { "win.close-tab", "<Control>w" },
  };

  G_APPLICATION_CLASS (tl_application_parent_class)->startup (application);

  g_signal_connect_object (tl_get_settings (), "changed::color-scheme",
                           G_CALLBACK (apply_color_scheme), application, G_CONNECT_SWAPPED);
  apply_color_scheme (ADW_APPLICATION (application));

  gtk_window_set_default_icon_name (TL_APP_ID);
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  for (guint i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), accelerators[i][0],
                                           (const char *const[]){ accelerators[i][1], NULL });
}

static void
tl_application_class_init (TlApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->activate = tl_application_activate;
  application_class->open = tl_application_open;
  application_class->handle_local_options = tl_application_handle_local_options;
  application_class->startup = tl_application_startup;
}

static void
tl_application_init (TlApplication *self)
{
  g_set_application_name (_ ("Traceloom"));
  g_application_set_option_context_parameter_string (G_APPLICATION (self), _ ("[PATH…]"));
  g_application_add_main_option (G_APPLICATION (self), "version", 0, 0, G_OPTION_ARG_NONE,
                                 _ ("Print the version and exit"), NULL);
}

TlApplication *
tl_application_new (void)
{
  return g_object_new (TL_TYPE_APPLICATION, "application-id", TL_APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN, NULL);
}
