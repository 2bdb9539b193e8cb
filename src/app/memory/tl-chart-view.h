#pragma once

#include "tl-chart-painter.h"
#include "tl-plot.h"

/* The live heap over time, in bands. A click selects a band's blocks, and a drag those allocated in
 * a stretch of time. */
#define TL_TYPE_CHART_VIEW (tl_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (TlChartView, tl_chart_view, TL, CHART_VIEW, TlPlot)

/* Copies the look. Its named filters must not change afterwards. */
void tl_chart_view_set_look (TlChartView *self, const TlChartLook *look);

/* NULL until the first is made, and if memory ran out. */
const TlLiveChart *tl_chart_view_get_chart (TlChartView *self);
