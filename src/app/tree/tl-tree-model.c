#include "tl-tree-model.h"

/* GTK keeps widgets for about 205 rows, however few are visible. */
#define ROWS_AT_ONCE 48
#define ROWS_WITH_WIDGETS 240

struct _TlTreeModel
{
  GObject parent_instance;

  TlTreeRows *rows;
  TlCost *totals; /* by metric */
  guint n_items;
  guint growth;
  GPtrArray *items; /* those that exist; not owned */
};

static guint changed_signal;

static void tl_tree_model_list_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE (TlTreeItem, tl_tree_item, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE_WITH_CODE (TlTreeModel,
                               tl_tree_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, tl_tree_model_list_init))

static void
tl_tree_item_finalize (GObject *object)
{
  TlTreeItem *self = TL_TREE_ITEM (object);

  if (self->model != NULL)
    g_ptr_array_remove_fast (self->model->items, self);
  g_clear_pointer (&self->metrics, tl_metric_set_unref);
  g_free (self->values);

  G_OBJECT_CLASS (tl_tree_item_parent_class)->finalize (object);
}

static void
tl_tree_item_class_init (TlTreeItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_tree_item_finalize;

  changed_signal = g_signal_new ("changed", TL_TYPE_TREE_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
tl_tree_item_init (TlTreeItem *self)
{
}

static void
disown_item (gpointer item)
{
  TL_TREE_ITEM (item)->model = NULL;
}

static void
fill_item (TlTreeModel *self, TlTreeItem *item)
{
  const TlCallTree *tree = tl_tree_rows_get_tree (self->rows);
  const TlTotals *totals = tl_call_tree_get_totals (tree);
  guint32 node = tl_tree_rows_get_node (self->rows, item->row);
  g_autofree TlCost *costs = g_new (TlCost, totals->n_metrics + 1);

  g_clear_pointer (&item->metrics, tl_metric_set_unref);
  item->metrics = tl_metric_set_ref (totals->metrics);
  item->trace = item->metrics->trace;
  item->node = *tl_call_tree_get_node (tree, node);
  item->level = item->node.depth - 1 - tl_tree_rows_get_hidden_depth (self->rows);
  item->function = tl_trace_get_function (item->trace, item->node.function);
  item->is_open = tl_tree_rows_is_open (self->rows, item->row);
  item->values = g_renew (TlTreeValue, item->values, totals->n_metrics);
  tl_call_tree_get_costs (tree, node, costs);
  for (guint metric = 0; metric < totals->n_metrics; metric++)
    item->values[metric] = (TlTreeValue){ costs[metric], self->totals[metric].inclusive };

  g_signal_emit (item, changed_signal, 0);
}

static TlTreeItem *
find_item (TlTreeModel *self, guint row)
{
  for (guint i = 0; i < self->items->len; i++)
    if (((TlTreeItem *) g_ptr_array_index (self->items, i))->row == row)
      return g_ptr_array_index (self->items, i);
  return NULL;
}

static void
splice (TlTreeModel *self, guint first, guint n_removed, guint n_added)
{
  for (guint i = self->items->len; i-- > 0;)
    {
      TlTreeItem *item = g_ptr_array_index (self->items, i);

      if (item->row >= first + n_removed)
        item->row += n_added - n_removed;
      else if (item->row >= first)
        g_ptr_array_remove_index_fast (self->items, i);
    }

  self->n_items += n_added - n_removed;
  if (n_removed > 0 || n_added > 0)
    g_list_model_items_changed (G_LIST_MODEL (self), first, n_removed, n_added);
}

static gboolean
grow (gpointer user_data)
{
  TlTreeModel *self = user_data;
  guint n_left = tl_tree_rows_get_length (self->rows) - self->n_items;
  guint n_added = self->n_items < ROWS_WITH_WIDGETS ? MIN (n_left, ROWS_AT_ONCE) : n_left;

  if (n_added == n_left)
    self->growth = 0;
  splice (self, self->n_items, 0, n_added);
  return n_added < n_left;
}

static GType
tl_tree_model_get_item_type (GListModel *list)
{
  return TL_TYPE_TREE_ITEM;
}

static guint
tl_tree_model_get_n_items (GListModel *list)
{
  return TL_TREE_MODEL (list)->n_items;
}

static gpointer
tl_tree_model_get_item (GListModel *list, guint row)
{
  TlTreeModel *self = TL_TREE_MODEL (list);
  TlTreeItem *item = find_item (self, row);

  if (item != NULL)
    return g_object_ref (item);
  if (row >= self->n_items)
    return NULL;

  item = g_object_new (TL_TYPE_TREE_ITEM, NULL);
  item->model = self;
  item->row = row;
  fill_item (self, item);
  g_ptr_array_add (self->items, item);
  return item;
}

static void
tl_tree_model_list_init (GListModelInterface *iface)
{
  iface->get_item_type = tl_tree_model_get_item_type;
  iface->get_n_items = tl_tree_model_get_n_items;
  iface->get_item = tl_tree_model_get_item;
}

static void
tl_tree_model_finalize (GObject *object)
{
  TlTreeModel *self = TL_TREE_MODEL (object);

  g_clear_handle_id (&self->growth, g_source_remove);
  g_ptr_array_unref (self->items);
  g_free (self->totals);
  g_clear_pointer (&self->rows, tl_tree_rows_free);

  G_OBJECT_CLASS (tl_tree_model_parent_class)->finalize (object);
}

static void
tl_tree_model_class_init (TlTreeModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_tree_model_finalize;
}

static void
tl_tree_model_init (TlTreeModel *self)
{
  self->items = g_ptr_array_new_with_free_func (disown_item);
}

TlTreeModel *
tl_tree_model_new (void)
{
  return g_object_new (TL_TYPE_TREE_MODEL, NULL);
}

const TlTreeRows *
tl_tree_model_get_rows (TlTreeModel *self)
{
  return self->rows;
}

void
tl_tree_model_take_rows (TlTreeModel *self, TlTreeRows *rows)
{
  guint n_kept = MIN (self->n_items, tl_tree_rows_get_length (rows));

  g_clear_handle_id (&self->growth, g_source_remove);
  g_clear_pointer (&self->rows, tl_tree_rows_free);
  self->rows = rows;
  self->totals = g_renew (TlCost, self->totals,
                          tl_call_tree_get_totals (tl_tree_rows_get_tree (rows))->n_metrics + 1);
  tl_call_tree_get_costs (tl_tree_rows_get_tree (rows), TL_ROOT, self->totals);

  for (guint i = 0; i < self->items->len; i++)
    if (((TlTreeItem *) g_ptr_array_index (self->items, i))->row < n_kept)
      fill_item (self, g_ptr_array_index (self->items, i));

  splice (self, n_kept, self->n_items - n_kept, 0);
  if (grow (self))
    self->growth = g_idle_add (grow, self);
}

void
tl_tree_model_finish_growing (TlTreeModel *self)
{
  if (self->growth == 0)
    return;

  g_clear_handle_id (&self->growth, g_source_remove);
  splice (self, self->n_items, 0, tl_tree_rows_get_length (self->rows) - self->n_items);
}

void
tl_tree_model_set_open (TlTreeModel *self, guint row, gboolean open, const TlOpenings *openings)
{
  guint n_changed;

  tl_tree_model_finish_growing (self);
  n_changed =
      open ? tl_tree_rows_open (self->rows, row, openings) : tl_tree_rows_close (self->rows, row);
  if (find_item (self, row) != NULL)
    fill_item (self, find_item (self, row));
  splice (self, row + 1, open ? 0 : n_changed, open ? n_changed : 0);
}
