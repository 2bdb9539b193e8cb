#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* What the trace says about the focused item, with links to others. Hidden while there is none. */
#define TL_TYPE_DETAILS_PANE (tl_details_pane_get_type ())
G_DECLARE_FINAL_TYPE (TlDetailsPane, tl_details_pane, TL, DETAILS_PANE, AdwBin)

/* Once, before the pane is shown. */
void tl_details_pane_set_document (TlDetailsPane *self, TlDocument *document);
