#include "tl-series-bulk.h"

#include "tl-symbols.h"

#include <string.h>

/* Sums by context are kept only where they are much shorter than the chunk. */
#define MOST_SUMS (TL_CHUNK_ROWS / 4)
#define SUM_SLOTS (MOST_SUMS * 2)

G_STATIC_ASSERT (TL_CHUNK_ROWS % TL_FAN_OUT == 0);

typedef TlSeriesLevel Level;

struct _TlSeriesLevel
{
  TlColumnWriter digests;
  Level *above;
};

/* A group of rows is digested when the row after it arrives, so the top level, which has at most
 * one group, never gets a level above it. */
static inline gboolean
ends_with_full_group (const TlColumnWriter *column)
{
  return column->n_rows % TL_FAN_OUT == 0 && column->n_rows > 0;
}

static const gint64 *
get_last_group (const TlColumnWriter *column, gsize *n_rows)
{
  *n_rows = (column->n_rows - 1) % TL_FAN_OUT + 1;
  return (const gint64 *) column->tail.data + (column->tail.length - *n_rows) * column->n_fields;
}

static void digest_last_digests (TlStore *store, Level *level);

static void
append_digest (TlStore *store, Level **link, const gint64 *digest)
{
  gint64 *row;

  if (*link == NULL)
    {
      *link = g_new0 (Level, 1);
      tl_column_writer_init (&(*link)->digests, store, N_DIGEST_FIELDS);
    }

  if (ends_with_full_group (&(*link)->digests))
    digest_last_digests (store, *link);

  row = tl_column_writer_append (&(*link)->digests);
  if (row != NULL)
    memcpy (row, digest, N_DIGEST_FIELDS * sizeof (gint64));
}

static void
digest_last_digests (TlStore *store, Level *level)
{
  gsize n_rows;
  const gint64 *row = get_last_group (&level->digests, &n_rows);
  gint64 digest[N_DIGEST_FIELDS];

  memcpy (digest, row, sizeof digest);
  for (gsize i = 1; i < n_rows; i++)
    {
      row += N_DIGEST_FIELDS;
      if (row[DIGEST_MAX] > digest[DIGEST_MAX])
        {
          digest[DIGEST_MAX] = row[DIGEST_MAX];
          digest[DIGEST_CONTEXT] = row[DIGEST_CONTEXT];
        }
      digest[DIGEST_MIN] = MIN (digest[DIGEST_MIN], row[DIGEST_MIN]);
      digest[DIGEST_SUM] = tl_add_saturating (digest[DIGEST_SUM], row[DIGEST_SUM]);
    }
  digest[DIGEST_END] = row[DIGEST_END];
  digest[DIGEST_LAST] = row[DIGEST_LAST];

  append_digest (store, &level->above, digest);
}

static void
digest_last_points (TlSeriesWriter *self)
{
  gsize n_rows;
  const gint64 *first = get_last_group (&self->points, &n_rows);
  const gint64 *last = first + (n_rows - 1) * N_POINT_FIELDS;
  gint64 min = first[POINT_VALUE], max = min, sum = 0, context = first[POINT_CONTEXT];

  /* The compiler would make a branch of a plain choice, and the processor cannot guess it. */
  for (const gint64 *row = first; row <= last; row += N_POINT_FIELDS)
    {
      context ^= (context ^ row[POINT_CONTEXT]) & -(gint64) (row[POINT_VALUE] > max);
      max = MAX (max, row[POINT_VALUE]);
      min = MIN (min, row[POINT_VALUE]);
      sum = tl_add_saturating (sum, row[POINT_VALUE]);
    }

  append_digest (
      self->points.store, &self->levels,
      (const gint64[N_DIGEST_FIELDS]){
          [DIGEST_BEGIN] = first[POINT_TIME],
          [DIGEST_END] =
              last[POINT_TIME] + (tl_series_kind_has_extent (self->kind) ? last[POINT_VALUE] : 0),
          [DIGEST_SUM] = sum,
          [DIGEST_MIN] = min,
          [DIGEST_MAX] = max,
          [DIGEST_LAST] = last[POINT_VALUE],
          [DIGEST_CONTEXT] = context,
      });
}

/* Returns the number of contexts in a full chunk, or 0 if there are more than MOST_SUMS. */
static guint
sum_by_context (const gint64 *rows, gint64 (*sums)[N_SUM_FIELDS])
{
  guint16 slots[SUM_SLOTS] = { 0 };
  guint n_sums = 0;

  for (gsize i = 0; i < TL_CHUNK_ROWS; i++)
    {
      const gint64 *row = rows + i * N_POINT_FIELDS;
      guint slot = (guint) row[POINT_CONTEXT] % SUM_SLOTS;
      gint64 *sum;

      while (slots[slot] != 0 && sums[slots[slot] - 1][SUM_CONTEXT] != row[POINT_CONTEXT])
        slot = (slot + 1) % SUM_SLOTS;

      if (slots[slot] == 0)
        {
          if (n_sums == MOST_SUMS)
            return 0;
          sums[n_sums][SUM_CONTEXT] = row[POINT_CONTEXT];
          sums[n_sums][SUM_COUNT] = 0;
          sums[n_sums][SUM_VALUE] = 0;
          slots[slot] = (guint16) ++n_sums;
        }

      sum = sums[slots[slot] - 1];
      sum[SUM_COUNT]++;
      sum[SUM_VALUE] = tl_add_saturating (sum[SUM_VALUE], row[POINT_VALUE]);
    }

  return n_sums;
}

static void
append_sums (TlSeriesWriter *self)
{
  gint64 sums[MOST_SUMS][N_SUM_FIELDS];
  guint n_sums = sum_by_context (self->points.tail.data, sums);
  gint64 *row;

  for (guint i = 0; i < n_sums; i++)
    {
      row = tl_column_writer_append (&self->sums);
      if (row != NULL)
        memcpy (row, sums[i], sizeof sums[i]);
    }

  row = tl_column_writer_append (&self->sum_ends);
  if (row != NULL)
    *row = (gint64) self->sums.n_rows;
}

TlSeriesWriter *
tl_series_writer_new (TlStore *store,
                      TlSeriesKind kind,
                      guint32 track,
                      guint32 index,
                      const char *name)
{
  TlSeriesWriter *self = g_new (TlSeriesWriter, 1);

  *self = (TlSeriesWriter){
    .last_ns = TL_TIME_MIN, .kind = kind, .track = track, .index = index, .name = name
  };
  tl_column_writer_init (&self->points, store, N_POINT_FIELDS);
  tl_column_writer_init (&self->sums, store, N_SUM_FIELDS);
  tl_column_writer_init (&self->sum_ends, store, 1);
  return self;
}

void
tl_series_writer_free (TlSeriesWriter *self)
{
  while (self->levels != NULL)
    {
      Level *level = self->levels;

      self->levels = level->above;
      tl_column_writer_clear (&level->digests);
      g_free (level);
    }

  tl_column_writer_clear (&self->points);
  tl_column_writer_clear (&self->sums);
  tl_column_writer_clear (&self->sum_ends);
  g_free (self);
}

void
tl_series_writer_copy (TlSeriesWriter *self, const TlSeriesWriter *from)
{
  Level **link = &self->levels;

  self->last_ns = from->last_ns;
  tl_column_writer_copy (&self->points, &from->points);
  tl_column_writer_copy (&self->sums, &from->sums);
  tl_column_writer_copy (&self->sum_ends, &from->sum_ends);
  for (const Level *level = from->levels; level != NULL; level = level->above)
    {
      *link = g_new0 (Level, 1);
      tl_column_writer_init (&(*link)->digests, self->points.store, N_DIGEST_FIELDS);
      tl_column_writer_copy (&(*link)->digests, &level->digests);
      link = &(*link)->above;
    }
}

gboolean
tl_series_writer_begin_group (TlSeriesWriter *self)
{
  TlColumnWriter *points = &self->points;

  if (tl_store_has_failed (points->store))
    return FALSE;

  if (ends_with_full_group (points))
    digest_last_points (self);
  if (points->tail.length == TL_CHUNK_ROWS
      && (self->kind == TL_SERIES_LANE || self->kind == TL_SERIES_WAITS
          || self->kind == TL_SERIES_SAMPLES || self->kind == TL_SERIES_CHARGES))
    append_sums (self);

  return points->tail.length < points->tail.capacity || tl_column_writer_make_room (points);
}

static inline void
set_sample (gint64 *row, const TlSortEntry *sample)
{
  row[POINT_TIME] = sample->key;
  row[POINT_VALUE] = (sample[1].key - sample->key) & -(gint64) (sample->value != TL_ROOT);
  row[POINT_CONTEXT] = sample->value;
}

void
tl_series_writer_append_samples (TlSeriesWriter *self, const TlSortEntry *samples, gsize n_samples)
{
  TlVector *tail = &self->points.tail;

  if (n_samples == 0)
    return;

  for (gsize n_rows; n_samples > 1; samples += n_rows, n_samples -= n_rows)
    {
      gint64 *rows;

      if (!tl_series_writer_begin_group (self))
        return;

      rows = (gint64 *) tail->data + tail->length * N_POINT_FIELDS;
      n_rows = MIN (TL_FAN_OUT - tail->length % TL_FAN_OUT, tail->capacity - tail->length);
      n_rows = MIN (n_rows, n_samples - 1);
      for (gsize i = 0; i < n_rows; i++)
        set_sample (rows + i * N_POINT_FIELDS, &samples[i]);
      tail->length += n_rows;
      self->points.n_rows += n_rows;
    }

  tl_series_writer_append (self, samples->key, 0, (guint32) samples->value);
}

TlSeries
tl_series_writer_finish (TlSeriesWriter *self)
{
  TlStore *store = self->points.store;
  TlSeries empty = {
    .kind = self->kind, .track = self->track, .index = self->index, .name = self->name
  };
  TlSeries series = empty;
  TlColumn levels[64 / 4];

  if (self->points.n_rows > TL_FAN_OUT)
    digest_last_points (self);

  for (Level *level = self->levels; level != NULL; level = level->above)
    {
      if (level->digests.n_rows > TL_FAN_OUT)
        digest_last_digests (store, level);
      levels[series.n_levels++] = tl_column_writer_snapshot (&level->digests);
    }

  if (series.n_levels > 0)
    series.levels = tl_store_copy (store, levels, series.n_levels * sizeof (TlColumn));
  series.points = tl_column_writer_snapshot (&self->points);
  series.sums = tl_column_writer_snapshot (&self->sums);
  series.sum_ends = tl_column_writer_snapshot (&self->sum_ends);

  return tl_store_has_failed (store) ? empty : series;
}
