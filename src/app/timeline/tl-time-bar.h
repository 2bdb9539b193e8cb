#pragma once

#include "tl-pane.h"

/* The minimap, beside the controls for rows and for the visible stretch. */
#define TL_TYPE_TIME_BAR (tl_time_bar_get_type ())
G_DECLARE_FINAL_TYPE (TlTimeBar, tl_time_bar, TL, TIME_BAR, TlPane)

void tl_time_bar_ask_range (TlTimeBar *self);
void tl_time_bar_ask_filter (TlTimeBar *self);
