#include "tl-block-table.h"

#include "tl-block-model.h"
#include "tl-groups.h"
#include "tl-query.h"
#include "tl-units.h"

#include <glib/gi18n.h>

#define MOST_STACK_LINES 1000

/* In the order of the template's. */
typedef enum
{
  SIZE,
  ESTIMATE,
  BIRTH,
  PROMOTION,
  DEATH,
  LIFETIME,
  SPACE,
  SITE,
  N_COLUMNS
} Column;

struct _TlBlockTable
{
  AdwBin parent_instance;

  GtkLabel *count;
  GtkDropDown *order;
  GtkColumnView *view;
  GtkStringList *stack;

  TlDocument *document;
  TlQuery *query;
  gboolean is_stale;
};

G_DEFINE_FINAL_TYPE (TlBlockTable, tl_block_table, ADW_TYPE_BIN)

static char *
format_time (TlTrace *trace, gint64 time_ns)
{
  gint64 duration_ns = tl_trace_get_end_ns (trace) - tl_trace_get_begin_ns (trace);

  return g_strdup (
      tl_format_time (time_ns - tl_trace_get_begin_ns (trace), duration_ns / 100000, duration_ns)
          .text);
}

static char *
format_lifetime (TlTrace *trace, const TlBlock *block)
{
  if (block->lifetime_ns >= 0)
    return g_strdup (tl_format_duration ((double) block->lifetime_ns).text);
  if (block->lifetime_ns == TL_DEATH_NOT_RECORDED)
    return g_strdup ("");
  return g_strdup_printf (
      "≥ %s", tl_format_duration ((double) (tl_trace_get_end_ns (trace) - block->birth_ns)).text);
}

static char *
format_cell (TlTrace *trace, const TlBlock *block, Column column)
{
  switch (column)
    {
    case SIZE:
      return g_strdup (tl_format_bytes ((double) block->size_bytes).text);
    case ESTIMATE:
      return g_strdup (
          tl_format_bytes ((double) block->weight * tl_trace_get_heap (trace)->bytes_per_weight)
              .text);
    case BIRTH:
      return format_time (trace, block->birth_ns);
    case PROMOTION:
      return block->promotion_age_ns == TL_NOT_PROMOTED
                 ? g_strdup ("")
                 : format_time (trace, block->birth_ns + block->promotion_age_ns);
    case DEATH:
      if (block->lifetime_ns >= 0)
        return format_time (trace, block->birth_ns + block->lifetime_ns);
      return g_strdup (block->lifetime_ns == TL_STILL_LIVE ? _ ("never") : _ ("not recorded"));
    case LIFETIME:
      return format_lifetime (trace, block);
    case SPACE:
      return tl_groups_dup_label (trace, TL_SPLIT_SPACE, block->table);
    default:
      return tl_groups_dup_label (trace, TL_SPLIT_SITE,
                                  tl_trace_get_contexts (trace)[block->owner].frame);
    }
}

static Column
get_column (GtkListItemFactory *factory)
{
  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (factory), "tl-column"));
}

static void
set_up_cell (GtkListItemFactory *factory, GtkListItem *item)
{
  gboolean is_number = get_column (factory) < SPACE;

  gtk_list_item_set_child (
      item, g_object_new (GTK_TYPE_INSCRIPTION, "xalign", is_number ? 1.0 : 0.0, "text-overflow",
                          GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START, "css-classes",
                          (const char *[]){ is_number ? "numeric" : NULL, NULL }, NULL));
}

static void
bind_cell (GtkListItemFactory *factory, GtkListItem *item, TlTrace *trace)
{
  g_autofree char *text = format_cell (trace, &TL_BLOCK_ITEM (gtk_list_item_get_item (item))->block,
                                       get_column (factory));

  gtk_inscription_set_text (GTK_INSCRIPTION (gtk_list_item_get_child (item)), text);
}

static char *
format_frame (TlTrace *trace, guint32 context, guint n_repeats)
{
  const TlFunction *function = tl_trace_get_context_function (trace, context);
  guint32 line = tl_trace_get_context_frame (trace, context)->line;
  GString *text = g_string_new (function->label);

  if (n_repeats > 1)
    g_string_append_printf (text, " × %u", n_repeats);
  if (function->file != NULL)
    g_string_append_printf (text, " · %s", function->file);
  if (function->file != NULL && line != 0)
    g_string_append_printf (text, ":%u", line);
  return g_string_free (text, FALSE);
}

/* Innermost first, with a run of one frame as one line. */
static char **
format_stack (TlTrace *trace, guint32 context)
{
  const TlContext *contexts = tl_trace_get_contexts (trace);
  GPtrArray *lines = g_ptr_array_new ();

  do
    {
      guint32 first = context;
      guint n_repeats = 0;

      for (; context != TL_ROOT && contexts[context].frame == contexts[first].frame; n_repeats++)
        context = contexts[context].parent;
      g_ptr_array_add (lines, format_frame (trace, first, n_repeats));
    }
  while (context != TL_ROOT && lines->len < MOST_STACK_LINES);

  if (context != TL_ROOT)
    g_ptr_array_add (lines, g_strdup_printf (ngettext ("and %u more caller", "and %u more callers",
                                                       contexts[context].depth),
                                             contexts[context].depth));
  g_ptr_array_add (lines, NULL);
  return (char **) g_ptr_array_free (lines, FALSE);
}

static void
show_stack (TlBlockTable *self)
{
  GtkSelectionModel *model = gtk_column_view_get_model (self->view);
  const TlBlockItem *item =
      model != NULL ? gtk_single_selection_get_selected_item (GTK_SINGLE_SELECTION (model)) : NULL;
  g_auto (GStrv) lines =
      item != NULL ? format_stack (tl_document_get_trace (self->document), item->block.context)
                   : NULL;

  gtk_string_list_splice (self->stack, 0, g_list_model_get_n_items (G_LIST_MODEL (self->stack)),
                          (const char *const *) lines);
}

static void
highlight_block (TlBlockTable *self, guint position)
{
  TlTrace *trace = tl_document_get_trace (self->document);
  g_autoptr (TlBlockItem) item =
      g_list_model_get_item (G_LIST_MODEL (gtk_column_view_get_model (self->view)), position);
  g_autofree char *label = format_cell (trace, &item->block, SITE);
  guint8 *flags = g_new0 (guint8, tl_trace_get_n_contexts (trace));
  g_autoptr (GBytes) contexts = NULL;

  flags[item->block.owner] = TRUE;
  contexts = g_bytes_new_take (flags, tl_trace_get_n_contexts (trace));
  tl_selection_set_highlight (tl_document_get_selection (self->document), label, contexts);
}

static gpointer
make_list (TlTrace *trace,
           const TlFilter *filter,
           gconstpointer order,
           GCancellable *cancellable,
           GError **error)
{
  return tl_block_list_new (trace, filter, *(const TlBlockOrder *) order, cancellable, error);
}

static char *
describe_length (TlBlockTable *self, gsize n_blocks)
{
  TlNumber count = tl_format_count ((double) MIN (n_blocks, TL_MOST_BLOCK_ROWS));

  if (n_blocks > TL_MOST_BLOCK_ROWS)
    return g_strdup_printf (_ ("The first %s blocks"), count.text);
  return g_strdup_printf (tl_trace_get_heap (tl_document_get_trace (self->document))->is_sampled
                              ? ngettext ("%s sampled block", "%s sampled blocks", n_blocks)
                              : ngettext ("%s block", "%s blocks", n_blocks),
                          count.text);
}

/* Each list gets a selection of its own, since an old one would search all of it for its item. */
static void
on_listed (gpointer owner, gpointer result, const GError *error)
{
  TlBlockTable *self = owner;
  g_autofree char *text = result != NULL ? describe_length (self, tl_block_list_get_length (result))
                                         : g_strdup (error->message);
  g_autoptr (GtkSingleSelection) selection =
      gtk_single_selection_new (result != NULL ? tl_block_model_new (result) : NULL);

  g_signal_connect_object (selection, "selection-changed", G_CALLBACK (show_stack), self,
                           G_CONNECT_SWAPPED);
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (selection));
  gtk_label_set_text (self->count, text);
  show_stack (self);
}

static const TlQueryKind list_query = { make_list, on_listed, g_free,
                                        (GDestroyNotify) tl_block_list_free };

static void
refresh (TlBlockTable *self)
{
  self->is_stale = !gtk_widget_get_mapped (GTK_WIDGET (self));
  if (!self->is_stale)
    {
      TlBlockOrder order = gtk_drop_down_get_selected (self->order);

      tl_query_ask (self->query, g_memdup2 (&order, sizeof order));
    }
}

static void
tl_block_table_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (tl_block_table_parent_class)->map (widget);

  if (TL_BLOCK_TABLE (widget)->is_stale)
    refresh (TL_BLOCK_TABLE (widget));
}

static void
tl_block_table_dispose (GObject *object)
{
  TlBlockTable *self = TL_BLOCK_TABLE (object);

  g_clear_pointer (&self->query, tl_query_free);
  gtk_widget_dispose_template (GTK_WIDGET (object), TL_TYPE_BLOCK_TABLE);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (tl_block_table_parent_class)->dispose (object);
}

static void
tl_block_table_class_init (TlBlockTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_block_table_dispose;
  widget_class->map = tl_block_table_map;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-block-table.ui");
  gtk_widget_class_bind_template_child (widget_class, TlBlockTable, count);
  gtk_widget_class_bind_template_child (widget_class, TlBlockTable, order);
  gtk_widget_class_bind_template_child (widget_class, TlBlockTable, view);
  gtk_widget_class_bind_template_child (widget_class, TlBlockTable, stack);
  gtk_widget_class_bind_template_callback (widget_class, refresh);
  gtk_widget_class_bind_template_callback (widget_class, highlight_block);
}

static void
tl_block_table_init (TlBlockTable *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static gboolean
has_promotions (TlTrace *trace)
{
  gsize n_tables;
  const TlTable *tables = tl_trace_get_tables (trace, TL_TABLE_BLOCKS, &n_tables);

  for (gsize i = 0; i < n_tables; i++)
    for (gsize chunk = 0; chunk < tl_column_get_n_chunks (&tables[i].rows); chunk++)
      if (tables[i].rows.chunks[chunk][TL_BLOCK_PROMOTION_AGE_NS].max != TL_NOT_PROMOTED)
        return TRUE;
  return FALSE;
}

/* GTK has no call for this. The header is the view's first child, and has a title for each column.
 */
static void
align_titles (GtkColumnView *view)
{
  GtkWidget *title = gtk_widget_get_first_child (gtk_widget_get_first_child (GTK_WIDGET (view)));

  for (Column column = 0; column < SPACE && title != NULL; column++)
    {
      gtk_widget_set_halign (gtk_widget_get_first_child (title), GTK_ALIGN_END);
      title = gtk_widget_get_next_sibling (title);
    }
}

void
tl_block_table_set_document (TlBlockTable *self, TlDocument *document)
{
  TlTrace *trace = tl_document_get_trace (document);
  const TlHeap *heap = tl_trace_get_heap (trace);
  const gboolean is_hidden[N_COLUMNS] = { [ESTIMATE] = !heap->is_sampled,
                                          [PROMOTION] = !has_promotions (trace),
                                          [LIFETIME] = !heap->has_lifetimes };

  self->document = g_object_ref (document);
  self->query = tl_query_new (&list_query, document, self);
  self->is_stale = TRUE;
  align_titles (self->view);
  g_signal_connect_object (tl_document_get_selection (document), "changed", G_CALLBACK (refresh),
                           self, G_CONNECT_SWAPPED);
  if (!heap->has_lifetimes)
    gtk_string_list_remove (GTK_STRING_LIST (gtk_drop_down_get_model (self->order)),
                            TL_LONGEST_LIVED_FIRST);

  for (guint i = 0; i < N_COLUMNS; i++)
    {
      g_autoptr (GtkColumnViewColumn) column =
          g_list_model_get_item (gtk_column_view_get_columns (self->view), i);
      g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

      g_object_set_data (G_OBJECT (factory), "tl-column", GUINT_TO_POINTER (i));
      g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), NULL);
      g_signal_connect_object (factory, "bind", G_CALLBACK (bind_cell), trace, 0);
      gtk_column_view_column_set_factory (column, factory);
      gtk_column_view_column_set_visible (column, !is_hidden[i]);
    }
}
