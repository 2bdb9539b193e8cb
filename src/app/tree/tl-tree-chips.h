#pragma once

#include "tl-tree-state.h"

#include <gtk/gtk.h>

/* Keeps a chip in `box` for each way in which the user has reshaped the tree; a click takes that
 * back. The box is visible only while it has some. */
void tl_tree_chips_bind (GtkBox *box, TlTreeState *state);
