#include "tl-lane-packer.h"
#include "tl-test.h"

#define N_FIELDS 6

/* One field for each width, the widest spanning all of gint64. */
static gint64
value_at (guint64 row, guint field)
{
  guint64 noise = (row + 1) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
  static const guint64 masks[N_FIELDS - 1] = { 0, 0xFF, 0xFFFF, 0xFFFFFFFF, G_MAXUINT64 };

  return field == N_FIELDS - 1 ? (gint64) (row / 3 * 2) : (gint64) ((noise & masks[field]) - 100);
}

static void
append_rows (TlColumnWriter *writer, guint64 end_row)
{
  while (writer->n_rows < end_row)
    {
      gint64 *row = tl_column_writer_append (writer);

      for (guint field = 0; field < N_FIELDS; field++)
        row[field] = value_at (writer->n_rows - 1, field);
    }
}

static void
assert_rows (const TlColumn *column, guint64 n_rows)
{
  g_assert_cmpuint (column->n_rows, ==, n_rows);

  for (gsize chunk = 0; chunk < tl_column_get_n_chunks (column); chunk++)
    for (guint field = 0; field < N_FIELDS; field++)
      {
        guint64 first = (guint64) chunk * TL_CHUNK_ROWS;
        gint64 values[TL_CHUNK_ROWS];

        tl_column_read (column, first, tl_column_get_chunk_length (column, chunk), field, values);
        for (guint i = 0; i < tl_column_get_chunk_length (column, chunk); i++)
          {
            g_assert_cmpint (values[i], ==, value_at (first + i, field));
            g_assert_cmpint (tl_column_get (column, first + i, field), ==, values[i]);
          }
      }
}

static void
test_snapshots (void)
{
  static const guint64 lengths[] = { 0, 1, 1023, 1024, 1025, 2048, 3000 };
  g_autoptr (TlStore) store = tl_store_new ();
  TlColumn columns[G_N_ELEMENTS (lengths)];
  TlColumnWriter writer;

  tl_column_writer_init (&writer, store, N_FIELDS);
  for (guint i = 0; i < G_N_ELEMENTS (lengths); i++)
    {
      append_rows (&writer, lengths[i]);
      columns[i] = tl_column_writer_snapshot (&writer);
    }
  tl_column_writer_clear (&writer);

  for (guint i = 0; i < G_N_ELEMENTS (lengths); i++)
    assert_rows (&columns[i], lengths[i]);

  g_assert_true (columns[4].chunks[0] == columns[6].chunks[0]);
  for (guint field = 0; field < 5; field++)
    g_assert_cmpuint (columns[6].chunks[0][field].width_bytes, ==, (1U << field) / 2);

  g_assert_cmpuint (tl_column_search (&columns[6], N_FIELDS - 1, -1), ==, 0);
  g_assert_cmpuint (tl_column_search (&columns[6], N_FIELDS - 1, 999), ==, 1500);
  g_assert_cmpuint (tl_column_search (&columns[6], N_FIELDS - 1, 1000), ==, 1500);
  g_assert_cmpuint (tl_column_search (&columns[6], N_FIELDS - 1, 2000), ==, 3000);
}

/* A full chunk is measured several fields at a time, in groups that depend on their number. */
static void
test_bounds (void)
{
  g_autoptr (TlStore) store = tl_store_new ();

  for (guint n_fields = 1; n_fields <= 16; n_fields++)
    {
      TlColumnWriter writer;
      TlColumn column;

      tl_column_writer_init (&writer, store, n_fields);
      for (guint row = 0; row < TL_CHUNK_ROWS; row++)
        {
          gint64 *values = tl_column_writer_append (&writer);

          for (guint field = 0; field < n_fields; field++)
            values[field] = (gint64) ((row + field) % TL_CHUNK_ROWS) - (gint64) field * 100;
        }

      column = tl_column_writer_snapshot (&writer);
      tl_column_writer_clear (&writer);
      for (gint64 field = 0; field < n_fields; field++)
        {
          g_assert_cmpint (column.chunks[0][field].min, ==, -field * 100);
          g_assert_cmpint (column.chunks[0][field].max, ==, TL_CHUNK_ROWS - 1 - field * 100);
        }
    }
}

/* Against a plain search, while the lanes grow from few to hundreds. */
static void
test_lanes (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  g_autoptr (TlLanePacker) packer = tl_lane_packer_new (
      builder, tl_builder_add_track (builder, TL_NONE, TL_TRACK_THREAD, 0, "t"), TL_SERIES_LANE);
  gint64 free_ns[2000] = { 0 };
  guint n_lanes = 0;

  for (gint32 begin_ns = 0; begin_ns < 2000; begin_ns++)
    {
      guint least = (guint) g_rand_int_range (random, 0, (gint32) MIN (n_lanes, 3) + 1),
            lane = least;

      while (free_ns[lane] > begin_ns)
        lane++;
      free_ns[lane] = begin_ns + g_rand_int_range (random, 0, begin_ns / 4 + 2);
      n_lanes = MAX (n_lanes, lane + 1);
      g_assert_cmpuint (tl_lane_packer_add (packer, begin_ns, free_ns[lane], TL_ROOT, least), ==,
                        lane);
    }

  g_assert_cmpuint (n_lanes, >, 128);
}

static void
test_busy (void)
{
  static const gint64 given[][2] = { { 10, 20 }, { 15, 18 }, { 20, 25 }, { 50, 60 }, { 70, 70 },
                                     { 80, 90 }, { 55, 85 }, { 1, 3 },   { 30, 40 }, { 95, 99 } };
  static const gint64 united[][2] = { { 1, 3 }, { 10, 25 }, { 30, 40 }, { 50, 90 }, { 95, 99 } };
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  guint32 track = tl_builder_add_track (builder, TL_NONE, TL_TRACK_THREAD, 0, "t");
  g_autoptr (TlLanePacker) packer = tl_lane_packer_new (builder, track, TL_SERIES_LANE);
  g_autoptr (TlTrace) trace = NULL;
  const TlSeries *busy;

  for (guint i = 0; i < G_N_ELEMENTS (given); i++)
    tl_lane_packer_add_busy (packer, given[i][0], given[i][1]);
  tl_lane_packer_finish (packer);
  trace = tl_builder_finish (builder, NULL);

  busy = tl_trace_find_series (trace, TL_SERIES_BUSY, track, 0);
  g_assert_cmpuint (tl_series_get_length (busy), ==, G_N_ELEMENTS (united));
  for (guint i = 0; i < G_N_ELEMENTS (united); i++)
    {
      g_assert_cmpint (tl_series_get (busy, i).time_ns, ==, united[i][0]);
      g_assert_cmpint (tl_series_get (busy, i).value, ==, united[i][1] - united[i][0]);
    }
}

static void
test_no_memory (void)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  TlSeriesWriter *lane = tl_builder_add_lane (
      builder, tl_builder_add_track (builder, TL_NONE, TL_TRACK_THREAD, 0, "Thread"), 0);
  g_autoptr (GError) error = NULL;
  TlVector vector = { 0 };

  g_assert_false (tl_vector_reserve (&vector, 16, G_MAXSIZE / 2));
  g_assert_null (vector.data);

  for (gint64 i = 0; i < 5000; i++)
    {
      if (i == 1500)
        tl_builder_fail (builder);
      tl_series_writer_append (lane, i, 1, TL_ROOT);
    }

  g_assert_null (tl_builder_finish (builder, &error));
  g_assert_error (error, TL_ERROR, TL_ERROR_NO_MEMORY);
}

static void
test_id_map (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_auto (TlIdMap) map = { 0 };
  guint32 expected[600];
  gsize length = 0;

  memset (expected, 0xFF, sizeof expected);
  for (guint32 step = 0; step < 50000; step++)
    {
      guint i = (guint) g_rand_int_range (random, 0, G_N_ELEMENTS (expected));
      guint64 key = (guint64) i << (i % 2 * 40);

      g_assert_cmpuint (tl_id_map_lookup (&map, key), ==, expected[i]);
      length -= expected[i] != TL_NONE;

      if (g_rand_boolean (random))
        {
          g_assert_true (tl_id_map_insert (&map, key, step));
          expected[i] = step;
          length++;
        }
      else
        {
          g_assert_cmpuint (tl_id_map_take (&map, key), ==, expected[i]);
          expected[i] = TL_NONE;
        }
      g_assert_cmpuint (map.length, ==, length);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/columns/snapshots", test_snapshots);
  g_test_add_func ("/columns/no-memory", test_no_memory);
  g_test_add_func ("/columns/bounds", test_bounds);
  g_test_add_func ("/columns/lanes", test_lanes);
  g_test_add_func ("/columns/busy", test_busy);
  g_test_add_func ("/columns/id-map", test_id_map);
  return g_test_run ();
}
