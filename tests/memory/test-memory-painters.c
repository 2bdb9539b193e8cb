/* The heatmap and the chart by pixel, and what their tooltips say. */

#include "tl-heap-writer.h"
#include "tl-memory-text.h"
#include "tl-test-heap.h"

/* The plot is 1,000 pixels wide and shows 1,000 microseconds. */
#define WIDTH (TL_HEADER_WIDTH + 1000)
#define HEIGHT 300
#define X(time_us) (TL_HEADER_WIDTH + (time_us))
#define SMALL_Y (HEIGHT - TL_RULER_HEIGHT - 3)

typedef struct
{
  TlTrace *trace;
  TlAxis axis;
  cairo_surface_t *surface;
  TlLabels *labels;
  TlCanvas canvas;
} Fixture;

static void
use_trace (Fixture *self, TlTrace *trace)
{
  g_clear_object (&self->trace);
  self->trace = trace;
  self->axis =
      tl_axis_make (trace, tl_trace_get_begin_ns (trace), tl_trace_get_end_ns (trace), WIDTH);
}

static void
set_up (Fixture *self, gconstpointer unused)
{
  use_trace (self, tl_test_load (tl_test_write_leak ()));
  self->surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  self->labels = tl_labels_new (NULL);
  tl_canvas_init (&self->canvas, self->surface, WIDTH, HEIGHT, 1, tl_theme_get (FALSE),
                  self->labels);
}

static void
tear_down (Fixture *self, gconstpointer unused)
{
  tl_canvas_clear (&self->canvas);
  tl_labels_free (self->labels);
  cairo_surface_destroy (self->surface);
  g_object_unref (self->trace);
}

static TlColor
get_pixel (Fixture *self, int x, int y)
{
  cairo_surface_flush (self->surface);
  return ((const guint32 *) (const void *) cairo_image_surface_get_data (
             self->surface))[y * WIDTH + x]
         & 0xFFFFFF;
}

/* Takes `text`. */
static void
assert_says (char *text, const char *start)
{
  if (!g_str_has_prefix (text, start))
    g_assert_cmpstr (text, ==, start);
  g_free (text);
}

/* The middle of the row of the 32 KiB blocks. */
static int
find_big_y (const TlHeatmapScene *scene)
{
  guint column, row;
  int y = TL_MEMORY_TITLE_HEIGHT;

  do
    tl_heatmap_hit (scene, X (650), ++y, &column, &row);
  while (tl_heatmap_get_row_start (scene->heatmap, row) > 32768);
  return y + 1;
}

static void
test_heatmap (Fixture *self, gconstpointer unused)
{
  const TlTheme *theme = self->canvas.theme;
  g_autofree TlHeatmap *heatmap =
      tl_heatmap_new_for_view (self->trace, &TL_FILTER_ALL, &self->axis, TL_BY_SIZE, HEIGHT, NULL);
  TlHeatmapScene scene = { self->trace, heatmap, self->axis, HEIGHT, &TL_FILTER_ALL, TL_NONE };
  int big_y = find_big_y (&scene);
  g_autoptr (GArray) ranks = NULL;
  guint column, row;

  tl_heatmap_paint (&self->canvas, &scene);
  g_assert_cmphex (get_pixel (self, X (652), big_y), ==, theme->heat[TL_N_HEAT_COLORS - 1]);
  g_assert_cmphex (get_pixel (self, X (352), big_y), ==, theme->background);
  g_assert_cmphex (get_pixel (self, X (352), SMALL_Y), ==, theme->heat[0]);

  /* The totals along both edges. */
  g_assert_cmphex (get_pixel (self, X (652), 8), !=, theme->background);
  g_assert_cmphex (get_pixel (self, X (852), 8), ==, theme->background);
  g_assert_cmphex (get_pixel (self, 60, big_y), !=, theme->header);
  g_assert_cmphex (get_pixel (self, 60, SMALL_Y), ==, theme->header);

  /* A thirtieth of the greatest. */
  scene.is_linear = TRUE;
  tl_heatmap_paint (&self->canvas, &scene);
  g_assert_cmphex (get_pixel (self, X (352), SMALL_Y), ==,
                   theme->heat[(int) round ((TL_N_HEAT_COLORS - 1) / 30.0)]);

  g_assert_cmpint (tl_heatmap_hit (&scene, X (652), big_y, &column, &row), ==, TL_HEATMAP_CELL);
  assert_says (tl_heatmap_describe (&scene, column, row),
               "About 1.83 MiB allocated, judging by 240 samples\nBlocks of 32 KiB – ");
  assert_says (tl_heatmap_describe (&scene, TL_NONE, row),
               "About 22.9 MiB allocated, judging by 3000 samples");
  ranks = tl_heatmap_rank_sites (heatmap, self->trace, &TL_FILTER_ALL, column, row, NULL);
  assert_says (tl_heatmap_describe_sites (self->trace, ranks), "100%  Stdlib__Bytes.make");
}

static void
test_filtered_cells (Fixture *self, gconstpointer unused)
{
  g_auto (TlFilter) filter = TL_FILTER_ALL;
  g_autofree TlHeatmap *heatmap = NULL;
  TlColor color;

  tl_filter_add_condition (&filter, &(TlCondition){ .kind = TL_IF_LIVE_AT_END });
  heatmap = tl_heatmap_new_for_view (self->trace, &filter, &self->axis, TL_BY_SIZE, HEIGHT, NULL);
  tl_heatmap_paint (&self->canvas, &(TlHeatmapScene){ self->trace, heatmap, self->axis, HEIGHT,
                                                      &filter, TL_NONE });

  color = get_pixel (self, X (352), SMALL_Y);
  g_assert_cmphex (color, !=, self->canvas.theme->background);
  g_assert_cmpint (ABS ((int) (color >> 16) - (int) (color & 0xFF)), <, 8);
}

/* A memory of 4,000 bytes holds 1,000 from 100 µs on, and 2,000 more from 400 to 600. */
static TlTrace *
make_memory (void)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  g_autoptr (TlHeapWriter) heap = tl_heap_writer_new (builder);
  guint32 track = tl_builder_add_track (builder, TL_NONE, TL_TRACK_MEMORY, 0, "GPU");

  tl_builder_set_capacity (builder, track, 4000);
  tl_builder_cover_time (builder, 0);
  tl_builder_cover_time (builder, 1000000);
  tl_heap_writer_allocate (heap, &(TlAllocation){ 100000, 1000, 1000, track });
  tl_heap_writer_release (
      heap, tl_heap_writer_allocate (heap, &(TlAllocation){ 400000, 2000, 2000, track }), track,
      600000);
  tl_heap_writer_finish (heap);
  return tl_builder_finish (builder, NULL);
}

static void
test_chart (Fixture *self, gconstpointer unused)
{
  const TlTheme *theme = self->canvas.theme;
  g_autoptr (TlLiveChart) chart = NULL;
  TlLiveChartRequest request;
  TlChartScene scene;
  guint level, band, n_dashes = 0;

  use_trace (self, make_memory ());
  request = tl_chart_fit (&self->axis, HEIGHT, &(TlChartLook){ .split = TL_SPLIT_SPACE });
  chart = tl_live_chart_new (self->trace, &TL_FILTER_ALL, &request, NULL, NULL);
  scene = (TlChartScene){ self->trace,      chart,  self->axis, HEIGHT, &TL_FILTER_ALL,
                          TL_CHART_STACKED, TL_NONE };
  tl_chart_paint (&self->canvas, &scene);

  /* The scale is 280 pixels high and ends at the capacity. */
  g_assert_cmphex (get_pixel (self, X (250), HEIGHT - 66), !=, theme->background);
  g_assert_cmphex (get_pixel (self, X (250), HEIGHT - 76), ==, theme->background);
  g_assert_cmphex (get_pixel (self, X (550), HEIGHT - 205), !=, theme->background);
  g_assert_cmphex (get_pixel (self, X (400), HEIGHT - 210), ==, theme->text);
  for (int x = X (700); x < X (760); x++)
    n_dashes += get_pixel (self, x, HEIGHT - 280) == theme->waiting;
  g_assert_cmpuint (n_dashes, ==, 30);

  tl_chart_hit (&scene, X (500), HEIGHT - 100, &level, &band);
  assert_says (tl_chart_describe (&scene, level, band), "GPU: 2.93 KiB\n2.93 KiB live at 0.50");
  tl_chart_hit (&scene, 50, TL_MEMORY_TITLE_HEIGHT + 5, &level, &band);
  assert_says (tl_chart_describe (&scene, level, band), "GPU\n2.93 KiB allocated in 2 blocks\n");

  scene.style = TL_CHART_SHARES;
  tl_chart_paint (&self->canvas, &scene);
  g_assert_cmphex (get_pixel (self, X (250), HEIGHT - 270), ==,
                   get_pixel (self, X (250), HEIGHT - 5));
  g_assert_cmphex (get_pixel (self, X (250), HEIGHT - 270), !=, theme->background);

  scene.style = TL_CHART_LINES;
  tl_chart_paint (&self->canvas, &scene);
  g_assert_cmphex (get_pixel (self, X (250), HEIGHT - 71), !=,
                   get_pixel (self, X (250), HEIGHT - 30));
}

static void
test_time_of_day (void)
{
  TlAxis axis = { G_GINT64_CONSTANT (1700000000987654321) };

  g_assert_true (tl_memory_is_date (axis.origin_ns));
  g_assert_false (tl_memory_is_date (G_GINT64_CONSTANT (400) * 86400 * 1000000000));
  g_assert_cmpstr (tl_memory_format_time_of_day (&axis, 0, 20000000000).text, ==, "22:13:20");
  g_assert_cmpstr (tl_memory_format_time_of_day (&axis, 41000000000, 1000000000).text, ==,
                   "22:14:01.987");
  g_assert_cmpstr (tl_memory_format_time_of_day (&axis, 0, 5000).text, ==, "22:13:20.987654");
}

int
main (int argc, char **argv)
{
  g_setenv ("TZ", "UTC", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/memory-painters/heatmap", Fixture, NULL, set_up, test_heatmap, tear_down);
  g_test_add ("/memory-painters/filtered-cells", Fixture, NULL, set_up, test_filtered_cells,
              tear_down);
  g_test_add ("/memory-painters/chart", Fixture, NULL, set_up, test_chart, tear_down);
  g_test_add_func ("/memory-painters/time-of-day", test_time_of_day);
  return g_test_run ();
}
