#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* Spells the selection out as chips, each of which takes its part away when clicked. */
#define TL_TYPE_SELECTION_BAR (tl_selection_bar_get_type ())
G_DECLARE_FINAL_TYPE (TlSelectionBar, tl_selection_bar, TL, SELECTION_BAR, AdwBin)

/* Once, before the bar is shown. */
void tl_selection_bar_set_document (TlSelectionBar *self, TlDocument *document);
