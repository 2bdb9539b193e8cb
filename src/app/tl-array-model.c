#include "tl-array-model.h"

/* GTK keeps widgets for about this many rows, and making them all at once would stall a frame. */
#define ROWS_WITH_WIDGETS 200
#define ROWS_AT_ONCE 16
#define GROWTH_INTERVAL_MS 20

G_DECLARE_FINAL_TYPE (TlArrayItem, tl_array_item, TL, ARRAY_ITEM, GObject)

struct _TlArrayItem
{
  GObject parent_instance;

  TlArrayModel *model; /* or NULL, once its place is gone */
  GArray *array;
  guint position;
};

struct _TlArrayModel
{
  GObject parent_instance;

  GArray *array;
  guint n_items;
  GHashTable *items; /* those that exist, by position; it holds no references */
  guint growth;
};

typedef struct
{
  TlBindFunc bind;
  gpointer data;
} Binding;

static guint changed_signal;

static void init_list_model (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE (TlArrayItem, tl_array_item, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE_WITH_CODE (TlArrayModel,
                               tl_array_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, init_list_model))

static void
detach (TlArrayItem *item)
{
  if (item->model != NULL)
    g_hash_table_remove (item->model->items, GUINT_TO_POINTER (item->position));
  item->model = NULL;
}

static void
tl_array_item_finalize (GObject *object)
{
  detach (TL_ARRAY_ITEM (object));
  g_array_unref (TL_ARRAY_ITEM (object)->array);

  G_OBJECT_CLASS (tl_array_item_parent_class)->finalize (object);
}

static void
tl_array_item_class_init (TlArrayItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_array_item_finalize;
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
tl_array_item_init (TlArrayItem *self)
{
}

static GType
get_item_type (GListModel *model)
{
  return tl_array_item_get_type ();
}

static guint
get_n_items (GListModel *model)
{
  return TL_ARRAY_MODEL (model)->n_items;
}

static gpointer
get_item (GListModel *model, guint position)
{
  TlArrayModel *self = TL_ARRAY_MODEL (model);
  TlArrayItem *item = g_hash_table_lookup (self->items, GUINT_TO_POINTER (position));

  if (item != NULL)
    return g_object_ref (item);
  if (position >= get_n_items (model))
    return NULL;

  item = g_object_new (tl_array_item_get_type (), NULL);
  item->model = self;
  item->array = g_array_ref (self->array);
  item->position = position;
  g_hash_table_insert (self->items, GUINT_TO_POINTER (position), item);
  return item;
}

static void
init_list_model (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
tl_array_model_finalize (GObject *object)
{
  TlArrayModel *self = TL_ARRAY_MODEL (object);
  g_autoptr (GList) items = g_hash_table_get_values (self->items);

  for (GList *link = items; link != NULL; link = link->next)
    detach (link->data);
  g_hash_table_unref (self->items);
  g_clear_handle_id (&self->growth, g_source_remove);
  g_clear_pointer (&self->array, g_array_unref);

  G_OBJECT_CLASS (tl_array_model_parent_class)->finalize (object);
}

static void
tl_array_model_class_init (TlArrayModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_array_model_finalize;
}

static void
tl_array_model_init (TlArrayModel *self)
{
  self->items = g_hash_table_new (NULL, NULL);
}

TlArrayModel *
tl_array_model_new (void)
{
  return g_object_new (TL_TYPE_ARRAY_MODEL, NULL);
}

TlArrayModel *
tl_array_model_new_whole (GArray *array)
{
  TlArrayModel *self = tl_array_model_new ();

  self->array = g_array_ref (array);
  self->n_items = array->len;
  return self;
}

static gboolean
grow (gpointer user_data)
{
  TlArrayModel *self = user_data;
  guint n_old = self->n_items, length = self->array != NULL ? self->array->len : 0;

  self->n_items = n_old < ROWS_WITH_WIDGETS ? MIN (length, n_old + ROWS_AT_ONCE) : length;
  self->growth = self->n_items < length ? g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE,
                                                              GROWTH_INTERVAL_MS, grow, self, NULL)
                                        : 0;
  g_list_model_items_changed (G_LIST_MODEL (self), n_old, 0, self->n_items - n_old);
  return G_SOURCE_REMOVE;
}

void
tl_array_model_set_array (TlArrayModel *self, GArray *array)
{
  guint n_old = self->n_items;
  G_GNUC_UNUSED g_autoptr (GArray) old = self->array;
  g_autoptr (GList) items = g_hash_table_get_values (self->items);

  self->array = array != NULL ? g_array_ref (array) : NULL;
  self->n_items = MIN (n_old, array != NULL ? array->len : 0);
  for (GList *link = items; link != NULL; link = link->next)
    {
      TlArrayItem *item = link->data;

      if (item->position >= self->n_items)
        {
          detach (item);
          continue;
        }

      g_array_unref (item->array);
      item->array = g_array_ref (array);
      g_signal_emit (item, changed_signal, 0);
    }

  g_list_model_items_changed (G_LIST_MODEL (self), self->n_items, n_old - self->n_items, 0);
  g_clear_handle_id (&self->growth, g_source_remove);
  grow (self);
}

gconstpointer
tl_array_item_get (gconstpointer item)
{
  const TlArrayItem *self = item;

  return self->array->data + (gsize) self->position * g_array_get_element_size (self->array);
}

static void
fill (GtkListItem *cell)
{
  const Binding *binding = g_object_get_data (G_OBJECT (cell), "tl-binding");

  binding->bind (gtk_list_item_get_child (cell), tl_array_item_get (gtk_list_item_get_item (cell)),
                 binding->data);
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *cell, Binding *binding)
{
  g_object_set_data (G_OBJECT (cell), "tl-binding", binding);
  g_signal_connect_object (gtk_list_item_get_item (cell), "changed", G_CALLBACK (fill), cell,
                           G_CONNECT_SWAPPED);
  fill (cell);
}

static void
on_unbind (GtkListItemFactory *factory, GtkListItem *cell)
{
  if (gtk_list_item_get_item (cell) != NULL)
    g_signal_handlers_disconnect_by_data (gtk_list_item_get_item (cell), cell);
}

void
tl_array_factory_bind (GtkListItemFactory *factory, TlBindFunc bind, gpointer data)
{
  Binding *binding = g_memdup2 (&(Binding){ bind, data }, sizeof *binding);

  g_object_set_data_full (G_OBJECT (factory), "tl-binding", binding, g_free);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), binding);
  g_signal_connect (factory, "unbind", G_CALLBACK (on_unbind), NULL);
}

/* GTK has no call to align a title, so this reaches into the header. */
void
tl_column_view_align_titles (GtkColumnView *view)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (view));

  for (GtkWidget *title = gtk_widget_get_first_child (header); title != NULL;
       title = gtk_widget_get_next_sibling (title))
    if (gtk_widget_get_prev_sibling (title) != NULL && gtk_widget_get_first_child (title) != NULL)
      gtk_widget_set_halign (gtk_widget_get_first_child (title), GTK_ALIGN_END);
}
