#pragma once

#include "tl-tree-rows.h"

/* One row of the call tree. It exists only while GTK holds it, and has copies of what cells show.
 * Emits "toggled" when `is_open` changes. */
#define TL_TYPE_TREE_ITEM (tl_tree_item_get_type ())
G_DECLARE_FINAL_TYPE (TlTreeItem, tl_tree_item, TL, TREE_ITEM, GObject)

typedef struct _TlTreeModel TlTreeModel;

typedef struct
{
  TlCost cost;
  double total;
} TlTreeValue;

struct _TlTreeItem
{
  GObject parent_instance;

  TlTreeNode node;
  const TlFunction *function;
  gboolean is_open;
  TlTreeValue *values; /* by metric */

  /*< private >*/
  TlTrace *trace;
  TlTreeModel *model; /* or NULL, once its rows are replaced */
  guint32 id;
};

/* The visible rows of a call tree as a flat list. At a million rows this is ten times as fast as
 * GtkTreeListModel under a sorter. */
#define TL_TYPE_TREE_MODEL (tl_tree_model_get_type ())
G_DECLARE_FINAL_TYPE (TlTreeModel, tl_tree_model, TL, TREE_MODEL, GObject)

TlTreeModel *tl_tree_model_new (void);

/* NULL until the first are set. */
const TlTreeRows *tl_tree_model_get_rows (TlTreeModel *self);
void tl_tree_model_take_rows (TlTreeModel *self, TlTreeRows *rows);

/* Opens or closes one row. */
void tl_tree_model_set_open (TlTreeModel *self,
                             guint row,
                             gboolean open,
                             const TlOpenings *openings);
