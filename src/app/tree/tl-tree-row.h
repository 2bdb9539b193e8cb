#pragma once

#include "tl-tree-model.h"
#include "tl-tree-state.h"

#include <gtk/gtk.h>

/* Draws the cells of one row that are in sight. GTK keeps some 200 rows, so a widget for each cell
 * would be 100,000 of them for a profile with hundreds of metrics. Clicking the expander activates
 * "table.toggle", and the secondary button "table.menu". */
#define TL_TYPE_TREE_ROW (tl_tree_row_get_type ())
G_DECLARE_FINAL_TYPE (TlTreeRow, tl_tree_row, TL, TREE_ROW, GtkWidget)

#define TL_TREE_ROW_HEIGHT 22

GtkWidget *tl_tree_row_new (TlTreeState *state);

/* `item` may be NULL. */
void tl_tree_row_set_item (TlTreeRow *self, TlTreeItem *item);

/* Its name and its first few values, as a screen reader gets them. */
char *tl_tree_row_describe (TlTreeRow *self);
