#include "tl-series.h"

#include "tl-series-private.h"

#include <string.h>

#define FAN_OUT_BITS 4
#define N_SUMS 512

G_STATIC_ASSERT (1 << FAN_OUT_BITS == TL_FAN_OUT);

/* Level 0 is the points themselves; the recursion here is as deep as the pyramid, 16 at most. */

typedef struct
{
  const TlSeries *series;
  gint64 begin_ns;
  gint64 end_ns;
  gint64 resolution_ns;
  TlDigestFunc func;
  gpointer user_data;
} Visit;

/* The rows of one parent. Here and in a Visit, times are as stored. */
typedef struct
{
  guint level;
  guint n_rows;
  guint64 first_row;
  gint64 begins[TL_FAN_OUT];
  gint64 ends[TL_FAN_OUT];
  gint64 sums[TL_FAN_OUT];
  gint64 mins[TL_FAN_OUT]; /* these two only above level 0 */
  gint64 maxes[TL_FAN_OUT];
} Group;

typedef struct
{
  gint64 context;
  double count;
  double value;
} Sum;

static inline guint32
map_context (const TlSeries *self, gint64 context)
{
  return self->context_map != NULL ? self->context_map[context] : (guint32) context;
}

static inline const TlColumn *
get_level (const TlSeries *self, guint level)
{
  return level == 0 ? &self->points : &self->levels[level - 1];
}

static inline TlDigest
digest_of_point (const TlSeries *self, gint64 time_ns, gint64 value, gint64 context)
{
  gint64 begin_ns = time_ns + self->offset_ns,
         end_ns = begin_ns + (tl_series_kind_has_extent (self->kind) ? value : 0);

  return (TlDigest){ begin_ns, end_ns, value, value, value, value, map_context (self, context), 1 };
}

/* Decodes up to TL_FAN_OUT rows of a level, which all have one parent. */
static void
read_digests (const TlSeries *self, guint level, guint64 first_row, guint n_rows, TlDigest *digests)
{
  gint64 fields[N_DIGEST_FIELDS][TL_FAN_OUT];
  guint64 points_per_row = 1;

  for (guint f = 0; f < (level == 0 ? (guint) N_POINT_FIELDS : (guint) N_DIGEST_FIELDS); f++)
    tl_column_read (get_level (self, level), first_row, n_rows, f, fields[f]);

  if (level == 0)
    {
      for (guint i = 0; i < n_rows; i++)
        digests[i] = digest_of_point (self, fields[POINT_TIME][i], fields[POINT_VALUE][i],
                                      fields[POINT_CONTEXT][i]);
      return;
    }

  for (guint i = 0; i < level; i++)
    points_per_row *= TL_FAN_OUT;

  for (guint i = 0; i < n_rows; i++)
    digests[i] = (TlDigest){
      .begin_ns = fields[DIGEST_BEGIN][i] + self->offset_ns,
      .end_ns = fields[DIGEST_END][i] + self->offset_ns,
      .sum = fields[DIGEST_SUM][i],
      .min = fields[DIGEST_MIN][i],
      .max = fields[DIGEST_MAX][i],
      .last = fields[DIGEST_LAST][i],
      .context = map_context (self, fields[DIGEST_CONTEXT][i]),
      .n_points = MIN (points_per_row, self->points.n_rows - (first_row + i) * points_per_row),
    };
}

static void
append_digest (TlDigest *total, const TlDigest *next)
{
  if (total->n_points == 0)
    {
      *total = *next;
      return;
    }

  if (next->max > total->max)
    {
      total->max = next->max;
      total->context = next->context;
    }
  total->end_ns = next->end_ns;
  total->sum = tl_add_saturating (total->sum, next->sum);
  total->min = MIN (total->min, next->min);
  total->last = next->last;
  total->n_points += next->n_points;
}

static void
append_rows (const TlSeries *self, guint level, guint64 first_row, guint64 end_row, TlDigest *total)
{
  while (first_row < end_row)
    {
      TlDigest digests[TL_FAN_OUT];
      guint n_rows = (guint) MIN (end_row - first_row, TL_FAN_OUT - first_row % TL_FAN_OUT);

      read_digests (self, level, first_row, n_rows, digests);
      for (guint i = 0; i < n_rows; i++)
        append_digest (total, &digests[i]);
      first_row += n_rows;
    }
}

static void
digest_range (const TlSeries *self,
              guint level,
              guint64 first_row,
              guint64 end_row,
              TlDigest *total)
{
  guint64 first_parent = (first_row + TL_FAN_OUT - 1) / TL_FAN_OUT;
  guint64 end_parent = end_row / TL_FAN_OUT;

  if (level == self->n_levels || first_parent >= end_parent)
    {
      append_rows (self, level, first_row, end_row, total);
      return;
    }

  append_rows (self, level, first_row, first_parent * TL_FAN_OUT, total);
  digest_range (self, level + 1, first_parent, end_parent, total);
  append_rows (self, level, end_parent * TL_FAN_OUT, end_row, total);
}

/* Decodes what a visit needs of every row in a group. The rest is read only for the rows that
 * count. */
static void
read_group (const TlSeries *self, guint level, guint64 first_row, Group *group)
{
  const TlColumn *column = get_level (self, level);
  gint64 extent_mask = tl_series_kind_has_extent (self->kind) ? -1 : 0;
  guint n_rows = (guint) MIN (TL_FAN_OUT, column->n_rows - first_row);

  group->level = level;
  group->first_row = first_row;
  group->n_rows = n_rows;
  tl_column_read (column, first_row, n_rows, level == 0 ? POINT_TIME : DIGEST_BEGIN, group->begins);
  tl_column_read (column, first_row, n_rows, level == 0 ? POINT_VALUE : DIGEST_SUM, group->sums);
  if (level == 0)
    {
      for (guint i = 0; i < n_rows; i++)
        group->ends[i] = group->begins[i] + (group->sums[i] & extent_mask);
      return;
    }

  tl_column_read (column, first_row, n_rows, DIGEST_END, group->ends);
  tl_column_read (column, first_row, n_rows, DIGEST_MIN, group->mins);
  tl_column_read (column, first_row, n_rows, DIGEST_MAX, group->maxes);
}

static TlDigest
digest_rows (const TlSeries *self, const Group *group, guint first, guint end)
{
  const TlColumn *column = get_level (self, group->level);
  gboolean has_points = group->level == 0;
  const gint64 *mins = has_points ? group->sums : group->mins,
               *maxes = has_points ? group->sums : group->maxes;
  guint64 points_per_row = (guint64) 1 << (FAN_OUT_BITS * group->level), row = group->first_row;
  TlDigest digest = { group->begins[first] + self->offset_ns,
                      group->ends[end - 1] + self->offset_ns,
                      group->sums[first],
                      mins[first],
                      maxes[first],
                      0,
                      0,
                      0 };
  guint greatest = first;

  for (guint i = first + 1; i < end; i++)
    {
      greatest ^= (greatest ^ i) & -(guint) (maxes[i] > digest.max);
      digest.max = MAX (digest.max, maxes[i]);
      digest.min = MIN (digest.min, mins[i]);
      digest.sum = tl_add_saturating (digest.sum, group->sums[i]);
    }

  digest.last =
      has_points ? group->sums[end - 1] : tl_column_get (column, row + end - 1, DIGEST_LAST);
  digest.context = map_context (
      self, tl_column_get (column, row + greatest, has_points ? POINT_CONTEXT : DIGEST_CONTEXT));
  digest.n_points =
      MIN ((row + end) * points_per_row, self->points.n_rows) - (row + first) * points_per_row;
  return digest;
}

/* Neighbours that fit the resolution together are reported together, or there could be sixteen
 * reports for each pixel. */
static void
visit_children (const Visit *visit, guint level, guint64 first_row)
{
  Group group;

  read_group (visit->series, level, first_row, &group);
  for (guint first = 0, end = 1; first < group.n_rows && group.begins[first] <= visit->end_ns;
       first = end++)
    {
      gint64 begin_ns = group.begins[first];
      gint64 latest_ns = begin_ns < visit->begin_ns
                             ? G_MININT64
                             : begin_ns + MIN (visit->resolution_ns, visit->end_ns - begin_ns);
      TlDigest digest;

      if (group.ends[first] < visit->begin_ns)
        continue;
      if (level > 0 && group.ends[first] > latest_ns)
        {
          visit_children (visit, level - 1, (first_row + first) * TL_FAN_OUT);
          continue;
        }

      while (end < group.n_rows && group.ends[end] <= latest_ns)
        end++;
      digest = digest_rows (visit->series, &group, first, end);
      visit->func (&digest, visit->user_data);
    }
}

static void
sum_points (const TlSeries *self,
            guint64 first_row,
            guint n_rows,
            TlContextSumFunc func,
            gpointer user_data)
{
  gint64 values[TL_CHUNK_ROWS];
  gint64 contexts[TL_CHUNK_ROWS];

  tl_column_read (&self->points, first_row, n_rows, POINT_VALUE, values);
  tl_column_read (&self->points, first_row, n_rows, POINT_CONTEXT, contexts);
  for (guint i = 0; i < n_rows; i++)
    func (map_context (self, contexts[i]), 1, (double) values[i], user_data);
}

static void
report_sum (const TlSeries *self, const Sum *sum, TlContextSumFunc func, gpointer user_data)
{
  if (sum->count > 0)
    func (map_context (self, sum->context), sum->count, sum->value, user_data);
}

/* Adds a chunk's stored sums to those in hand, each of which is reported when another context takes
 * its slot. Returns FALSE if it has none. */
static gboolean
sum_chunk (const TlSeries *self,
           guint64 chunk,
           Sum *sums,
           TlContextSumFunc func,
           gpointer user_data)
{
  gint64 fields[N_SUM_FIELDS][TL_CHUNK_ROWS];
  guint64 first, end;

  if (chunk >= self->sum_ends.n_rows)
    return FALSE;

  first = chunk > 0 ? (guint64) tl_column_get (&self->sum_ends, chunk - 1, 0) : 0;
  end = (guint64) tl_column_get (&self->sum_ends, chunk, 0);
  for (guint64 row = first, n_rows; row < end; row += n_rows)
    {
      n_rows = MIN (end - row, TL_CHUNK_ROWS - row % TL_CHUNK_ROWS);
      for (guint f = 0; f < N_SUM_FIELDS; f++)
        tl_column_read (&self->sums, row, (guint) n_rows, f, fields[f]);

      for (guint i = 0; i < n_rows; i++)
        {
          Sum *sum = &sums[(guint64) fields[SUM_CONTEXT][i] % N_SUMS];

          if (G_UNLIKELY (sum->context != fields[SUM_CONTEXT][i]))
            {
              report_sum (self, sum, func, user_data);
              *sum = (Sum){ fields[SUM_CONTEXT][i], 0, 0 };
            }
          sum->count += (double) fields[SUM_COUNT][i];
          sum->value += (double) fields[SUM_VALUE][i];
        }
    }

  return first < end;
}

TlPoint
tl_series_get (const TlSeries *self, guint64 row)
{
  return (TlPoint){
    .time_ns = tl_column_get (&self->points, row, POINT_TIME) + self->offset_ns,
    .value = tl_column_get (&self->points, row, POINT_VALUE),
    .context = map_context (self, tl_column_get (&self->points, row, POINT_CONTEXT)),
  };
}

gint64
tl_series_get_time (const TlSeries *self, guint64 row)
{
  return tl_column_get (&self->points, row, POINT_TIME) + self->offset_ns;
}

guint64
tl_series_search (const TlSeries *self, gint64 time_ns)
{
  return tl_column_search (&self->points, POINT_TIME, time_ns - self->offset_ns);
}

TlDigest
tl_series_digest (const TlSeries *self, guint64 first_row, guint64 end_row)
{
  TlDigest total = { 0 };

  digest_range (self, 0, first_row, end_row, &total);
  return total;
}

void
tl_series_visit (const TlSeries *self,
                 gint64 begin_ns,
                 gint64 end_ns,
                 gint64 resolution_ns,
                 TlDigestFunc func,
                 gpointer user_data)
{
  Visit visit = {
    self, begin_ns - self->offset_ns, end_ns - self->offset_ns, resolution_ns, func, user_data
  };

  if (self->points.n_rows > 0)
    visit_children (&visit, self->n_levels, 0);
}

void
tl_series_sum_by_context (const TlSeries *self,
                          guint64 first_row,
                          guint64 end_row,
                          TlContextSumFunc func,
                          gpointer user_data)
{
  guint n_sums = end_row >= first_row + TL_CHUNK_ROWS ? N_SUMS : 0;
  Sum sums[N_SUMS];

  memset (sums, 0, n_sums * sizeof (Sum));
  while (first_row < end_row)
    {
      guint n_rows = (guint) MIN (end_row - first_row, TL_CHUNK_ROWS - first_row % TL_CHUNK_ROWS);

      if (n_rows < TL_CHUNK_ROWS
          || !sum_chunk (self, first_row / TL_CHUNK_ROWS, sums, func, user_data))
        sum_points (self, first_row, n_rows, func, user_data);
      first_row += n_rows;
    }

  for (guint i = 0; i < n_sums; i++)
    report_sum (self, &sums[i], func, user_data);
}
