#pragma once

#include "tl-pane.h"
#include "tl-tree-state.h"

/* The source code of the picked row, with the costs of its lines. It is built only with
 * HAVE_SOURCEVIEW. */
#define TL_TYPE_SOURCE_PANE (tl_source_pane_get_type ())
G_DECLARE_FINAL_TYPE (TlSourcePane, tl_source_pane, TL, SOURCE_PANE, TlPane)

GtkWidget *tl_source_pane_new (TlTreeState *state);
