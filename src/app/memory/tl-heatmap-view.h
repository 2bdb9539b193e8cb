#pragma once

#include "tl-plot.h"

/* Allocations by time and block size. A rectangle selects its blocks. */
#define TL_TYPE_HEATMAP_VIEW (tl_heatmap_view_get_type ())
G_DECLARE_FINAL_TYPE (TlHeatmapView, tl_heatmap_view, TL, HEATMAP_VIEW, TlPlot)

void tl_heatmap_view_set_by_lifetime (TlHeatmapView *self, gboolean by_lifetime);
