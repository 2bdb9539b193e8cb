#pragma once

#include "tl-painted.h"
#include "tl-spread.h"

/* The bars of a TlSpread. Emits "track-activated" with the track of a bar. */
#define TL_TYPE_SPREAD_VIEW (tl_spread_view_get_type ())
G_DECLARE_FINAL_TYPE (TlSpreadView, tl_spread_view, TL, SPREAD_VIEW, TlPainted)

void tl_spread_view_take_spread (TlSpreadView *self, TlSpread *spread);
