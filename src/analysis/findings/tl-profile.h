#pragma once

#include "tl-activities.h"

/* Sums by key, which are cleared in proportion to the keys that were used. */
typedef struct
{
  double *values;
  GArray *keys; /* guint32, in the order of first use */
  guint8 *is_used;
} TlSums;

typedef struct
{
  guint32 key;
  double value;
} TlSum;

TlSums *tl_sums_new (guint32 n_keys);
void tl_sums_free (TlSums *self);
void tl_sums_reset (TlSums *self);

static inline void
tl_sums_add (TlSums *self, guint32 key, double value)
{
  if (G_UNLIKELY (!self->is_used[key]))
    {
      self->is_used[key] = TRUE;
      g_array_append_val (self->keys, key);
    }
  self->values[key] += value;
}

static inline TlSum
tl_sums_get (const TlSums *self, guint index)
{
  guint32 key = g_array_index (self->keys, guint32, index);

  return (TlSum){ key, self->values[key] };
}

/* The greatest positive one, or zeros. */
TlSum tl_sums_find_greatest (const TlSums *self);

/* The positive ones as TlSum, greatest first. */
GArray *tl_sums_rank (const TlSums *self);

/* Time by the function that answers for it. */
typedef struct
{
  TlTrace *trace;
  const TlCharge *charges;
  TlSeriesKind kind;   /* lanes or samples */
  gboolean wants_work; /* `functions` takes only work and overhead */
  TlSums *functions;
  double activities[TL_N_ACTIVITIES];
} TlProfile;

typedef struct
{
  gint64 begin_ns;
  gint64 end_ns;
} TlStretch;

void tl_profile_reset (TlProfile *self);

/* Adds exclusive time. */
void tl_profile_add (TlProfile *self, guint32 context, double time_ns);

/* Adds, times `factor`, what a track does in some stretches, which are in order and apart. Returns
 * the time of them in which it records anything. */
double tl_profile_add_track (TlProfile *self,
                             guint32 track,
                             const TlStretch *stretches,
                             gsize n_stretches,
                             double factor);

/* Up to a chunk of a series, decoded. */
typedef struct
{
  guint length;
  gint64 times_ns[TL_CHUNK_ROWS];
  gint64 values[TL_CHUNK_ROWS];
  gint64 contexts[TL_CHUNK_ROWS];
} TlPointBatch;

/* Reads from `row` up to `end_row` or the end of its chunk. */
void tl_point_batch_read (TlPointBatch *self, const TlSeries *series, guint64 row, guint64 end_row);

/* The rows of a lane that may reach into a stretch. */
void tl_stretch_find_rows (TlStretch self, const TlSeries *lane, guint64 *first, guint64 *end);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSums, tl_sums_free)
