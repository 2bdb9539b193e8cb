#include "tl-cache-group.h"

#include "tl-index-cache.h"
#include "tl-units.h"

#include <glib/gi18n.h>

struct _TlCacheGroup
{
  AdwPreferencesGroup parent_instance;

  GtkSpinButton *limit;
  AdwActionRow *usage_row;
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (TlCacheGroup, tl_cache_group, ADW_TYPE_PREFERENCES_GROUP)

static void
set_subtitle (TlCacheGroup *self, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  adw_action_row_set_subtitle (self->usage_row, markup);
}

/* Removing gigabytes can take seconds. */
static void
survey_in_thread (GTask *task, gpointer source, gpointer clears, GCancellable *cancellable)
{
  g_autofree char *folder = tl_index_cache_dup_folder ();
  TlIndexUsage usage = tl_index_cache_trim (folder, clears != NULL ? 0 : G_MAXUINT64);

  g_task_return_pointer (task, g_memdup2 (&usage, sizeof usage), g_free);
}

static void
on_surveyed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree TlIndexUsage *usage = g_task_propagate_pointer (G_TASK (result), NULL);
  g_autofree char *text = NULL;
  TlCacheGroup *self = user_data;

  if (usage == NULL)
    return;

  if (usage->size_bytes == 0)
    text = g_strdup (_ ("Nothing is stored"));
  else if (g_task_get_task_data (G_TASK (result)) != NULL)
    text = g_strdup_printf (_ ("%s is kept for traces that are open"),
                            tl_format_bytes ((double) usage->size_bytes).text);
  else
    text = g_strdup_printf (ngettext ("%s in %u index", "%s in %u indexes", usage->n_indexes),
                            tl_format_bytes ((double) usage->size_bytes).text, usage->n_indexes);

  set_subtitle (self, text);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "cache.clear", usage->size_bytes > 0);
}

static void
survey (TlCacheGroup *self, gboolean clears)
{
  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_surveyed, self);

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "cache.clear", FALSE);
  g_task_set_task_data (task, GINT_TO_POINTER (clears), NULL);
  g_task_run_in_thread (task, survey_in_thread);
}

static void
clear (GtkWidget *widget, const char *action, GVariant *parameter)
{
  survey (TL_CACHE_GROUP (widget), TRUE);
}

/* The limit applies from the next index on, so that passing a low value removes nothing. */
static void
on_limit_changed (TlCacheGroup *self)
{
  g_autoptr (GError) error = NULL;

  if (!tl_index_cache_set_limit_gib ((guint) gtk_spin_button_get_value_as_int (self->limit),
                                     &error))
    set_subtitle (self, error->message);
}

static void
tl_cache_group_dispose (GObject *object)
{
  TlCacheGroup *self = TL_CACHE_GROUP (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);

  G_OBJECT_CLASS (tl_cache_group_parent_class)->dispose (object);
}

static void
tl_cache_group_class_init (TlCacheGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_cache_group_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-cache-group.ui");
  gtk_widget_class_bind_template_child (widget_class, TlCacheGroup, limit);
  gtk_widget_class_bind_template_child (widget_class, TlCacheGroup, usage_row);
  gtk_widget_class_install_action (widget_class, "cache.clear", NULL, clear);
}

static void
tl_cache_group_init (TlCacheGroup *self)
{
  self->cancellable = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_spin_button_set_range (self->limit, 0, TL_INDEX_MOST_LIMIT_GIB);
  gtk_spin_button_set_value (self->limit, tl_index_cache_get_limit_gib ());
  g_signal_connect_object (self->limit, "value-changed", G_CALLBACK (on_limit_changed), self,
                           G_CONNECT_SWAPPED);
  survey (self, FALSE);
}
