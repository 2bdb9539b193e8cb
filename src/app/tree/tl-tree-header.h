#pragma once

#include "tl-tree-state.h"

#include <gtk/gtk.h>

/* The titles of the call tree's columns. A click sorts, a drag moves a column or its edge, and a
 * menu has the rest. It is one stop for Tab, within which the arrow keys move. */
#define TL_TYPE_TREE_HEADER (tl_tree_header_get_type ())
G_DECLARE_FINAL_TYPE (TlTreeHeader, tl_tree_header, TL, TREE_HEADER, GtkWidget)

/* To have a column brought into sight, it activates "table.show-column". */
GtkWidget *tl_tree_header_new (TlTreeState *state);
