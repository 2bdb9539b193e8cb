/* The conditions on blocks and the heatmap's options, as scripts see them. */

#include "tl-test-cli.h"
#include "tl-test-heap.h"

#include <cairo.h>

static void
test_summary (void)
{
  const char *path = tl_test_write_leak ();

  tl_test_cli_assert_prints ("summary --json --blocks live-at-end @", path,
                             "{\"count\": 100, \"freed\": 0, \"promoted\": 0, \"bytes\": 24000000, "
                             "\"peak_bytes\": 24000000}");
  tl_test_cli_assert_prints ("summary --json --blocks size=..1KiB --blocks freed=100us..150us @",
                             path, "{\"count\": 50, \"freed\": 50,");
  tl_test_cli_assert_prints ("summary --json --blocks not-function:SMALL --end 650us @", path,
                             "{\"count\": 50, \"freed\": 0,");
  tl_test_cli_assert_prints (
      "summary --blocks live-at-end --blocks size=1KiB.. @", path,
      "Counting     Blocks live at the end and of 1 KiB or more\n"
      "Allocations  100 sampled, standing for about 22.9 MiB (3000 samples)");
}

static void
test_owners (void)
{
  const char *path = tl_test_write_leak ();

  tl_test_cli_assert_prints ("summary --json @", path, "\"Stdlib__Bytes.make\": 24000000");
  tl_test_cli_assert_prints ("summary --json --own-code @", path, "\"Main.big\": 24000000");
  tl_test_cli_assert_prints ("summary --json --own-code --blocks hide:big @", path,
                             "\"Main\": 24000000");
}

static void
test_tree (void)
{
  g_auto (TlTestRun) run =
      tl_test_cli_run ("tree --csv --blocks live-at-end --own-code @", tl_test_write_leak ());

  g_assert_nonnull (strstr (run.out, "\"Main.big\""));
  g_assert_null (strstr (run.out, "Main.small"));
  g_assert_null (strstr (run.out, "Stdlib"));
}

/* The guide's own example. */
static void
test_sample (void)
{
  g_auto (TlTestRun) run =
      tl_test_cli_run ("tree --view bottom-up --depth 1 --blocks live-at-end --own-code @",
                       tl_test_source ("data/samples/leak.ctf"));
  g_auto (GStrv) lines = g_strsplit (run.out, "\n", -1);

  g_assert_cmpuint (g_strv_length (lines), >, 4);
  g_assert_nonnull (strstr (lines[2], "Leak.new_session"));
  g_assert_nonnull (strstr (lines[3], "Leak.record_audit"));
}

/* Returns a checksum of the pixels. */
static char *
render (const char *trace, const char *options, int height)
{
  const char *picture = tl_test_path ("out/picture.png");
  g_autofree char *arguments =
      g_strdup_printf ("render --view heatmap -o '%s' %s @", picture, options);
  cairo_surface_t *surface;
  char *checksum;

  tl_test_cli_assert_prints (arguments, trace, "");
  surface = cairo_image_surface_create_from_png (picture);
  g_assert_cmpint (cairo_image_surface_get_height (surface), ==, height);
  checksum =
      g_compute_checksum_for_data (G_CHECKSUM_MD5, cairo_image_surface_get_data (surface),
                                   (gsize) height * cairo_image_surface_get_stride (surface));
  cairo_surface_destroy (surface);
  return checksum;
}

static void
test_render (void)
{
  static const char *const heatmaps[] = { "",
                                          "--blocks live-at-end",
                                          "--rows lifetime",
                                          "--rows site",
                                          "--rows site --own-code",
                                          "--color live",
                                          "--color count",
                                          "--scale linear" };
  static const char *const charts[] = { "--chart stacked", "--chart lines",
                                        "--chart shares",  "--split file",
                                        "--split space",   "--band 'Big=size=1KiB..;live-at-end'" };
  const char *path = tl_test_source ("data/samples/leak.ctf");
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (heatmaps); i++)
    g_assert_true (g_hash_table_add (seen, render (path, heatmaps[i], 500)));
  for (guint i = 0; i < G_N_ELEMENTS (charts); i++)
    g_assert_true (g_hash_table_add (seen, render (path, charts[i], 800)));
  g_assert_false (g_hash_table_add (seen, render (path, "--lifetimes", 500)));
}

static void
test_mistakes (void)
{
  const char *path = tl_test_write_leak ();
  g_auto (TlTestRun) run = tl_test_cli_run ("summary --blocks function=Mian @", path);

  g_assert_cmpint (run.code, ==, 0);
  g_assert_nonnull (strstr (run.err, "Nothing in the trace matches Mian"));
  tl_test_cli_assert_fails ("tree --blocks size=big @", path, 2, "is not a size");
  tl_test_cli_assert_fails ("render --view heatmap --rows age -o x.png @", path, 2,
                            "--rows takes one of size, lifetime, site");
  tl_test_cli_assert_fails ("render --view heatmap --band Big -o x.png @", path, 2,
                            "NAME=CONDITION");
  tl_test_cli_assert_fails ("summary --blocks promoted @", tl_test_source ("tests/data/halo.rlog"),
                            1, "no allocations");
}

static void
test_no_deaths (void)
{
  static const char *const refused[] = {
    "summary --blocks live-at-end @",
    "summary --blocks not-live-at-peak @",
    "tree --blocks lifetime=1ms.. @",
    "render --view heatmap --color live -o x.png @",
    "render --view heatmap --rows lifetime -o x.png @",
    "render --view heatmap --band Leaks=live-at-end -o x.png @",
  };
  const char *path = tl_test_source ("data/samples/heap");

  for (guint i = 0; i < G_N_ELEMENTS (refused); i++)
    tl_test_cli_assert_fails (refused[i], path, 1, "records no lifetimes");
  tl_test_cli_assert_prints ("summary --blocks size=1.. @", path, "their deaths are not recorded");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/memory-cli/summary", test_summary);
  g_test_add_func ("/memory-cli/owners", test_owners);
  g_test_add_func ("/memory-cli/tree", test_tree);
  g_test_add_func ("/memory-cli/sample", test_sample);
  g_test_add_func ("/memory-cli/render", test_render);
  g_test_add_func ("/memory-cli/mistakes", test_mistakes);
  g_test_add_func ("/memory-cli/no-deaths", test_no_deaths);
  return g_test_run ();
}
