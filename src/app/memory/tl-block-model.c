#include "tl-block-model.h"

struct _TlBlockModel
{
  GObject parent_instance;

  TlBlockList *list;
};

static void tl_block_model_list_init (GListModelInterface *interface);

G_DEFINE_FINAL_TYPE (TlBlockItem, tl_block_item, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE_WITH_CODE (TlBlockModel,
                               tl_block_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, tl_block_model_list_init))

static void
tl_block_item_class_init (TlBlockItemClass *klass)
{
}

static void
tl_block_item_init (TlBlockItem *self)
{
}

static GType
tl_block_model_get_item_type (GListModel *model)
{
  return TL_TYPE_BLOCK_ITEM;
}

static guint
tl_block_model_get_n_items (GListModel *model)
{
  return (guint) MIN (tl_block_list_get_length (TL_BLOCK_MODEL (model)->list), TL_MOST_BLOCK_ROWS);
}

static gpointer
tl_block_model_get_item (GListModel *model, guint position)
{
  TlBlockItem *item;

  if (position >= tl_block_model_get_n_items (model))
    return NULL;

  item = g_object_new (TL_TYPE_BLOCK_ITEM, NULL);
  item->block = tl_block_list_get (TL_BLOCK_MODEL (model)->list, position);
  return item;
}

static void
tl_block_model_list_init (GListModelInterface *interface)
{
  interface->get_item_type = tl_block_model_get_item_type;
  interface->get_n_items = tl_block_model_get_n_items;
  interface->get_item = tl_block_model_get_item;
}

static void
tl_block_model_finalize (GObject *object)
{
  tl_block_list_free (TL_BLOCK_MODEL (object)->list);

  G_OBJECT_CLASS (tl_block_model_parent_class)->finalize (object);
}

static void
tl_block_model_class_init (TlBlockModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_block_model_finalize;
}

static void
tl_block_model_init (TlBlockModel *self)
{
}

GListModel *
tl_block_model_new (TlBlockList *list)
{
  TlBlockModel *self = g_object_new (TL_TYPE_BLOCK_MODEL, NULL);

  self->list = list;
  return G_LIST_MODEL (self);
}
