#pragma once

#include "tl-comparison.h"
#include "tl-painted.h"

/* The differential flame graph of a comparison. It goes deeper by zooming. */
#define TL_TYPE_CHANGE_FLAME (tl_change_flame_get_type ())
G_DECLARE_FINAL_TYPE (TlChangeFlame, tl_change_flame, TL, CHANGE_FLAME, TlPainted)

void tl_change_flame_set_comparison (TlChangeFlame *self, TlComparison *comparison);
