/* The command line as scripts see it. Keys, flags and exit codes here are promised. */

#include "tl-test-cli.h"
#include "tl-test-tau.h"

#include <cairo.h>

/* Each rank is in main() from 0 to 100 µs, and in function 9 from 20 to 50. */
static const char *
write_trace (const char *name)
{
  g_autofree char *definition = g_strdup_printf ("9 A 0 \"%s\" EntryExit\n", name);

  for (guint16 rank = 0; rank < 2; rank++)
    {
      TlTestTau tau = tl_test_tau_begin (rank, 0, FALSE, FALSE);

      tl_test_tau_put (&tau, 0, TAU_MAIN, 1);
      tl_test_tau_span (&tau, 20, 50, 9);
      tl_test_tau_message (&tau, 60 + rank, rank == 0 ? TAU_SEND : TAU_RECEIVE, 1 - rank, 0, 16);
      tl_test_tau_trigger (&tau, 70, TAU_EVENT, rank);
      tl_test_tau_put (&tau, 100, TAU_MAIN, -1);
      tl_test_tau_put (&tau, 100, TAU_CLOSE, 0);
      tl_test_tau_write (&tau, definition);
    }

  return tl_test_path ("");
}

static void
test_summary (void)
{
  const char *trace = write_trace ("f");

  tl_test_cli_assert_prints (
      "summary --json --no-index @", trace,
      "{\"format\": \"tau\",\n \"complete\": true,\n \"warnings\": [],\n "
      "\"duration_ns\": 100000,\n \"locations\": 2,\n"
      " \"spans\": {\"count\": 4, \"by_name\": {\n"
      "  \"main\": {\"count\": 2, \"total_ns\": 200000, \"self_ns\": 140000},\n"
      "  \"f\": {\"count\": 2, \"total_ns\": 60000, \"self_ns\": 60000}}},\n"
      " \"messages\": {\"count\": 1, \"bytes\": 16, \"backward\": 0},\n"
      " \"counters\": {\n  \"level\": {\"count\": 2, \"min\": 0, \"max\": 1}},\n"
      " \"samples\": {\"count\": 0},\n"
      " \"allocations\": {\"count\": 0, \"freed\": 0, \"promoted\": 0, \"bytes\": 0, "
      "\"peak_bytes\": 0},\n"
      " \"metrics\": {}}\n");
  tl_test_cli_assert_prints (
      "summary --json @", tl_test_source ("tests/data/tiny.ctf"),
      "\"allocated bytes\": {\"total\": 2480, \"self_by_function\": {\n   \"Tiny.big\": "
      "2408,\n   \"Tiny.pair\": 72}}");
  tl_test_cli_assert_prints ("summary @", trace, "140 µs      200 µs           2  main\n");
}

static void
test_filters (void)
{
  const char *trace = write_trace ("f");

  tl_test_cli_assert_prints ("summary --json --start 40us --end 0.06ms --tracks 'rank 1' @", trace,
                             "\"main\": {\"count\": 1, \"total_ns\": 20000, \"self_ns\": 10000}");
  tl_test_cli_assert_prints ("summary --json --end 60us @", trace, "\"messages\": {\"count\": 0,");
  tl_test_cli_assert_prints ("summary --json --start 60us @", trace,
                             "\"messages\": {\"count\": 1,");
  tl_test_cli_assert_prints ("summary --json --tracks '*/Thread 0' @", trace, "\"locations\": 2,");
  tl_test_cli_assert_prints ("summary --json --start 9s @", trace, "\"spans\": {\"count\": 0,");
  tl_test_cli_assert_prints (
      "summary --json --start 603us --end 611us @", tl_test_source ("tests/data/tiny.ctf"),
      "\"allocations\": {\"count\": 2, \"freed\": 1, \"promoted\": 1, \"bytes\": 48, "
      "\"peak_bytes\": 48}");
}

static void
test_tree (void)
{
  const char *trace = write_trace ("f [{/src/a.c} {7,0}]");

  tl_test_cli_assert_prints ("tree --csv --metric time @", trace,
                             "depth,function,file,line,\"time (inclusive)\",\"time "
                             "(exclusive)\"\n1,\"main\",\"\",0,200000,140000\n2,\"f [{/src/a.c} "
                             "{7,0}]\",\"/src/a.c\",7,60000,60000\n");
  tl_test_cli_assert_prints ("tree --view bottom-up --csv @", trace,
                             "\n2,\"main\",\"\",0,60000,60000,2,2,0,0\n");
  tl_test_cli_assert_prints (
      "tree --json --depth 1 --metric 'bytes sent' @", trace,
      "{\"view\": \"top-down\",\n \"metrics\": [\n  {\"name\": \"bytes sent\", "
      "\"unit\": \"bytes\", \"total\": 16}],\n \"rows\": [\n"
      "  {\"depth\": 1, \"function\": \"main\", \"file\": \"\", \"line\": 0, "
      "\"inlined\": false, \"truncated\": true, \"kind\": \"function\", \"call_line\": "
      "0, \"mark\": \"\", "
      "\"inclusive\": {\"bytes sent\": 16}, \"exclusive\": {\"bytes sent\": 16}}]}\n");
  tl_test_cli_assert_prints ("tree @", trace,
                             "60.0 µs  30.0%    60.0 µs  30.0%    f  /src/a.c:7\n");
}

static void
test_dump (void)
{
  tl_test_cli_assert_prints (
      "dump @", write_trace ("f"),
      "1700000000000060 node=0 thread=0 id=60007 par=16777232 send to=1 bytes=16 tag=0 "
      "communicator=0\n");
  tl_test_cli_assert_prints (
      "dump @", tl_test_source ("tests/data/tiny.ctf"),
      "0000000611 alloc id=3 words=300 samples=301 source=major shared=1: "
      "Tiny@tiny.ml:7:10-17 Tiny.big@tiny.ml:3:27-41\n0000000643 collect id=0\n");
  tl_test_cli_assert_prints ("dump @", tl_test_source ("tests/data/tau-profile-callpath"),
                             "function calls=1 callees=1 exclusive=379 inclusive=1415154 "
                             "groups=\"TAU_UTILITY\" \".TAU application\"\n");
}

static void
test_render (void)
{
  const char *trace = tl_test_source ("data/samples/heap");
  static const char *const kinds[][3] = { { "timeline", "a.svg", "<?xml" },
                                          { "heatmap", "a.PDF", "%PDF-" },
                                          { "heatmap", "a.png", "\x89PNG\r" } };
  cairo_surface_t *picture;

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autofree char *arguments = g_strdup_printf ("render --view %s --size 640x700 -o '%s' @",
                                                    kinds[i][0], tl_test_path (kinds[i][1]));
      g_autoptr (GBytes) bytes = NULL;

      tl_test_cli_assert_prints (arguments, trace, "");
      bytes = tl_test_read (tl_test_path (kinds[i][1]));
      g_assert_cmpmem (g_bytes_get_data (bytes, NULL), 5, kinds[i][2], 5);
    }

  picture = cairo_image_surface_create_from_png (tl_test_path ("a.png"));
  g_assert_cmpint (cairo_image_surface_get_width (picture), ==, 640);
  g_assert_cmpint (cairo_image_surface_get_height (picture), ==, 700);
  cairo_surface_destroy (picture);
}

static void
test_names_stay_text (void)
{
  const char *trace = write_trace ("=cmd(\"<b>%n\x1B[2J\xC2\x9B\xFF\\");

  tl_test_cli_assert_prints ("summary --json @", trace,
                             "\"=cmd(\\\"<b>%n\\u001b[2J\\u009b\xEF\xBF\xBD\\\\\": {");
  tl_test_cli_assert_prints ("tree --csv @", trace,
                             "2,\"'=cmd(\"\"<b>%n\\x1b[2J\\xc2\\x9b\xEF\xBF\xBD\\\",");
  tl_test_cli_assert_prints ("summary @", trace, "=cmd(\"<b>%n\\x1b[2J");
  tl_test_cli_assert_prints ("dump @", trace, "<b>%n\\x1b[2J\\xc2\\x9b\\xff");
}

static void
test_incomplete (void)
{
  TlTestTau tau = tl_test_tau_begin (0, 0, FALSE, FALSE);
  g_auto (TlTestRun) result = tl_test_cli_run ("summary --json @", tl_test_tau_write (&tau, ""));

  g_assert_cmpint (result.code, ==, 0);
  g_assert_nonnull (
      strstr (result.out, "\"complete\": false,\n \"warnings\": [\n  \"A thread's records stop"));
  g_assert_true (g_str_has_prefix (result.err, "traceloom-cli: warning: A thread's records stop"));
}

static void
test_failures (void)
{
  static const char *const wrong[] = { "",
                                       "frobnicate @",
                                       "summary",
                                       "summary --what @",
                                       "summary --start 5 @",
                                       "summary --start 2s --end 1s @",
                                       "dump --start 1s @",
                                       "tree --view sideways @",
                                       "tree --csv --json @",
                                       "tree --depth -1 @",
                                       "render @",
                                       "render -o a.gif @",
                                       "render --size 9x9 -o a.png @" };
  const char *trace = write_trace ("f");
  g_autoptr (GBytes) tiny = tl_test_read (tl_test_source ("tests/data/tiny.ctf"));

  for (guint i = 0; i < G_N_ELEMENTS (wrong); i++)
    tl_test_cli_assert_fails (wrong[i], trace, 2, "traceloom-cli");

  tl_test_cli_assert_fails ("summary @", tl_test_path ("missing"), 1, "missing: No such file");
  tl_test_cli_assert_fails ("summary --tracks gpu @", trace, 1, "No track matches");
  tl_test_cli_assert_fails ("tree --metric joules @", trace, 1,
                            "this trace has \"time\", \"calls\", \"bytes sent\"");
  tl_test_cli_assert_fails ("render --view heatmap -o @/a.png @", trace, 1, "no heap events");
  tl_test_cli_assert_fails ("render -o @/no/a.png @", trace, 1, "no/a.png: ");

  tl_test_write ("tiny.ctf", g_bytes_get_data (tiny, NULL), g_bytes_get_size (tiny));
  tl_test_cli_assert_fails ("summary @", trace, 1, "tiny.ctf (OCaml memtrace)\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cli/summary", test_summary);
  g_test_add_func ("/cli/filters", test_filters);
  g_test_add_func ("/cli/tree", test_tree);
  g_test_add_func ("/cli/dump", test_dump);
  g_test_add_func ("/cli/render", test_render);
  g_test_add_func ("/cli/names-stay-text", test_names_stay_text);
  g_test_add_func ("/cli/incomplete", test_incomplete);
  g_test_add_func ("/cli/failures", test_failures);
  return g_test_run ();
}
