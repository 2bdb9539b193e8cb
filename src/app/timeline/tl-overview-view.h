#pragma once

#include "tl-plot.h"

/* All tracks over time in one screenful. */
#define TL_TYPE_OVERVIEW_VIEW (tl_overview_view_get_type ())
G_DECLARE_FINAL_TYPE (TlOverviewView, tl_overview_view, TL, OVERVIEW_VIEW, TlPlot)
