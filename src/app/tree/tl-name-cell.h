#pragma once

#include "tl-tree-model.h"

#include <gtk/gtk.h>

/* A row's expander, colour and function. Clicking the expander activates "tree.toggle". */
#define TL_TYPE_NAME_CELL (tl_name_cell_get_type ())
G_DECLARE_FINAL_TYPE (TlNameCell, tl_name_cell, TL, NAME_CELL, GtkWidget)

GtkWidget *tl_name_cell_new (void);

/* Call it again when the item changes. */
void tl_name_cell_set_item (TlNameCell *self, TlTreeItem *item);
