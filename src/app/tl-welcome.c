#include "tl-welcome.h"

#include "tl-install.h"
#include "tl-recent.h"
#include "tl-settings.h"

#include <glib/gi18n.h>

#define LIST_WIDTH 540

struct _TlWelcome
{
  AdwBin parent_instance;

  AdwClamp *clamp;
  GtkWidget *recent_group;
  GtkListBox *recent;
};

static guint chosen_signal;

G_DEFINE_FINAL_TYPE (TlWelcome, tl_welcome, ADW_TYPE_BIN)

static void
open_sample (GtkWidget *widget, const char *action, GVariant *name)
{
  g_autofree char *folder = tl_dup_samples_dir ();
  g_autoptr (GFile) file =
      g_file_new_build_filename (folder, g_variant_get_string (name, NULL), NULL);

  g_signal_emit (widget, chosen_signal, 0, file);
}

static void
open_recent (GtkWidget *widget, const char *action, GVariant *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));

  g_signal_emit (widget, chosen_signal, 0, file);
}

static void
forget_recent (GtkWidget *widget, const char *action, GVariant *uri)
{
  tl_recent_remove (g_variant_get_string (uri, NULL));
}

static GtkWidget *
make_recent_row (const char *path, const char *file_uri)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *shown_folder = g_filename_display_name (folder);
  g_autofree char *title = g_markup_escape_text (name, -1);
  g_autofree char *subtitle = g_markup_escape_text (shown_folder, -1);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                 "title-lines", 1, "subtitle-lines", 1, "activatable", TRUE, NULL);
  GtkWidget *forget = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                    "tooltip-text", _ ("Remove From the List"), "valign",
                                    GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);

  gtk_widget_add_css_class (forget, "circular");
  gtk_accessible_update_property (GTK_ACCESSIBLE (forget), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Remove From the List"), -1);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (forget), "s", file_uri);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (forget), "welcome.forget-recent");
  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", file_uri);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "welcome.open-recent");
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), forget);
  return row;
}

/* No file is looked at here: a trace on a share that is gone would stall the window. */
static void
list_recent (TlWelcome *self)
{
  g_autoptr (GVariant) traces = g_settings_get_value (tl_get_settings (), "recent-traces");
  gboolean had_focus =
      (gtk_widget_get_state_flags (self->recent_group) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
  GtkListBoxRow *row;

  if (had_focus)
    gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  while ((row = gtk_list_box_get_row_at_index (self->recent, 0)) != NULL)
    gtk_list_box_remove (self->recent, GTK_WIDGET (row));

  for (gsize i = 0; i < g_variant_n_children (traces); i++)
    {
      const char *name_uri, *file_uri;
      g_autofree char *path = NULL;

      g_variant_get_child (traces, i, "(&s&s)", &name_uri, &file_uri);
      path = g_filename_from_uri (name_uri, NULL, NULL);
      if (path != NULL)
        gtk_list_box_append (self->recent, make_recent_row (path, file_uri));
    }

  row = gtk_list_box_get_row_at_index (self->recent, 0);
  gtk_widget_set_visible (self->recent_group, row != NULL);
  adw_clamp_set_maximum_size (self->clamp, (row != NULL ? 2 : 1) * LIST_WIDTH);
  adw_clamp_set_tightening_threshold (self->clamp, adw_clamp_get_maximum_size (self->clamp));
  if (had_focus && gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_widget_child_focus (row != NULL ? self->recent_group : GTK_WIDGET (self),
                            GTK_DIR_TAB_FORWARD);
}

static void
tl_welcome_dispose (GObject *object)
{
  g_signal_handlers_disconnect_by_data (tl_get_settings (), object);
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_WELCOME);

  G_OBJECT_CLASS (tl_welcome_parent_class)->dispose (object);
}

static void
tl_welcome_class_init (TlWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_welcome_dispose;

  chosen_signal = g_signal_new ("chosen", TL_TYPE_WELCOME, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_FILE);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, TlWelcome, clamp);
  gtk_widget_class_bind_template_child (widget_class, TlWelcome, recent_group);
  gtk_widget_class_bind_template_child (widget_class, TlWelcome, recent);
  gtk_widget_class_install_action (widget_class, "welcome.open-sample", "s", open_sample);
  gtk_widget_class_install_action (widget_class, "welcome.open-recent", "s", open_recent);
  gtk_widget_class_install_action (widget_class, "welcome.forget-recent", "s", forget_recent);
}

static void
tl_welcome_init (TlWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_swapped (tl_get_settings (), "changed::recent-traces", G_CALLBACK (list_recent),
                            self);
  list_recent (self);
}
