#pragma once

#include "tl-tree-model.h"
#include "tl-value-cell.h"

/* A row's expander, mark and name. A name that does not fit is shortened. */
void tl_name_cell_snapshot (const TlCell *cell, const TlTreeItem *item, gboolean is_match);

gboolean tl_name_cell_is_expander (const TlTreeItem *item, double x);
