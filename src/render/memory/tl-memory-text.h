#pragma once

#include "tl-chart-painter.h"
#include "tl-heatmap-painter.h"

/* What tooltips and screen readers say of the memory views, as lines of plain text. */

/* The first few of some ranked sites, with their shares. */
char *tl_heatmap_describe_sites (TlTrace *trace, const GArray *ranks);

/* As tl_chart_hit() gives them; either may be TL_NONE. NULL if both are. */
char *tl_chart_describe (const TlChartScene *scene, guint level, guint band);
