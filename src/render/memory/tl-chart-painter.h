#pragma once

#include "tl-live-chart.h"
#include "tl-memory-frame.h"

typedef enum
{
  TL_CHART_STACKED,
  TL_CHART_LINES,
  TL_CHART_SHARES,
} TlChartStyle;

/* What the user chooses about a chart. It owns nothing. */
typedef struct
{
  const char *title; /* or NULL */
  TlChartStyle style;
  TlSplit split;
  GPtrArray *named; /* these two as in TlLiveChartRequest */
  guint32 off_bands;
} TlChartLook;

/* All that a picture of the live heap depends on. Like the heatmap's cells, its levels are placed
 * by their times. */
typedef struct
{
  TlTrace *trace;
  const TlLiveChart *chart; /* NULL paints the frame alone */
  TlAxis axis;
  int height;
  const TlFilter *filter; /* whose times are marked */
  TlChartStyle style;
  guint cursor_level; /* or TL_NONE */
  guint cursor_band;
  const char *title; /* or NULL for one that says what is shown */
} TlChartScene;

/* For curves and a legend that suit a picture. */
TlLiveChartRequest tl_chart_fit (const TlAxis *axis, int height, const TlChartLook *look);

void tl_chart_paint (TlCanvas *canvas, const TlChartScene *scene);

/* Finds the level nearest to a point, which is TL_NONE in the legend, and the band at the point or
 * TL_NONE. */
void tl_chart_hit (const TlChartScene *scene, double x, double y, guint *level, guint *band);
