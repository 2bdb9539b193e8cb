#pragma once

#include "tl-tree-rows.h"

/* One row of the call tree. It exists only while GTK holds it, and has copies of what cells show.
 * When the tree is replaced an item stays at its row, takes the new contents and emits "changed":
 * having GTK make some 200 rows of widgets again would cost more than working out the tree. */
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

  guint row;
  TlTreeNode node;
  guint32 level; /* 0 for the first row */
  TlMetricSet *metrics;
  TlTrace *trace;
  const TlFunction *function;
  gboolean is_open;
  TlTreeValue *values; /* by metric */

  /*< private >*/
  TlTreeModel *model; /* or NULL, once its row is gone */
};

/* The visible rows of a call tree as a flat list. At a million rows this is ten times as fast as
 * GtkTreeListModel under a sorter. */
#define TL_TYPE_TREE_MODEL (tl_tree_model_get_type ())
G_DECLARE_FINAL_TYPE (TlTreeModel, tl_tree_model, TL, TREE_MODEL, GObject)

TlTreeModel *tl_tree_model_new (void);

/* NULL until the first are set. */
const TlTreeRows *tl_tree_model_get_rows (TlTreeModel *self);

/* A list that was short grows over a few frames, so that GTK makes its widgets in batches. */
void tl_tree_model_take_rows (TlTreeModel *self, TlTreeRows *rows);
void tl_tree_model_finish_growing (TlTreeModel *self);

/* Opens or closes one row. */
void tl_tree_model_set_open (TlTreeModel *self,
                             guint row,
                             gboolean open,
                             const TlOpenings *openings);
