#pragma once

#include "tl-canvas.h"
#include "tl-spread.h"

/* A bar chart. `marked` is a bar or TL_NONE. */
void tl_spread_paint (TlCanvas *canvas, const TlSpread *spread, guint marked);

/* The bar at `x` of a view that wide, or of several in one pixel the highest; or TL_NONE. */
guint tl_spread_hit (const TlSpread *spread, int width, double x);
