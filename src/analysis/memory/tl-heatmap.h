#pragma once

#include "tl-bins.h"
#include "tl-groups.h"

/* Blocks binned by time and by size, lifetime or site. Bins of sizes and lifetimes are powers of
 * two, or halves or quarters of them. A block whose death is not recorded is in no row of
 * lifetimes. */

#define TL_MOST_SITE_ROWS 64

typedef enum
{
  TL_BY_SIZE,
  TL_BY_LIFETIME,
  TL_BY_SITE,
} TlHeatmapRows;

typedef struct
{
  gint64 begin_ns;
  gint64 end_ns; /* inclusive */
  guint n_columns;
  guint most_rows; /* there are more if the sizes or lifetimes span more powers of two */
  TlHeatmapRows by;
  TlMeasure measure;
} TlHeatmapRequest;

/* A block is in the column of its birth, or for TL_MEASURE_LIVE in all where it is live. */
typedef struct
{
  double value; /* of the blocks that pass the filter */
  TlBlockCount count;
  double unfiltered; /* the value of all blocks of the filter's tracks */
} TlHeatmapCell;

typedef struct
{
  TlHeatmapRows by;
  TlMeasure measure;
  TlBins bins;
  guint n_rows; /* from small to large; at least 1 */

  guint first_bin;
  guint bins_per_octave;
  gboolean has_zero;                /* the first row reaches down to 0 */
  guint32 sites[TL_MOST_SITE_ROWS]; /* by row; TL_NONE in the first stands for all others */

  double least; /* of the values above 0 */
  double most;
  double most_unfiltered;
  TlHeatmapCell cells[];
} TlHeatmap;

/* Rows do not depend on the times, so that they stay put while zooming and dragging. The result is
 * partial if cancelled. Free with g_free(). */
TlHeatmap *tl_heatmap_new (TlTrace *trace,
                           const TlFilter *filter,
                           const TlHeatmapRequest *request,
                           GCancellable *cancellable);

/* The least size or lifetime in a row; for row n_rows, the end of the last. */
gint64 tl_heatmap_get_row_start (const TlHeatmap *self, guint row);

static inline const TlHeatmapCell *
tl_heatmap_get_cell (const TlHeatmap *self, guint column, guint row)
{
  return &self->cells[(gsize) row * self->bins.n_columns + column];
}

/* These sum over a column or a row. What is live in a row is the mean over its columns. */
double tl_heatmap_sum_column (const TlHeatmap *self, guint column);
double tl_heatmap_sum_row (const TlHeatmap *self, guint row);

/* These change a filter that owns what it points at, in place of its last such choice. Columns
 * of TL_NONE stand for all times. */
void tl_heatmap_select_columns (const TlHeatmap *self,
                                TlTrace *trace,
                                guint column_a,
                                guint column_b,
                                TlFilter *filter);
void tl_heatmap_select_rows (const TlHeatmap *self,
                             TlTrace *trace,
                             guint row_a,
                             guint row_b,
                             TlFilter *filter);

/* Whether the filter's choice of rows, if it has one, has this row in it. */
gboolean tl_heatmap_is_row_selected (const TlHeatmap *self, const TlFilter *filter, guint row);

/* The sites of one cell's blocks, as tl_groups_rank() gives them. It does not read the cells, so a
 * copy of the structure alone will do. */
GArray *tl_heatmap_rank_sites (const TlHeatmap *self,
                               TlTrace *trace,
                               const TlFilter *filter,
                               guint column,
                               guint row,
                               GCancellable *cancellable);
