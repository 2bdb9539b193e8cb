#pragma once

#include "tl-document.h"
#include "tl-painted.h"

/* The whole trace in a strip. Dragging moves the visible stretch, or marks out a new one. */
#define TL_TYPE_MINIMAP (tl_minimap_get_type ())
G_DECLARE_FINAL_TYPE (TlMinimap, tl_minimap, TL, MINIMAP, TlPainted)

void tl_minimap_set_document (TlMinimap *self, TlDocument *document);
