#pragma once

#include "tl-block-list.h"

#define TL_TYPE_BLOCK_ITEM (tl_block_item_get_type ())
G_DECLARE_FINAL_TYPE (TlBlockItem, tl_block_item, TL, BLOCK_ITEM, GObject)

struct _TlBlockItem
{
  GObject parent_instance;

  TlBlock block;
};

/* A list of blocks for GTK, which makes an item only when a row is shown. */
#define TL_TYPE_BLOCK_MODEL (tl_block_model_get_type ())
G_DECLARE_FINAL_TYPE (TlBlockModel, tl_block_model, TL, BLOCK_MODEL, GObject)

/* GTK adds up the heights of all rows in an int. */
#define TL_MOST_BLOCK_ROWS 20000000

/* Takes the list. */
GListModel *tl_block_model_new (TlBlockList *list);
