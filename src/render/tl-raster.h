#pragma once

#include "tl-axis.h"

/* Works out what each pixel column of a row shows, from the series' pyramids. A run of points that
 * is narrower than a column is taken whole, so a column may show something from its neighbour; but
 * exactly those columns are filled that some point touches. */

typedef struct
{
  guint32 context; /* what dominates the column, or TL_NONE */
  float cover;     /* the part of the column that is busy */
  float waiting;   /* the part of that in which it waits */
  float ready;     /* the part of that in which it could run */
  gint64 item;     /* the same in all columns of one box */
  double rank;     /*< private >*/
} TlCell;

typedef struct
{
  double min;
  double max; /* below min where the curve has not started */
} TlExtent;

void tl_raster_lane (const TlSeries *lane, const TlAxis *axis, TlCell *cells, guint n_columns);

/* A lane with its waits; or several that overlap as one, showing what runs in each column. */
void tl_raster_running (TlTrace *trace,
                        const TlSeries *lanes,
                        gsize n_lanes,
                        const TlAxis *axis,
                        TlCell *cells,
                        guint n_columns);

/* Nested lanes as one: each column shows the lane that is innermost for most of it. Where there are
 * about as many spans as columns, or more, a few neighbouring columns show the same. */
void tl_raster_lanes (const TlSeries *lanes,
                      gsize n_lanes,
                      const TlAxis *axis,
                      TlCell *cells,
                      guint n_columns);

/* Each column shows its heaviest allocation, or the last one if that was recent. */
void tl_raster_births (const TlSeries *births, const TlAxis *axis, TlCell *cells, guint n_columns);

/* Each column shows the sample at its middle, which favours none; where the track is idle then, its
 * longest sample, faintly. */
void tl_raster_samples (const TlSeries *samples,
                        const TlAxis *axis,
                        TlCell *cells,
                        guint n_columns);

/* The values that a counter has during each column. */
void tl_raster_counter (const TlSeries *counter,
                        const TlAxis *axis,
                        TlExtent *extents,
                        guint n_columns);
