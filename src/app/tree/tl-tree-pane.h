#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* The call tree of what is selected. Anything that costs more than one row is worked out on a
 * worker, while the old rows stay up. */
#define TL_TYPE_TREE_PANE (tl_tree_pane_get_type ())
G_DECLARE_FINAL_TYPE (TlTreePane, tl_tree_pane, TL, TREE_PANE, AdwBin)

/* Once, before the pane is shown. */
void tl_tree_pane_set_document (TlTreePane *self, TlDocument *document);
