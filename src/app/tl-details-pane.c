#include "tl-details-pane.h"

#include "tl-details.h"
#include "tl-info-window.h"
#include "tl-query.h"

struct _TlDetailsPane
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkListBox *list;

  TlDocument *document;
  TlQuery *query;
  GArray *details;
};

G_DEFINE_FINAL_TYPE (TlDetailsPane, tl_details_pane, ADW_TYPE_BIN)

static gpointer
look_up (TlTrace *trace,
         const TlFilter *filter,
         gconstpointer focus,
         GCancellable *cancellable,
         GError **error)
{
  return tl_details_new (trace, focus);
}

static void
on_looked_up (gpointer owner, gpointer details, const GError *error)
{
  TlDetailsPane *self = owner;
  const TlFocus *focus = tl_selection_get_focus (tl_document_get_selection (self->document));
  gboolean had_focus =
      (gtk_widget_get_state_flags (GTK_WIDGET (self->list)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
  GtkListBoxRow *row;

  if (had_focus)
    gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  while ((row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));

  g_clear_pointer (&self->details, g_array_unref);
  self->details = details;
  if (focus == NULL)
    return;

  for (guint i = 0; i < self->details->len; i++)
    {
      const TlDetail *detail = &g_array_index (self->details, TlDetail, i);

      tl_info_list_append (self->list, detail->key, detail->value, detail->is_link);
    }

  gtk_label_set_text (self->title, tl_trace_get_context_function (
                                       tl_document_get_trace (self->document), focus->context)
                                       ->label);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, 0)));
}

static const TlQueryKind details_query = { look_up, on_looked_up, g_free,
                                           (GDestroyNotify) g_array_unref };

static void
on_focus_changed (TlDetailsPane *self)
{
  const TlFocus *focus = tl_selection_get_focus (tl_document_get_selection (self->document));

  if (focus != NULL)
    tl_query_ask (self->query, g_memdup2 (focus, sizeof *focus));
  else
    gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
on_row_activated (TlDetailsPane *self, GtkListBoxRow *row)
{
  tl_document_reveal (
      self->document,
      &g_array_index (self->details, TlDetail, gtk_list_box_row_get_index (row)).target, TRUE);
}

static void
close_details (TlDetailsPane *self)
{
  tl_selection_set_focus (tl_document_get_selection (self->document), NULL);
}

static void
tl_details_pane_dispose (GObject *object)
{
  TlDetailsPane *self = TL_DETAILS_PANE (object);

  g_clear_pointer (&self->query, tl_query_free);
  g_clear_pointer (&self->details, g_array_unref);
  g_clear_object (&self->document);
  gtk_widget_dispose_template (GTK_WIDGET (self), TL_TYPE_DETAILS_PANE);

  G_OBJECT_CLASS (tl_details_pane_parent_class)->dispose (object);
}

static void
tl_details_pane_class_init (TlDetailsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_details_pane_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-details-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TlDetailsPane, title);
  gtk_widget_class_bind_template_child (widget_class, TlDetailsPane, list);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, close_details);
}

static void
tl_details_pane_init (TlDetailsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_details_pane_set_document (TlDetailsPane *self, TlDocument *document)
{
  self->document = g_object_ref (document);
  self->query = tl_query_new (&details_query, document, self);
  g_signal_connect_object (tl_document_get_selection (document), "focus-changed",
                           G_CALLBACK (on_focus_changed), self, G_CONNECT_SWAPPED);
}
