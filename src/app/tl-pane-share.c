#include "tl-pane-share.h"

#include "tl-settings.h"

/* Resizing the window moves the handle by rounding, which is not the user's choice. */
#define LEAST_CHANGE 0.01

typedef struct
{
  const char *key;
  double share; /* as last restored or stored */
  gboolean is_restored;
} Binding;

static gboolean
is_split (GtkPaned *paned)
{
  return gtk_widget_get_height (GTK_WIDGET (paned)) > 0
         && gtk_widget_get_visible (gtk_paned_get_start_child (paned))
         && gtk_widget_get_visible (gtk_paned_get_end_child (paned));
}

static gboolean
restore (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  Binding *binding = user_data;

  if (binding->is_restored || !is_split (GTK_PANED (widget)))
    return G_SOURCE_REMOVE;

  binding->is_restored = TRUE;
  binding->share = g_settings_get_double (tl_get_settings (), binding->key);
  if (binding->share > 0)
    gtk_paned_set_position (GTK_PANED (widget),
                            (int) ((1 - binding->share) * gtk_widget_get_height (widget) + 0.5));
  return G_SOURCE_REMOVE;
}

/* The limits change once both children have room. That is during layout, so wait for a frame. */
static void
on_limits_changed (GtkWidget *widget, GParamSpec *spec, Binding *binding)
{
  if (!binding->is_restored)
    gtk_widget_add_tick_callback (widget, restore, binding, NULL);
}

/* A pane that is too small for its share has its handle at a limit, which is no choice either. */
static void
store (GtkPaned *paned, Binding *binding)
{
  int height = gtk_widget_get_height (GTK_WIDGET (paned)), least, most;
  gboolean is_set;
  double share;

  g_object_get (paned, "position-set", &is_set, "min-position", &least, "max-position", &most,
                NULL);
  if (!is_set || !binding->is_restored || !is_split (paned)
      || (binding->share > 0
          && ABS (CLAMP ((1 - binding->share) * height, least, most)
                  - gtk_paned_get_position (paned))
                 < LEAST_CHANGE * height))
    return;

  share = 1 - (double) gtk_paned_get_position (paned) / height;
  binding->share = CLAMP (share, LEAST_CHANGE, 1);
  g_settings_set_double (tl_get_settings (), binding->key, binding->share);
}

static gboolean
store_after_layout (GtkWidget *widget, GdkFrameClock *clock, gpointer binding)
{
  store (GTK_PANED (widget), binding);
  return G_SOURCE_REMOVE;
}

static void
on_moved (GtkWidget *widget, GParamSpec *spec, Binding *binding)
{
  gtk_widget_add_tick_callback (widget, store_after_layout, binding, NULL);
}

void
tl_pane_share_bind (GtkPaned *paned, const char *key)
{
  Binding *binding = g_new0 (Binding, 1);

  binding->key = key;
  g_object_set_data_full (G_OBJECT (paned), "tl-pane-share", binding, g_free);
  g_signal_connect (paned, "notify::max-position", G_CALLBACK (on_limits_changed), binding);
  g_signal_connect (paned, "notify::position", G_CALLBACK (on_moved), binding);
}
