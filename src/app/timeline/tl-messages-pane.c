#include "tl-messages-pane.h"

#include "tl-matrix-view.h"

struct _TlMessagesPane
{
  TlPane parent_instance;

  GtkLabel *summary;
  TlMatrixView *matrix;
};

G_DEFINE_FINAL_TYPE (TlMessagesPane, tl_messages_pane, TL_TYPE_PANE)

static gpointer
count_messages (TlTrace *trace,
                const TlFilter *filter,
                gconstpointer request,
                GCancellable *cancellable,
                GError **error)
{
  return tl_matrix_new (trace, filter, cancellable);
}

static void
on_counted (gpointer owner, gpointer result, const GError *error)
{
  TlMessagesPane *self = owner;
  TlMatrix *matrix = result;
  g_autofree char *totals = tl_matrix_describe (matrix, &matrix->total);
  g_auto (GStrv) lines = g_strsplit (totals, "\n", -1);
  g_autofree char *summary = g_strjoinv (" · ", lines);

  gtk_label_set_text (self->summary, summary);
  tl_matrix_view_set_matrix (self->matrix, matrix,
                             MIN (tl_pane_get_choice (self), TL_N_MATRIX_VALUES - 1));
}

static const TlQueryKind query_kind = { count_messages, on_counted, NULL,
                                        (GDestroyNotify) tl_matrix_free };

static void
tl_messages_pane_start (TlPane *pane)
{
  tl_matrix_view_set_selection (TL_MESSAGES_PANE (pane)->matrix, tl_pane_get_selection (pane));
}

static void
tl_messages_pane_refresh (TlPane *pane)
{
  tl_pane_ask (pane, NULL);
}

static gboolean
tl_messages_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (TL_MESSAGES_PANE (widget)->matrix));
}

static void
tl_messages_pane_class_init (TlMessagesPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = tl_messages_pane_grab_focus;
  TL_PANE_CLASS (klass)->start = tl_messages_pane_start;
  TL_PANE_CLASS (klass)->refresh = tl_messages_pane_refresh;
  TL_PANE_CLASS (klass)->query = &query_kind;

  g_type_ensure (TL_TYPE_MATRIX_VIEW);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-messages-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TlMessagesPane, summary);
  gtk_widget_class_bind_template_child (widget_class, TlMessagesPane, matrix);
  gtk_widget_class_install_property_action (widget_class, "messages.value", "choice");
}

static void
tl_messages_pane_init (TlMessagesPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
