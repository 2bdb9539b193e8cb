#include "tl-test-tau.h"
#include "tl-timeline-painter.h"

/* The plot is 1,000 pixels wide and shows 1,000 microseconds. */
#define WIDTH (TL_HEADER_WIDTH + 1000)
#define HEIGHT 400
#define X(time_us) (TL_HEADER_WIDTH + (time_us))

typedef struct
{
  TlTimelineLayout *layout;
  TlFilter filter;
  TlTimelineScene scene;
  cairo_surface_t *surface;
  TlLabels *labels;
  TlCanvas canvas;
} Fixture;

/* Two ranks in main() throughout. Rank 0 works from 200 to 400 and for no time at 700; rank 1
 * waits from 500 to 900 for a message that leaves at 600, and allocates twice. */
static void
set_up (Fixture *self, gconstpointer scale)
{
  TlTestTau ranks[] = { tl_test_tau_begin (0, 0, FALSE, FALSE),
                        tl_test_tau_begin (1, 0, FALSE, FALSE) };
  TlTrace *trace;

  tl_test_tau_put (&ranks[0], 0, TAU_MAIN, 1);
  tl_test_tau_span (&ranks[0], 200, 400, TAU_WORK);
  tl_test_tau_message (&ranks[0], 600, TAU_SEND, 1, 7, 2048);
  tl_test_tau_span (&ranks[0], 700, 700, TAU_WORK);
  tl_test_tau_put (&ranks[1], 0, TAU_MAIN, 1);
  tl_test_tau_trigger (&ranks[1], 100, 9, 64);
  tl_test_tau_trigger (&ranks[1], 300, 9, 4096);
  tl_test_tau_put (&ranks[1], 500, TAU_WAIT, 1);
  tl_test_tau_message (&ranks[1], 600, TAU_RECEIVE, 0, 7, 2048);
  tl_test_tau_put (&ranks[1], 900, TAU_WAIT, -1);

  for (guint rank = 0; rank < 2; rank++)
    {
      tl_test_tau_put (&ranks[rank], 1000, TAU_MAIN, -1);
      tl_test_tau_write (&ranks[rank], "9 TAUEVENT 0 \"Heap Allocate\" TriggerValue\n");
    }

  trace = tl_test_load (tl_test_path (""));
  self->layout = tl_timeline_layout_new (trace);
  self->filter = TL_FILTER_ALL;
  self->scene = (TlTimelineScene){ trace,
                                   self->layout,
                                   tl_axis_make (trace, tl_trace_get_begin_ns (trace),
                                                 tl_trace_get_end_ns (trace), WIDTH),
                                   HEIGHT,
                                   0,
                                   &self->filter,
                                   NULL,
                                   TL_NONE,
                                   NULL };
  self->surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH * GPOINTER_TO_INT (scale),
                                              HEIGHT * GPOINTER_TO_INT (scale));
  self->labels = tl_labels_new (NULL);
  tl_canvas_init (&self->canvas, self->surface, WIDTH, HEIGHT, GPOINTER_TO_INT (scale),
                  tl_theme_get (FALSE), self->labels);
}

static void
tear_down (Fixture *self, gconstpointer scale)
{
  tl_canvas_clear (&self->canvas);
  tl_labels_free (self->labels);
  cairo_surface_destroy (self->surface);
  tl_timeline_layout_free (self->layout);
  g_object_unref (self->scene.trace);
}

static TlColor
get_pixel (const Fixture *self, int x, int y)
{
  cairo_surface_flush (self->surface);
  return self->canvas
             .pixels[((gsize) y * self->canvas.stride + (gsize) x) * (gsize) self->canvas.scale]
         & 0xFFFFFF;
}

static guint
find_row (const Fixture *self, const char *title)
{
  guint row = 0;

  while (!g_str_equal (tl_timeline_layout_get_row (self->layout, row)->title, title))
    g_assert_cmpuint (++row, <, tl_timeline_layout_get_n_rows (self->layout));
  return row;
}

/* Near the top of a strip, above its label. */
static int
get_y (const Fixture *self, const char *title, int strip)
{
  return tl_timeline_scene_get_y (&self->scene,
                                  tl_timeline_layout_get_row (self->layout, find_row (self, title)))
         + TL_ROW_PADDING + strip * TL_STRIP_HEIGHT + 1;
}

static TlColor
get_color (const char *name, TlRole role)
{
  return tl_theme_get_function_color (tl_theme_get (FALSE),
                                      &(TlFunction){ .role = role, .hash = g_str_hash (name) });
}

static void
test_spans (Fixture *self, gconstpointer scale)
{
  TlColor background = self->canvas.theme->background;

  tl_timeline_paint (&self->canvas, &self->scene);
  g_assert_cmphex (get_pixel (self, X (150), get_y (self, "Rank 0", 0)), ==,
                   get_color ("main", TL_ROLE_USER));
  g_assert_cmphex (get_pixel (self, X (195), get_y (self, "Rank 0", 1)), ==, background);
  g_assert_cmphex (get_pixel (self, X (201), get_y (self, "Rank 0", 1)), ==,
                   get_color ("work", TL_ROLE_USER));
  g_assert_cmphex (get_pixel (self, X (402), get_y (self, "Rank 0", 1)), ==, background);
  g_assert_cmphex (get_pixel (self, X (700), get_y (self, "Rank 0", 1)), !=, background);
  g_assert_cmphex (get_pixel (self, X (850), get_y (self, "Rank 1", 1)), ==,
                   get_color ("MPI_Wait()", TL_ROLE_RECEIVE));

  /* The arrow goes straight down, through an empty strip. */
  g_assert_cmphex (get_pixel (self, X (600), get_y (self, "Rank 0", 1)), !=, background);

  /* Folded, a row shows what is innermost. */
  g_assert_true (tl_timeline_layout_fold (self->layout, find_row (self, "Rank 0")));
  tl_timeline_paint (&self->canvas, &self->scene);
  g_assert_cmphex (get_pixel (self, X (150), get_y (self, "Rank 0", 0)), ==,
                   get_color ("main", TL_ROLE_USER));
  g_assert_cmphex (get_pixel (self, X (300), get_y (self, "Rank 0", 0)), ==,
                   get_color ("work", TL_ROLE_USER));
}

static void
test_selection (Fixture *self, gconstpointer scale)
{
  self->filter.begin_ns = self->scene.axis.begin_ns + 100000;
  self->filter.end_ns = self->scene.axis.begin_ns + 300000;
  tl_timeline_paint (&self->canvas, &self->scene);

  g_assert_cmphex (get_pixel (self, X (100), HEIGHT - 1), ==, self->canvas.theme->accent);
  g_assert_cmphex (get_pixel (self, X (250), get_y (self, "Rank 0", 1)), ==,
                   get_color ("work", TL_ROLE_USER));
  g_assert_cmphex (get_pixel (self, X (350), get_y (self, "Rank 0", 1)), !=,
                   get_color ("work", TL_ROLE_USER));
}

static void
assert_hit (const Fixture *self, int x, int y, TlHitKind kind, const char *description)
{
  g_auto (TlHit) hit = tl_timeline_hit (&self->scene, x, y);

  g_assert_cmpint (hit.kind, ==, kind);
  g_assert_cmpstr (hit.description, ==, description);
}

static void
test_tooltips (Fixture *self, gconstpointer scale)
{
  assert_hit (self, X (300), get_y (self, "Rank 0", 1), TL_HIT_SPAN,
              "work\nLasts 200 µs, from 0.2000 ms");
  assert_hit (self, X (699), get_y (self, "Rank 0", 1), TL_HIT_SPAN,
              "work\nLasts 0 ns, from 0.7000 ms");
  assert_hit (self, X (100), get_y (self, "Rank 0", 1), TL_HIT_NOTHING, NULL);
  assert_hit (self, X (601), get_y (self, "Rank 0", 1), TL_HIT_MESSAGE,
              "Message from Rank 0/Thread 0 to Rank 1/Thread 0\n2 KiB, tag 7\nSent at 0.6000 ms, "
              "received 0 ns later");
  assert_hit (self, X (200), get_y (self, "Heap Allocate", 0), TL_HIT_OTHER,
              "Heap Allocate at 0.2000 ms\nRank 1/Thread 0: 64");
  assert_hit (self, 10, get_y (self, "Rank 1", 0), TL_HIT_EXPANDER, "Rank 1");
}

static double
get_lightness (TlColor color)
{
  double luminance = 0;

  for (guint i = 0; i < 3; i++)
    luminance += (double[]){ 0.0722, 0.7152, 0.2126 }[i]
                 * pow (((color >> (8 * i) & 0xFF) / 255.0 + 0.055) / 1.055, 2.4);
  return 116 * cbrt (luminance) - 16;
}

/* Equal steps of heat are about equal steps of CIE lightness. */
static void
test_heat_scale (void)
{
  for (gboolean dark = FALSE; dark <= TRUE; dark++)
    {
      const TlColor *heat = tl_theme_get (dark)->heat;
      double mean_step = (get_lightness (heat[255]) - get_lightness (heat[0])) / 15;

      g_assert_cmpfloat (dark ? mean_step : -mean_step, >, 4);
      for (guint i = 0; i < 255; i += 17)
        g_assert_cmpfloat_with_epsilon (get_lightness (heat[i + 17]) - get_lightness (heat[i]),
                                        mean_step, 0.2 * fabs (mean_step));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/painters/spans", Fixture, GINT_TO_POINTER (1), set_up, test_spans, tear_down);
  g_test_add ("/painters/spans-at-scale-2", Fixture, GINT_TO_POINTER (2), set_up, test_spans,
              tear_down);
  g_test_add ("/painters/selection", Fixture, GINT_TO_POINTER (1), set_up, test_selection,
              tear_down);
  g_test_add ("/painters/tooltips", Fixture, GINT_TO_POINTER (1), set_up, test_tooltips, tear_down);
  g_test_add_func ("/painters/heat-scale", test_heat_scale);
  return g_test_run ();
}
