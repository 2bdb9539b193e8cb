#pragma once

#include "tl-band-editor.h"

#include <adwaita.h>

/* The views of a trace's allocations, with their controls. */
#define TL_TYPE_MEMORY_PANE (tl_memory_pane_get_type ())
G_DECLARE_FINAL_TYPE (TlMemoryPane, tl_memory_pane, TL, MEMORY_PANE, AdwBin)

/* Once, before the pane is shown. */
void tl_memory_pane_set_document (TlMemoryPane *self, TlDocument *document);

TlBandEditor *tl_memory_pane_get_bands (TlMemoryPane *self);
