#pragma once

#include "tl-column.h"
#include "tl-time.h"

/* A series is a column of (time, value, context) points in time order, with two summaries that
 * make questions about it cost far less than its length:
 *
 * - A pyramid. Each row of a level digests TL_FAN_OUT rows of the level below. A painter descends
 *   only while a digest is wider than a pixel, so a frame costs in proportion to pixels.
 * - For each full chunk, its sums by context. A range's call tree reads those, and decodes only the
 *   two chunks at the edges. */
#define TL_FAN_OUT 16

typedef enum
{
  TL_SERIES_LANE,  /* spans that do not overlap; the value is the duration */
  TL_SERIES_BOXES, /* the same for what is drawn but is no span: copies, fills, blocks of memory */
  TL_SERIES_WAITS, /* when a lane's span is not running; TL_ROOT if the wait is an inner call's */
  TL_SERIES_READY, /* the ends of those waits in which it could have run */
  TL_SERIES_SAMPLES, /* call paths, each held until the next; an idle one has no duration */
  TL_SERIES_BUSY,    /* when anything runs on a track */
  TL_SERIES_USE,     /* a counter of the bytes in use in a memory */
  TL_SERIES_BIRTHS,  /* allocations; the value is the weight */
  TL_SERIES_COUNTER, /* readings, which hold until the next */
  TL_SERIES_CHARGES, /* amounts of a metric, each spent in a context */
  TL_N_SERIES_KINDS
} TlSeriesKind;

/* Whether points are intervals that do not overlap, with the duration as their value. */
static inline gboolean
tl_series_kind_has_extent (TlSeriesKind kind)
{
  return kind <= TL_SERIES_BUSY;
}

typedef struct
{
  TlSeriesKind kind;
  guint32 track;
  guint32 index;    /* a lane's number in its track; the metric of charges */
  const char *name; /* of a counter, or of the metric of charges */

  gint64 offset_ns; /* added to the stored times: see tl_trace_new_shifted() */

  TlColumn points;
  const TlColumn *levels;
  guint n_levels;
  TlColumn sums;
  TlColumn sum_ends;
  const guint32
      *context_map; /* from the ids of the part that wrote it; NULL if they are the trace's */
} TlSeries;

typedef struct
{
  gint64 time_ns;
  gint64 value;
  guint32 context;
} TlPoint;

/* What a run of points comes to. */
typedef struct
{
  gint64 begin_ns;
  gint64 end_ns; /* the last point's time; in a lane, the last span's end */
  gint64 sum;
  gint64 min;
  gint64 max;
  gint64 last;
  guint32 context; /* of the first point with the greatest value */
  guint64 n_points;
} TlDigest;

typedef void (*TlDigestFunc) (const TlDigest *digest, gpointer user_data);
typedef void (*TlContextSumFunc) (guint32 context, double count, double sum, gpointer user_data);

static inline guint64
tl_series_get_length (const TlSeries *self)
{
  return self->points.n_rows;
}

/* The index of a counter whose values are real numbers. They are packed so that their order stays,
 * which keeps the least and greatest of a digest true. */
#define TL_REAL_COUNTER 1

static inline gint64
tl_series_pack_real (double value)
{
  gint64 bits = tl_column_pack_real (value);

  return bits < 0 ? bits ^ G_MAXINT64 : bits;
}

/* What a value of the series, or a digest's least, greatest or last, stands for. */
static inline double
tl_series_unpack (const TlSeries *self, gint64 value)
{
  return self->kind == TL_SERIES_COUNTER && self->index == TL_REAL_COUNTER
             ? tl_column_unpack_real (value < 0 ? value ^ G_MAXINT64 : value)
             : (double) value;
}

TlPoint tl_series_get (const TlSeries *self, guint64 row);
gint64 tl_series_get_time (const TlSeries *self, guint64 row);

/* The first row at or after `time_ns`, or the length. */
guint64 tl_series_search (const TlSeries *self, gint64 time_ns);

/* The exact digest of the rows from `first_row` up to `end_row`, in logarithmic time. */
TlDigest tl_series_digest (const TlSeries *self, guint64 first_row, guint64 end_row);

/* Reports, in time order, all that touches the closed interval from `begin_ns` to `end_ns`. A run
 * of points that is no longer than `resolution_ns` may come as one digest; others come singly. */
void tl_series_visit (const TlSeries *self,
                      gint64 begin_ns,
                      gint64 end_ns,
                      gint64 resolution_ns,
                      TlDigestFunc func,
                      gpointer user_data);

/* Reports the count and the sum of values of those rows by context. A context may come many times.
 */
void tl_series_sum_by_context (const TlSeries *self,
                               guint64 first_row,
                               guint64 end_row,
                               TlContextSumFunc func,
                               gpointer user_data);
