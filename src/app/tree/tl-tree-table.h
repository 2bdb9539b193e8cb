#pragma once

#include "tl-tree-state.h"

#include <gtk/gtk.h>

/* The rows and columns of a TlTreeState, for a GtkScrolledWindow. It takes the rows of each answer.
 * Emits "menu-wanted" with a point, and "leaf-activated" for a row that has nothing to open. */
#define TL_TYPE_TREE_TABLE (tl_tree_table_get_type ())
G_DECLARE_FINAL_TYPE (TlTreeTable, tl_tree_table, TL, TREE_TABLE, GtkWidget)

/* Once, before the table is shown. */
void tl_tree_table_set_state (TlTreeTable *self, TlTreeState *state);

/* Opens all rows. */
void tl_tree_table_expand (TlTreeTable *self);
