#pragma once

#include "tl-pane.h"

/* A removable chip for each part of the selection and for whatever is hidden, and a spinner while
 * the views are catching up. */
#define TL_TYPE_SELECTION_BAR (tl_selection_bar_get_type ())
G_DECLARE_FINAL_TYPE (TlSelectionBar, tl_selection_bar, TL, SELECTION_BAR, TlPane)
