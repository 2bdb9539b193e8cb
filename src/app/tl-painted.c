#include "tl-painted.h"

#include <adwaita.h>
#include <glib/gi18n.h>

typedef struct
{
  TlLabels *labels;
} TlPaintedPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TlPainted, tl_painted, GTK_TYPE_WIDGET)

static GdkTexture *
paint_texture (TlPainted *self, int width, int height, int scale)
{
  TlPaintedPrivate *priv = tl_painted_get_instance_private (self);
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width * scale, height * scale);
  gsize stride = (gsize) cairo_image_surface_get_stride (surface);
  g_autoptr (GBytes) bytes = g_bytes_new_with_free_func (
      cairo_image_surface_get_data (surface), stride * (gsize) (height * scale),
      (GDestroyNotify) cairo_surface_destroy, surface);
  TlCanvas canvas;

  if (cairo_surface_status (surface) != CAIRO_STATUS_SUCCESS)
    return NULL;

  if (priv->labels == NULL)
    priv->labels = tl_labels_new (pango_font_description_get_family (
        pango_context_get_font_description (gtk_widget_get_pango_context (GTK_WIDGET (self)))));

  tl_canvas_init (&canvas, surface, width, height, scale, tl_get_current_theme (), priv->labels);
  TL_PAINTED_GET_CLASS (self)->paint (self, &canvas);
  tl_canvas_clear (&canvas);
  cairo_surface_flush (surface);
  return gdk_memory_texture_new (width * scale, height * scale, GDK_MEMORY_DEFAULT, bytes, stride);
}

static void
tl_painted_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  g_autoptr (GdkTexture) texture =
      width > 0 && height > 0
          ? paint_texture (TL_PAINTED (widget), width, height, gtk_widget_get_scale_factor (widget))
          : NULL;

  if (texture != NULL)
    gtk_snapshot_append_texture (snapshot, texture,
                                 &GRAPHENE_RECT_INIT (0, 0, (float) width, (float) height));
}

static void
tl_painted_state_flags_changed (GtkWidget *widget, GtkStateFlags previous)
{
  if ((gtk_widget_get_state_flags (widget) ^ previous) & GTK_STATE_FLAG_FOCUS_VISIBLE)
    gtk_widget_queue_draw (widget);

  GTK_WIDGET_CLASS (tl_painted_parent_class)->state_flags_changed (widget, previous);
}

static void
on_focus_leave (TlPainted *self)
{
  tl_painted_announce (self, _ (TL_PAINTED_GET_CLASS (self)->title));
}

static void
tl_painted_finalize (GObject *object)
{
  TlPaintedPrivate *priv = tl_painted_get_instance_private (TL_PAINTED (object));

  g_clear_pointer (&priv->labels, tl_labels_free);

  G_OBJECT_CLASS (tl_painted_parent_class)->finalize (object);
}

static void
tl_painted_class_init (TlPaintedClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_painted_finalize;
  widget_class->snapshot = tl_painted_snapshot;
  widget_class->state_flags_changed = tl_painted_state_flags_changed;

  gtk_widget_class_set_css_name (widget_class, "plot");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
tl_painted_init (TlPainted *self)
{
  GtkEventController *focus = gtk_event_controller_focus_new ();

  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (on_focus_leave), self);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}

void
tl_painted_announce (TlPainted *self, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autofree char *name = g_strjoinv (". ", lines);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

const TlTheme *
tl_get_current_theme (void)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  gboolean dark = adw_style_manager_get_dark (style);

  return adw_style_manager_get_high_contrast (style) ? tl_theme_get_high_contrast (dark)
                                                     : tl_theme_get (dark);
}
