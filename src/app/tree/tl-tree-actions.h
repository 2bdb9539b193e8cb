#pragma once

#include "tl-tree-state.h"

/* The "tree" actions that only change a TlTreeState. Their states, and whether they are enabled,
 * follow it. */
GActionGroup *tl_tree_actions_new (TlTreeState *state);
