#pragma once

#include "tl-query.h"
#include "tl-tree-state.h"

#include <gtk/gtk.h>

/* Writes out the rows and columns that a tree shows, on a worker. The query's owner is a widget of
 * the tab. */
extern const TlQueryKind tl_tree_export_query;

/* As CSV into `file`. With NULL to the clipboard: the picked row and those below it, or else all.
 */
void tl_tree_export (TlQuery *query, TlTreeState *state, GFile *file);
