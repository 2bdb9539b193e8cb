#pragma once

#include "tl-pane.h"
#include "tl-tree-state.h"

/* How the picked row's cost is spread over ranks and threads, or over its spans' durations. Its
 * choice is a TlSpreadKind. */
#define TL_TYPE_SPREAD_PANE (tl_spread_pane_get_type ())
G_DECLARE_FINAL_TYPE (TlSpreadPane, tl_spread_pane, TL, SPREAD_PANE, TlPane)

GtkWidget *tl_spread_pane_new (TlTreeState *state);
