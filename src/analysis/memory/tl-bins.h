#pragma once

#include "tl-trace.h"

/* Columns of equal length over a stretch of time. They are counted from the trace's start, so that
 * panning does not move them. */
typedef struct
{
  gint64 begin_ns;
  gint64 column_ns;
  guint n_columns;
  double per_ns;
} TlBins;

/* Covers the time from `begin_ns` to `end_ns` inclusive with about `n_columns` columns. */
static inline TlBins
tl_bins_make (TlTrace *trace, gint64 begin_ns, gint64 end_ns, guint n_columns)
{
  TlBins self = { .column_ns = (end_ns - begin_ns) / MAX (n_columns, 8) + 1 };

  self.begin_ns = begin_ns - (begin_ns - tl_trace_get_begin_ns (trace)) % self.column_ns;
  self.n_columns = (guint) ((end_ns - self.begin_ns) / self.column_ns) + 1;
  self.per_ns = 1 / (double) self.column_ns;
  return self;
}

/* The start of a column; for column n_columns, the end of the last. */
static inline gint64
tl_bins_get_time (const TlBins *self, guint column)
{
  return self->begin_ns + (gint64) column * self->column_ns;
}

static inline gint64
tl_bins_get_end (const TlBins *self)
{
  return tl_bins_get_time (self, self->n_columns);
}

/* The column that holds a time: -1 before the first and n_columns after the last. It multiplies
 * and corrects, since a 64-bit division would be most of the cost of binning a block. */
static inline int
tl_bins_find (const TlBins *self, gint64 time_ns)
{
  gint64 offset_ns, column, rest_ns;

  if (time_ns < self->begin_ns)
    return -1;
  if (time_ns >= tl_bins_get_end (self))
    return (int) self->n_columns;

  offset_ns = time_ns - self->begin_ns;
  column = (gint64) ((double) offset_ns * self->per_ns);
  rest_ns = offset_ns - column * self->column_ns;
  return (int) (column + (rest_ns >= self->column_ns) - (rest_ns < 0));
}
