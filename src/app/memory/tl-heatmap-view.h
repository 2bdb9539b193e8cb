#pragma once

#include "tl-heatmap.h"
#include "tl-plot.h"

/* Blocks by time and by size, lifetime or site. A rectangle selects its blocks. */
#define TL_TYPE_HEATMAP_VIEW (tl_heatmap_view_get_type ())
G_DECLARE_FINAL_TYPE (TlHeatmapView, tl_heatmap_view, TL, HEATMAP_VIEW, TlPlot)

void tl_heatmap_view_set_look (TlHeatmapView *self,
                               TlHeatmapRows by,
                               TlMeasure measure,
                               gboolean is_linear,
                               gboolean shows_time_of_day);
