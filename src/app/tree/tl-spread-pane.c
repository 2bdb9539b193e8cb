#include "tl-spread-pane.h"

#include "tl-row-text.h"
#include "tl-spread-view.h"

#include <glib/gi18n.h>

struct _TlSpreadPane
{
  TlPane parent_instance;

  GtkLabel *title;
  GtkStack *stack;
  TlSpreadView *view;
  GtkLabel *summary;
  GtkLabel *placeholder;

  TlTreeState *state;
};

typedef struct
{
  TlTotals *totals;
  TlTreePick *pick;
  TlSpreadKind kind;
  guint metric;
  gboolean is_exclusive;
} Request;

G_DEFINE_FINAL_TYPE (TlSpreadPane, tl_spread_pane, TL_TYPE_PANE)

static gpointer
spread_out (TlTrace *trace,
            const TlFilter *filter,
            gconstpointer data,
            GCancellable *cancellable,
            GError **error)
{
  const Request *request = data;

  return tl_spread_new (request->totals, request->pick, request->kind, request->metric,
                        request->is_exclusive, cancellable, error);
}

static void
free_request (gpointer data)
{
  Request *request = data;

  tl_totals_unref (request->totals);
  tl_tree_pick_unref (request->pick);
  g_free (request);
}

static void
explain (TlSpreadPane *self, const char *text)
{
  gtk_label_set_text (self->placeholder, text);
  gtk_stack_set_visible_child_name (self->stack, "placeholder");
}

static void
on_spread (gpointer owner, gpointer result, const GError *error)
{
  TlSpreadPane *self = owner;
  g_autoptr (TlSpread) spread = result;
  g_autofree char *summary = NULL;

  if (tl_tree_state_get_question (self->state)->from == NULL)
    return;

  if (spread == NULL || spread->count == 0)
    {
      explain (self, spread == NULL                        ? error->message
                     : spread->kind == TL_SPREAD_DURATIONS ? _ ("This row has no spans")
                                                           : _ ("This metric has no values by rank "
                                                                "or thread"));
      return;
    }

  summary = tl_spread_describe (spread);
  gtk_label_set_text (self->summary, summary);
  tl_spread_view_take_spread (self->view, g_steal_pointer (&spread));
  gtk_stack_set_visible_child_name (self->stack, "bars");
}

static const TlQueryKind query_kind = { spread_out, on_spread, free_request,
                                        (GDestroyNotify) tl_spread_free };

static void
set_title (TlSpreadPane *self, const Request *request)
{
  TlTrace *trace = tl_pane_get_trace (self);
  g_autofree char *row = tl_row_dup_label (trace, &request->pick->node);
  g_autofree char *text =
      request->kind == TL_SPREAD_DURATIONS
          ? g_strdup (row)
          : g_strdup_printf ("%s · %s, %s", row,
                             tl_metric_set_get (request->totals->metrics, request->metric)->title,
                             tl_describe_side (trace, request->is_exclusive));

  gtk_label_set_text (self->title, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), text);
}

static void
tl_spread_pane_refresh (TlPane *pane)
{
  TlSpreadPane *self = TL_SPREAD_PANE (pane);
  const TlTreeQuestion *question = tl_tree_state_get_question (self->state);
  Request request = { question->totals, question->from, tl_pane_get_choice (self),
                      question->order.metric, question->order.by_exclusive };

  if (tl_tree_state_is_working (self->state) || request.totals == NULL)
    return;

  request.metric = request.metric < request.totals->n_metrics
                       ? tl_metric_set_get_base (request.totals->metrics, request.metric)
                       : tl_totals_choose_measure (request.totals, TL_NONE);
  if (request.pick == NULL || request.metric == TL_NONE)
    {
      gtk_label_set_text (self->title, "");
      explain (self, _ ("Select a row to see how its cost is distributed"));
      return;
    }

  set_title (self, &request);
  tl_totals_ref (request.totals);
  tl_tree_pick_ref (request.pick);
  tl_pane_ask (self, g_memdup2 (&request, sizeof request));
}

static void
on_track_activated (TlSpreadPane *self, guint track)
{
  tl_document_choose_track (tl_pane_get_document (self), track, FALSE);
}

static void
tl_spread_pane_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_SPREAD_PANE);
  g_clear_object (&TL_SPREAD_PANE (object)->state);

  G_OBJECT_CLASS (tl_spread_pane_parent_class)->dispose (object);
}

static void
tl_spread_pane_class_init (TlSpreadPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_spread_pane_dispose;
  TL_PANE_CLASS (klass)->refresh = tl_spread_pane_refresh;
  TL_PANE_CLASS (klass)->query = &query_kind;

  g_type_ensure (TL_TYPE_SPREAD_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-spread-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TlSpreadPane, title);
  gtk_widget_class_bind_template_child (widget_class, TlSpreadPane, stack);
  gtk_widget_class_bind_template_child (widget_class, TlSpreadPane, view);
  gtk_widget_class_bind_template_child (widget_class, TlSpreadPane, summary);
  gtk_widget_class_bind_template_child (widget_class, TlSpreadPane, placeholder);
  gtk_widget_class_bind_template_callback (widget_class, on_track_activated);
}

static void
tl_spread_pane_init (TlSpreadPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tl_spread_pane_new (TlTreeState *state)
{
  TlSpreadPane *self = g_object_new (TL_TYPE_SPREAD_PANE, NULL);

  self->state = g_object_ref (state);
  tl_pane_set_document (self, tl_tree_state_get_document (state));
  tl_watch (state, "picked", tl_pane_invalidate, self);
  tl_watch (state, "answered", tl_pane_invalidate, self);
  return GTK_WIDGET (self);
}
