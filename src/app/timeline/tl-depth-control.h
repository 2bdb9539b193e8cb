#pragma once

#include "tl-pane.h"

/* Sets the call-stack depth that rows of samples show. It hides in a trace that has none. */
#define TL_TYPE_DEPTH_CONTROL (tl_depth_control_get_type ())
G_DECLARE_FINAL_TYPE (TlDepthControl, tl_depth_control, TL, DEPTH_CONTROL, TlPane)
