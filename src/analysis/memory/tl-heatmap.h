#pragma once

#include "tl-filter.h"

#include <gio/gio.h>

/* Allocations binned by time of birth and by block size or lifetime. Those bins are powers of two,
 * or halves or quarters of them. Time bins are counted from the trace's start, so panning does not
 * move them. */

typedef enum
{
  TL_BY_SIZE,
  TL_BY_LIFETIME
} TlHeatmapRows;

typedef struct
{
  double size_bytes; /* allocated; an estimate if blocks are sampled */
  guint64 n_blocks;
} TlHeatmapCell;

typedef struct
{
  TlHeatmapRows by;
  gint64 begin_ns;
  gint64 column_ns;
  guint n_columns;
  guint first_bin;
  guint bins_per_octave;
  guint n_rows;       /* from small to large */
  double least_bytes; /* of the cells that are not empty */
  double most_bytes;
  double capacity_bytes; /* of the memories that count; if it is not 0, */
  double peak_bytes;     /* the most that was in them at once */
  TlHeatmapCell cells[];
} TlHeatmap;

/* Covers the time from `begin_ns` to `end_ns` inclusive with about `n_columns` columns. It has up
 * to `most_rows` rows unless the sizes span more powers of two. Only the filter's tracks apply. The
 * result is partial if cancelled. Free with g_free(). */
TlHeatmap *tl_heatmap_new (TlTrace *trace,
                           const TlFilter *filter,
                           gint64 begin_ns,
                           gint64 end_ns,
                           guint n_columns,
                           TlHeatmapRows by,
                           guint most_rows,
                           GCancellable *cancellable);

/* The least size or lifetime in a row; for row n_rows, the end of the last. */
gint64 tl_heatmap_get_row_start (const TlHeatmap *self, guint row);

static inline gint64
tl_heatmap_get_column_time (const TlHeatmap *self, guint column)
{
  return self->begin_ns + (gint64) column * self->column_ns;
}

static inline const TlHeatmapCell *
tl_heatmap_get_cell (const TlHeatmap *self, guint column, guint row)
{
  return &self->cells[(gsize) row * self->n_columns + column];
}

/* Narrows a filter to the blocks of the rectangle that has two cells as corners. */
void tl_heatmap_select (const TlHeatmap *self,
                        guint column_a,
                        guint row_a,
                        guint column_b,
                        guint row_b,
                        TlFilter *filter);
