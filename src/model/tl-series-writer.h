#pragma once

#include "tl-series-private.h"
#include "tl-series.h"

/* Writes a series and its summaries in one pass, keeping at most a chunk per level unsealed. */
typedef struct _TlSeriesLevel TlSeriesLevel;

typedef struct
{
  /*< private >*/
  TlColumnWriter points;
  gint64 last_ns;
  TlSeriesLevel *levels;
  TlColumnWriter sums;
  TlColumnWriter sum_ends;
  TlSeriesKind kind;
  guint32 track;
  guint32 index;
  const char *name;
} TlSeriesWriter;

/* `name` must outlive the series. */
TlSeriesWriter *tl_series_writer_new (TlStore *store,
                                      TlSeriesKind kind,
                                      guint32 track,
                                      guint32 index,
                                      const char *name);
void tl_series_writer_free (TlSeriesWriter *self);

/* See tl_column_writer_copy(). */
void tl_series_writer_copy (TlSeriesWriter *self, const TlSeriesWriter *from);

/* Summarises the group of points that ends here, and makes room for one more. */
gboolean tl_series_writer_begin_group (TlSeriesWriter *self);

/* A point that is earlier than the one before takes that one's time. In a lane the caller also
 * keeps spans from overlapping. */
static inline void
tl_series_writer_append (TlSeriesWriter *self, gint64 time_ns, gint64 value, guint32 context)
{
  TlVector *tail = &self->points.tail;
  gint64 *row;

  if (G_UNLIKELY (tail->length % TL_FAN_OUT == 0 || tail->length == tail->capacity)
      && !tl_series_writer_begin_group (self))
    return;

  time_ns = MAX (self->last_ns, time_ns);
  row = (gint64 *) tail->data + tail->length++ * N_POINT_FIELDS;
  self->points.n_rows++;
  self->last_ns = time_ns;
  row[POINT_TIME] = time_ns;
  row[POINT_VALUE] = value;
  row[POINT_CONTEXT] = context;
}

/* Ends the series, which then lives as long as the store. Nothing may be appended afterwards. */
TlSeries tl_series_writer_finish (TlSeriesWriter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSeriesWriter, tl_series_writer_free)
