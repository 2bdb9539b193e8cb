#include "tl-filter-sentence.h"

#include "tl-blocks.h"
#include "tl-query.h"
#include "tl-sieve.h"

#include <glib/gi18n.h>

struct _TlFilterSentence
{
  AdwBin parent_instance;

  GtkLabel *subject;
  GtkWidget *clauses;
  GtkLabel *total;

  TlDocument *document;
  TlQuery *query;
  GPtrArray *conditions; /* one for each button that is shown */
  GPtrArray *buttons;    /* kept, so that a drag makes no widgets */
};

G_DEFINE_FINAL_TYPE (TlFilterSentence, tl_filter_sentence, ADW_TYPE_BIN)

static void
remove_clause (GtkWidget *button, TlFilterSentence *self)
{
  g_auto (TlFilter) filter = tl_filter_copy (tl_document_get_filter (self->document));
  guint index;

  if (!g_ptr_array_find (self->buttons, button, &index) || index >= self->conditions->len)
    return;

  tl_filter_remove_condition (&filter, tl_document_get_trace (self->document),
                              g_ptr_array_index (self->conditions, index));
  tl_selection_set_filter (tl_document_get_selection (self->document), &filter);
}

static void
add_button (TlFilterSentence *self)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/io/github/traceloom/Traceloom/tl-filter-clause.ui");
  GObject *button = gtk_builder_get_object (builder, "button");

  g_signal_connect (button, "clicked", G_CALLBACK (remove_clause), self);
  gtk_box_append (GTK_BOX (self->clauses), GTK_WIDGET (gtk_builder_get_object (builder, "clause")));
  g_ptr_array_add (self->buttons, button);
}

static void
show_clause (TlFilterSentence *self, guint index)
{
  GtkWidget *button = g_ptr_array_index (self->buttons, index);
  GtkWidget *label = gtk_widget_get_first_child (gtk_button_get_child (GTK_BUTTON (button)));
  guint n_clauses = self->conditions->len;
  g_autofree char *text = index < n_clauses
                              ? tl_condition_describe (g_ptr_array_index (self->conditions, index))
                              : NULL;

  gtk_widget_set_visible (gtk_widget_get_parent (button), text != NULL);
  gtk_widget_set_visible (gtk_widget_get_prev_sibling (button),
                          index > 0 && index + 1 == n_clauses);
  gtk_label_set_text (GTK_LABEL (label), text != NULL ? text : "");
}

/* A name that is mistyped would otherwise look like a function that allocates nothing. */
static gpointer
describe_total (TlTrace *trace,
                const TlFilter *filter,
                gconstpointer request,
                GCancellable *cancellable,
                GError **error)
{
  const TlHeap *heap = tl_trace_get_heap (trace);
  TlBlockCount count;

  for (guint i = 0; i < tl_filter_get_n_conditions (filter); i++)
    {
      const TlCondition *condition = tl_filter_get_condition (filter, i);

      if (tl_condition_kind_has_pattern (condition->kind)
          && !tl_sieve_knows_names (trace, condition))
        return g_strdup_printf (_ ("nothing in the trace matches “%s”"), condition->text);
    }

  count = tl_blocks_count (trace, filter, cancellable);
  return count.n_blocks > 0
             ? tl_block_count_describe (&count, heap, count.weight * heap->bytes_per_weight)
             : g_strdup (_ ("there are none"));
}

static void
show_total (gpointer self, gpointer text, const GError *error)
{
  gtk_label_set_text (TL_FILTER_SENTENCE (self)->total, text);
  g_free (text);
}

static const TlQueryKind total_query = { describe_total, show_total, NULL, g_free };

static void
update (TlFilterSentence *self)
{
  g_autofree char *sentence = NULL;

  g_clear_pointer (&self->conditions, g_ptr_array_unref);
  self->conditions = tl_filter_list_conditions (tl_document_get_filter (self->document),
                                                tl_document_get_trace (self->document));
  sentence = tl_conditions_describe (self->conditions);

  while (self->buttons->len < self->conditions->len)
    add_button (self);
  for (guint i = 0; i < self->buttons->len; i++)
    show_clause (self, i);

  gtk_label_set_text (self->subject, self->conditions->len > 0 ? _ ("Blocks") : sentence);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), self->conditions->len > 0 ? sentence : NULL);
  tl_query_ask (self->query, NULL);
}

/* A wheel has no sideways motion, and there is no room for a scrollbar. */
static gboolean
on_scroll (GtkScrolledWindow *window, double dx, double dy)
{
  GtkAdjustment *adjustment = gtk_scrolled_window_get_hadjustment (window);

  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment) + 40 * dy);
  return GDK_EVENT_STOP;
}

static void
tl_filter_sentence_dispose (GObject *object)
{
  TlFilterSentence *self = TL_FILTER_SENTENCE (object);

  if (self->document != NULL)
    g_signal_handlers_disconnect_by_data (tl_document_get_selection (self->document), self);
  g_clear_pointer (&self->query, tl_query_free);
  g_clear_object (&self->document);
  g_clear_pointer (&self->conditions, g_ptr_array_unref);
  g_clear_pointer (&self->buttons, g_ptr_array_unref);
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_FILTER_SENTENCE);

  G_OBJECT_CLASS (tl_filter_sentence_parent_class)->dispose (object);
}

static void
tl_filter_sentence_class_init (TlFilterSentenceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_filter_sentence_dispose;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/traceloom/Traceloom/tl-filter-sentence.ui");
  gtk_widget_class_bind_template_child (widget_class, TlFilterSentence, subject);
  gtk_widget_class_bind_template_child (widget_class, TlFilterSentence, clauses);
  gtk_widget_class_bind_template_child (widget_class, TlFilterSentence, total);
  gtk_widget_class_bind_template_callback (widget_class, on_scroll);
}

static void
tl_filter_sentence_init (TlFilterSentence *self)
{
  self->buttons = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_filter_sentence_set_document (TlFilterSentence *self, TlDocument *document)
{
  self->document = g_object_ref (document);
  self->query = tl_query_new (&total_query, document, self);
  g_signal_connect_swapped (tl_document_get_selection (document), "changed", G_CALLBACK (update),
                            self);
  update (self);
}
