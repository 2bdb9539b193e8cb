#pragma once

#include "tl-call-tree.h"

#include <gtk/gtk.h>

/* The columns of a view of TlTreeItems, and which of them is sorted. The view shows the sorting
 * but does not do it. GTK makes some 200 cells for a column, seen or not, so only the metrics that
 * are chosen have any. */

/* Appends the function, its source, and the first few metrics that are neither hidden nor empty. */
void tl_tree_columns_add (GtkColumnView *view, TlTrace *trace);

gboolean tl_tree_columns_has_metric (GtkColumnView *view, guint metric);

/* Adds or removes a metric's inclusive and exclusive column, in the trace's order of metrics. */
void tl_tree_columns_set_metric (GtkColumnView *view,
                                 TlTrace *trace,
                                 guint metric,
                                 gboolean is_chosen);

/* Hides the columns of the metrics that have no times, while they have no values either. */
void tl_tree_columns_hide_empty (GtkColumnView *view, const TlCallTree *tree);

/* Reads the sorted column into `order`, leaving its direction. Returns FALSE if there is none. */
gboolean tl_tree_columns_get_order (GtkColumnView *view, TlTreeOrder *order);

/* Marks the column that is nearest to `order` as sorted. */
void tl_tree_columns_set_order (GtkColumnView *view, const TlTreeOrder *order);

/* Replaces a menu's items by ones that activate `action` with (metric, by exclusive), for each
 * column that can be sorted. */
void tl_tree_columns_fill_menu (GtkColumnView *view, GMenu *menu, const char *action);
