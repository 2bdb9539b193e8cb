/* The pyramid, the stored sums and the rasters, each against a walk over all points. */

#include "tl-raster.h"
#include "tl-series-writer.h"
#include "tl-test.h"

#define N_COLUMNS 200

typedef struct
{
  TlStore *store;
  GRand *random;
  GArray *points;
  TlSeries series;
} Fixture;

static const guint lengths[] = { 1, 16, 17, 256, 257, 1024, 1025, 4097, 20000 };

static Fixture
make_fixture (TlSeriesKind kind, guint length)
{
  Fixture self = { tl_store_new (),
                   g_rand_new_with_seed (length),
                   g_array_new (FALSE, FALSE, sizeof (TlPoint)),
                   { 0 } };
  g_autoptr (TlSeriesWriter) writer = tl_series_writer_new (self.store, kind, 0, 0, NULL);
  gint64 time_ns = 0;

  for (guint i = 0; i < length; i++)
    {
      /* From point 3,000 on there are too many contexts for stored sums. */
      TlPoint point = { time_ns,
                        g_rand_int_range (self.random, kind == TL_SERIES_LANE ? 0 : -9, 10),
                        (guint32) g_rand_int_range (self.random, 0, i < 3000 ? 9 : 999) };

      point.value *= g_rand_int_range (self.random, 0, 500) == 0 ? 3000 : 1;
      time_ns += (kind == TL_SERIES_LANE ? point.value : 0)
                 + g_rand_int_range (self.random, 0, i % 700 == 0 ? 30000 : 4);
      tl_series_writer_append (writer, point.time_ns, point.value, point.context);
      g_array_append_val (self.points, point);
    }

  self.series = tl_series_writer_finish (writer);
  return self;
}

static void
clear_fixture (Fixture *self)
{
  tl_store_unref (self->store);
  g_rand_free (self->random);
  g_array_unref (self->points);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fixture, clear_fixture)

static const TlPoint *
get_point (const Fixture *self, guint i)
{
  return &g_array_index (self->points, TlPoint, i);
}

/* Columns are a whole power of two of nanoseconds wide, so the naive picture has no rounding. */
static TlAxis
random_axis (const Fixture *self, gint64 *column_ns)
{
  gint64 begin_ns = g_rand_int_range (
      self->random, -50, (gint32) get_point (self, self->points->len - 1)->time_ns + 1);

  *column_ns = 1 << g_rand_int_range (self->random, 0, 13);
  return (TlAxis){ 0, begin_ns, begin_ns + *column_ns * N_COLUMNS, N_COLUMNS };
}

static void
add_sum (guint32 context, double count, double sum, gpointer totals)
{
  ((double *) totals)[context] += count * 1e9 + sum;
}

static void
check_range (const Fixture *self, guint first, guint end)
{
  TlDigest digest = tl_series_digest (&self->series, first, end);
  const TlPoint *longest = get_point (self, first), *last = get_point (self, end - 1);
  double expected[999] = { 0 }, sums[999] = { 0 };
  gint64 sum = 0, min = G_MAXINT64;

  for (guint i = first; i < end; i++)
    {
      longest = get_point (self, i)->value > longest->value ? get_point (self, i) : longest;
      min = MIN (min, get_point (self, i)->value);
      sum += get_point (self, i)->value;
      add_sum (get_point (self, i)->context, 1, (double) get_point (self, i)->value, expected);
    }

  g_assert_cmpuint (digest.n_points, ==, end - first);
  g_assert_cmpint (digest.begin_ns, ==, get_point (self, first)->time_ns);
  g_assert_cmpint (digest.end_ns, ==, last->time_ns + last->value);
  g_assert_cmpint (digest.last, ==, last->value);
  g_assert_cmpint (digest.sum, ==, sum);
  g_assert_cmpint (digest.min, ==, min);
  g_assert_cmpint (digest.max, ==, longest->value);
  g_assert_cmpuint (digest.context, ==, longest->context);

  tl_series_sum_by_context (&self->series, first, end, add_sum, sums);
  for (guint context = 0; context < G_N_ELEMENTS (sums); context++)
    g_assert_cmpfloat (sums[context], ==, expected[context]);
}

static void
test_ranges (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (lengths); i++)
    {
      g_auto (Fixture) self = make_fixture (TL_SERIES_LANE, lengths[i]);

      check_range (&self, 0, lengths[i]);
      for (guint round = 0; round < 30; round++)
        {
          gint32 first = g_rand_int_range (self.random, 0, (gint32) lengths[i]);

          check_range (&self, (guint) first,
                       (guint) g_rand_int_range (self.random, first, (gint32) lengths[i]) + 1);
        }
    }
}

static void
check_lane (const Fixture *self, const TlAxis *axis, gint64 column_ns)
{
  TlCell cells[N_COLUMNS];
  gboolean is_touched[N_COLUMNS] = { 0 };
  double busy = 0, cover = 0;

  tl_raster_lane (&self->series, axis, cells, N_COLUMNS);

  for (guint i = 0; i < self->points->len; i++)
    {
      const TlPoint *span = get_point (self, i);
      gint64 left = MAX (span->time_ns, axis->begin_ns) - axis->begin_ns,
             right = MIN (span->time_ns + span->value, axis->end_ns) - axis->begin_ns;

      for (gint64 column = MIN (left / column_ns, N_COLUMNS - 1);
           left <= right && column <= MIN (right / column_ns, N_COLUMNS - 1); column++)
        {
          is_touched[column] = TRUE;
          if (left <= (column - 1) * column_ns && right >= (column + 2) * column_ns)
            g_assert_cmpuint (cells[column].context, ==, span->context);
        }
      busy += (double) MAX (right - left, 0) / (double) column_ns;
    }

  for (guint column = 0; column < N_COLUMNS; column++)
    {
      g_assert_cmpint (cells[column].context != TL_NONE, ==, is_touched[column]);
      cover += cells[column].cover;
    }
  g_assert_cmpfloat_with_epsilon (cover, busy, 0.01);
}

/* A column shows every value that falls in it, and none from further away than its neighbours. */
static void
check_counter (const Fixture *self, const TlAxis *axis, gint64 column_ns)
{
  TlExtent extents[N_COLUMNS];

  tl_raster_counter (&self->series, axis, extents, N_COLUMNS);

  for (gint64 column = 0; column < N_COLUMNS; column++)
    {
      gint64 begin_ns = axis->begin_ns + column * column_ns;
      guint64 first = tl_series_search (&self->series, begin_ns),
              end = tl_series_search (&self->series, begin_ns + column_ns);
      guint64 near_first = MAX (tl_series_search (&self->series, begin_ns - column_ns), 1) - 1,
              near_end = tl_series_search (&self->series, begin_ns + 2 * column_ns + 1);
      TlDigest own = tl_series_digest (&self->series, first, end),
               near = tl_series_digest (&self->series, near_first, near_end);

      if (own.n_points > 0)
        g_assert_true (extents[column].min <= (double) own.min
                       && extents[column].max >= (double) own.max);
      if (end > 0)
        g_assert_true (extents[column].min >= (double) near.min
                       && extents[column].max <= (double) near.max
                       && extents[column].min <= extents[column].max);
    }
}

static void
test_rasters (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (lengths); i++)
    {
      g_auto (Fixture) lane = make_fixture (TL_SERIES_LANE, lengths[i]);
      g_auto (Fixture) counter = make_fixture (TL_SERIES_COUNTER, lengths[i]);

      for (guint round = 0; round < 25; round++)
        {
          gint64 column_ns;
          TlAxis axis = random_axis (&lane, &column_ns);

          check_lane (&lane, &axis, column_ns);
          axis = random_axis (&counter, &column_ns);
          check_counter (&counter, &axis, column_ns);
        }
    }
}

static void
count_visit (const TlDigest *digest, gpointer counts)
{
  ((guint64 *) counts)[0]++;
  ((guint64 *) counts)[1] += digest->n_points;
}

static void
test_cost_follows_pixels (void)
{
  g_auto (Fixture) self = make_fixture (TL_SERIES_LANE, 400000);
  gint64 end_ns = tl_series_digest (&self.series, 0, 400000).end_ns;
  guint64 counts[2] = { 0 };

  tl_series_visit (&self.series, 0, end_ns, end_ns / N_COLUMNS, count_visit, counts);
  g_assert_cmpuint (counts[1], ==, 400000);
  g_assert_cmpuint (counts[0], <=, (guint64) N_COLUMNS * TL_FAN_OUT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/series/ranges", test_ranges);
  g_test_add_func ("/series/rasters", test_rasters);
  g_test_add_func ("/series/cost-follows-pixels", test_cost_follows_pixels);
  return g_test_run ();
}
