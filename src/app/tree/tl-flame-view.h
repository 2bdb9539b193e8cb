#pragma once

#include "tl-painted.h"
#include "tl-tree-state.h"

/* The flame graph of a TlTreeState, for a GtkScrolledWindow. It takes the graph of each answer.
 * Emits "menu-wanted" with a point. */
#define TL_TYPE_FLAME_VIEW (tl_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (TlFlameView, tl_flame_view, TL, FLAME_VIEW, TlPainted)

/* Once, before the view is shown. */
void tl_flame_view_set_state (TlFlameView *self, TlTreeState *state);
