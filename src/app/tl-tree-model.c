#include "tl-tree-model.h"

struct _TlTreeModel
{
  GObject parent_instance;

  TlTreeRows *rows;
  GHashTable *items; /* those that exist, by node; not owned */
};

static guint toggled_signal;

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
    g_hash_table_remove (self->model->items, GUINT_TO_POINTER (self->id));
  g_clear_object (&self->trace);
  g_free (self->values);

  G_OBJECT_CLASS (tl_tree_item_parent_class)->finalize (object);
}

static void
tl_tree_item_class_init (TlTreeItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_tree_item_finalize;

  toggled_signal = g_signal_new ("toggled", TL_TYPE_TREE_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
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

static TlTreeItem *
make_item (TlTreeModel *self, guint row)
{
  const TlCallTree *tree = tl_tree_rows_get_tree (self->rows);
  const TlTotals *totals = tl_call_tree_get_totals (tree);
  TlTreeItem *item = g_object_new (TL_TYPE_TREE_ITEM, NULL);

  item->model = self;
  item->trace = g_object_ref (totals->paths->trace);
  item->id = tl_tree_rows_get_node (self->rows, row);
  item->node = *tl_call_tree_get_node (tree, item->id);
  item->function = tl_trace_get_function (item->trace, item->node.function);
  item->is_open = tl_tree_rows_is_open (self->rows, row);
  item->values = g_new (TlTreeValue, totals->n_metrics);
  for (guint metric = 0; metric < totals->n_metrics; metric++)
    item->values[metric] = (TlTreeValue){ tl_call_tree_get_cost (tree, item->id, metric),
                                          tl_call_tree_get_cost (tree, TL_ROOT, metric).inclusive };

  g_hash_table_insert (self->items, GUINT_TO_POINTER (item->id), item);
  return item;
}

static TlTreeItem *
find_item (TlTreeModel *self, guint row)
{
  return g_hash_table_lookup (self->items,
                              GUINT_TO_POINTER (tl_tree_rows_get_node (self->rows, row)));
}

static GType
tl_tree_model_get_item_type (GListModel *list)
{
  return TL_TYPE_TREE_ITEM;
}

static guint
tl_tree_model_get_n_items (GListModel *list)
{
  TlTreeModel *self = TL_TREE_MODEL (list);

  return self->rows != NULL ? tl_tree_rows_get_length (self->rows) : 0;
}

static gpointer
tl_tree_model_get_item (GListModel *list, guint row)
{
  TlTreeModel *self = TL_TREE_MODEL (list);
  TlTreeItem *item;

  if (row >= tl_tree_model_get_n_items (list))
    return NULL;

  item = find_item (self, row);
  return item != NULL ? g_object_ref (item) : make_item (self, row);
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

  g_hash_table_unref (self->items);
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
  self->items = g_hash_table_new_full (NULL, NULL, NULL, disown_item);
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
  guint n_old = tl_tree_model_get_n_items (G_LIST_MODEL (self));

  /* Two signals: after a single one, GTK would fetch every new item in search of the old ones. */
  g_hash_table_remove_all (self->items);
  g_clear_pointer (&self->rows, tl_tree_rows_free);
  g_list_model_items_changed (G_LIST_MODEL (self), 0, n_old, 0);

  self->rows = rows;
  g_list_model_items_changed (G_LIST_MODEL (self), 0, 0,
                              tl_tree_model_get_n_items (G_LIST_MODEL (self)));
}

void
tl_tree_model_set_open (TlTreeModel *self, guint row, gboolean open, const TlOpenings *openings)
{
  guint n_changed =
      open ? tl_tree_rows_open (self->rows, row, openings) : tl_tree_rows_close (self->rows, row);
  TlTreeItem *item = find_item (self, row);

  if (n_changed == 0)
    return;

  if (item != NULL)
    {
      item->is_open = open;
      g_signal_emit (item, toggled_signal, 0);
    }
  g_list_model_items_changed (G_LIST_MODEL (self), row + 1, open ? 0 : n_changed,
                              open ? n_changed : 0);
}
