#pragma once

#include "tl-tree-state.h"

#include <gtk/gtk.h>

/* A popover that lists a tree's metrics, to be searched and ticked. It activates "tree.column"
 * with the metric and whether it is chosen. */
#define TL_TYPE_COLUMN_CHOOSER (tl_column_chooser_get_type ())
G_DECLARE_FINAL_TYPE (TlColumnChooser, tl_column_chooser, TL, COLUMN_CHOOSER, GtkPopover)

void tl_column_chooser_set_state (TlColumnChooser *self, TlTreeState *state);
