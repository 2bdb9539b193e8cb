#include "tl-array-model.h"

G_DECLARE_FINAL_TYPE (TlArrayItem, tl_array_item, TL, ARRAY_ITEM, GObject)

struct _TlArrayItem
{
  GObject parent_instance;

  GArray *array;
  gconstpointer element;
};

struct _TlArrayModel
{
  GObject parent_instance;

  GArray *array;
};

static void init_list_model (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE (TlArrayItem, tl_array_item, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE_WITH_CODE (TlArrayModel,
                               tl_array_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, init_list_model))

static void
tl_array_item_finalize (GObject *object)
{
  g_array_unref (TL_ARRAY_ITEM (object)->array);

  G_OBJECT_CLASS (tl_array_item_parent_class)->finalize (object);
}

static void
tl_array_item_class_init (TlArrayItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_array_item_finalize;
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
  return TL_ARRAY_MODEL (model)->array != NULL ? TL_ARRAY_MODEL (model)->array->len : 0;
}

static gpointer
get_item (GListModel *model, guint position)
{
  GArray *array = TL_ARRAY_MODEL (model)->array;
  TlArrayItem *item;

  if (position >= get_n_items (model))
    return NULL;

  item = g_object_new (tl_array_item_get_type (), NULL);
  item->array = g_array_ref (array);
  item->element = array->data + (gsize) position * g_array_get_element_size (array);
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
  g_clear_pointer (&TL_ARRAY_MODEL (object)->array, g_array_unref);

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
}

TlArrayModel *
tl_array_model_new (void)
{
  return g_object_new (TL_TYPE_ARRAY_MODEL, NULL);
}

void
tl_array_model_set_array (TlArrayModel *self, GArray *array)
{
  guint n_removed = get_n_items (G_LIST_MODEL (self));
  g_autoptr (GArray) old = self->array;

  self->array = array != NULL ? g_array_ref (array) : NULL;
  g_list_model_items_changed (G_LIST_MODEL (self), 0, n_removed, get_n_items (G_LIST_MODEL (self)));
}

gconstpointer
tl_array_item_get (gconstpointer item)
{
  return ((const TlArrayItem *) item)->element;
}
