#pragma once

#include "tl-call-tree.h"

#include <gtk/gtk.h>

/* The columns of a view of TlTreeItems, and which of them is sorted. The view shows the sorting
 * but does not do it. */

/* Appends the function, its source, and each metric's inclusive and exclusive value. */
void tl_tree_columns_add (GtkColumnView *view, TlTrace *trace);

/* Reads the sorted column into `order`, leaving its direction. Returns FALSE if there is none. */
gboolean tl_tree_columns_get_order (GtkColumnView *view, TlTreeOrder *order);

/* Marks the column that is nearest to `order` as sorted. */
void tl_tree_columns_set_order (GtkColumnView *view, const TlTreeOrder *order);

/* Items that activate `action` with (metric, by exclusive) for each column that can be sorted. */
GMenuModel *tl_tree_columns_create_menu (GtkColumnView *view, const char *action);
