#pragma once

#include "tl-pane.h"

/* The colours that occur in the selection. The action "legend.mode" takes a TlColorMode. */
#define TL_TYPE_LEGEND_PANE (tl_legend_pane_get_type ())
G_DECLARE_FINAL_TYPE (TlLegendPane, tl_legend_pane, TL, LEGEND_PANE, TlPane)
