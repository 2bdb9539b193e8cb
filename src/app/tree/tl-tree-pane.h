#pragma once

#include "tl-tree-state.h"

#include <adwaita.h>

/* The call tree of what is selected, with its controls and side panes. The old rows stay up while a
 * worker makes new ones. */
#define TL_TYPE_TREE_PANE (tl_tree_pane_get_type ())
G_DECLARE_FINAL_TYPE (TlTreePane, tl_tree_pane, TL, TREE_PANE, AdwBin)

/* Once, before the pane is shown. */
void tl_tree_pane_set_document (TlTreePane *self, TlDocument *document);

TlTreeState *tl_tree_pane_get_state (TlTreePane *self);
