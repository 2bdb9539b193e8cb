#include "tl-memory-pane.h"

#include "tl-heatmap-view.h"

struct _TlMemoryPane
{
  AdwBin parent_instance;

  TlPlot *heatmap;
  GtkToggleButton *lifetime_button;
};

G_DEFINE_FINAL_TYPE (TlMemoryPane, tl_memory_pane, ADW_TYPE_BIN)

static void
on_lifetime_toggled (TlMemoryPane *self)
{
  tl_heatmap_view_set_by_lifetime (TL_HEATMAP_VIEW (self->heatmap),
                                   gtk_toggle_button_get_active (self->lifetime_button));
}

static gboolean
tl_memory_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (TL_MEMORY_PANE (widget)->heatmap));
}

static void
tl_memory_pane_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_MEMORY_PANE);

  G_OBJECT_CLASS (tl_memory_pane_parent_class)->dispose (object);
}

static void
tl_memory_pane_class_init (TlMemoryPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_memory_pane_dispose;
  widget_class->grab_focus = tl_memory_pane_grab_focus;

  g_type_ensure (TL_TYPE_HEATMAP_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-memory-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TlMemoryPane, heatmap);
  gtk_widget_class_bind_template_child (widget_class, TlMemoryPane, lifetime_button);
  gtk_widget_class_bind_template_callback (widget_class, on_lifetime_toggled);
}

static void
tl_memory_pane_init (TlMemoryPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_memory_pane_set_document (TlMemoryPane *self, TlDocument *document)
{
  tl_plot_set_document (self->heatmap, document);
  gtk_widget_set_visible (GTK_WIDGET (self->lifetime_button),
                          tl_trace_get_heap (tl_document_get_trace (document))->has_lifetimes);
}
