#include "tl-run-view.h"

#include "tl-document-actions.h"
#include "tl-selection-bar.h"
#include "tl-timeline.h"

struct _TlRunView
{
  AdwBin parent_instance;

  GtkLabel *title;
  TlPane *selection_bar;
  TlPlot *timeline;
};

G_DEFINE_FINAL_TYPE (TlRunView, tl_run_view, ADW_TYPE_BIN)

static void
tl_run_view_class_init (TlRunViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (TL_TYPE_SELECTION_BAR);
  g_type_ensure (TL_TYPE_TIMELINE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-run-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TlRunView, title);
  gtk_widget_class_bind_template_child (widget_class, TlRunView, selection_bar);
  gtk_widget_class_bind_template_child (widget_class, TlRunView, timeline);
  tl_document_actions_install (widget_class);
}

static void
tl_run_view_init (TlRunView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tl_run_view_new (TlDocument *document, const char *title)
{
  TlRunView *self = g_object_new (TL_TYPE_RUN_VIEW, NULL);

  gtk_label_set_text (self->title, title);
  tl_pane_set_document (self->selection_bar, document);
  tl_plot_set_document (self->timeline, document);
  tl_document_actions_start (GTK_WIDGET (self), document);
  return GTK_WIDGET (self);
}
