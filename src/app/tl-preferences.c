#include "tl-preferences.h"

#include "tl-cache-group.h"
#include "tl-recent.h"
#include "tl-settings.h"

struct _TlPreferences
{
  AdwPreferencesWindow parent_instance;
};

G_DEFINE_FINAL_TYPE (TlPreferences, tl_preferences, ADW_TYPE_PREFERENCES_WINDOW)

static void
on_remember_changed (GtkSwitch *remember)
{
  if (!gtk_switch_get_active (remember))
    tl_recent_clear ();
}

static void
tl_preferences_class_init (TlPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (TL_TYPE_CACHE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-preferences.ui");
  gtk_widget_class_bind_template_callback (widget_class, on_remember_changed);
}

static void
tl_preferences_init (TlPreferences *self)
{
  static const char *const keys[] = { "color-scheme", "remember-recent-traces" };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autoptr (GAction) action = g_settings_create_action (tl_get_settings (), keys[i]);

      g_action_map_add_action (G_ACTION_MAP (actions), action);
    }

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "settings", G_ACTION_GROUP (actions));
}

GtkWindow *
tl_preferences_new (GtkWindow *parent)
{
  return g_object_new (TL_TYPE_PREFERENCES, "transient-for", parent, "destroy-with-parent", TRUE,
                       NULL);
}
