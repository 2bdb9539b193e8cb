/* What is exported and read back is the same, but for the losses that are reported. */

#include "tl-span-stack.h"
#include "tl-test-exchange.h"
#include "tl-test-random.h"

#define N_PROCESSES 3
#define N_THREADS 5
#define DEEPEST 6

/* Each name, and what VTF3 makes of it if that is something else. */
static const char *const names[][2] = {
  { "plain" },
  { "" },
  { " led by a space" },
  { "say \"hi\"", "say 'hi'" },
  { "two\nlines\r!", "two lines !" },
  { "back\\slash\\" },
  { "tab\tand\001control" },
  { "Größe 関数 \U0001F600" },
  { "%s%n<b>&amp;" },
  { "},{\"ph\":\"X\"}]", "},{'ph':'X'}]" },
  { "IDLE -99" },
  { "=1+1;MPI_Send() [{a.c} {1,0}]" },
};

static const char *const groups[] = { NULL, "MPI", "TAUEVENT", "IDLE", "two \"words\"" };

static guint
pick (GRand *random, guint n_choices)
{
  return g_rand_int (random) % n_choices;
}

static guint32
add_frame (TlBuilder *builder, GRand *random)
{
  TlSymbols *symbols = tl_builder_get_symbols (builder);
  guint name = pick (random, G_N_ELEMENTS (names));
  TlFunction function = { .name = names[name][0],
                          .group = groups[name % G_N_ELEMENTS (groups)],
                          .file = g_rand_boolean (random) ? "a.c" : NULL };

  return tl_symbols_add_frame (
      symbols, &(TlFrame){ .function = tl_symbols_add_function (symbols, &function) });
}

/* Many spans and gaps have no length. */
static void
fill_thread (TlBuilder *builder, GRand *random, guint32 track, gint64 tick_ns, GArray *ends)
{
  g_autoptr (TlSpanStack) stack = tl_span_stack_new (builder, track);
  TlSeriesWriter *counter =
      tl_builder_add_real_counter (builder, track, names[pick (random, G_N_ELEMENTS (names))][0]);
  gint64 time_ns = G_GINT64_CONSTANT (1700000000000000000);
  guint depth = 0;

  for (guint n_steps = pick (random, 150); n_steps > 0 || depth > 0; n_steps -= n_steps > 0)
    {
      time_ns += g_rand_boolean (random) ? tick_ns * pick (random, 3000) : 0;
      if (n_steps > 0 && depth < DEEPEST && (depth == 0 || g_rand_boolean (random)))
        tl_span_stack_enter (stack, time_ns, add_frame (builder, random)), depth++;
      else
        tl_span_stack_leave (stack, time_ns, tl_span_stack_get_frame (stack, 0)), depth--;

      if (pick (random, 8) == 0)
        tl_series_writer_append (counter, time_ns,
                                 tl_series_pack_real (g_rand_double_range (random, -1e9, 1e9)),
                                 TL_ROOT);
      if (depth > 0 && pick (random, 4) == 0)
        g_array_append_vals (ends,
                             &(TlEndpoint){ .time_ns = time_ns,
                                            .size = pick (random, 5000),
                                            .track = track,
                                            .lane = depth - 1,
                                            .tag = pick (random, 3) },
                             1);
    }
}

static TlTrace *
make_trace (GRand *random)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (TlEndpoint));
  gint64 tick_ns = g_rand_boolean (random) ? 1 : 1000;

  for (guint i = 0; i < N_THREADS; i++)
    {
      guint32 process = tl_builder_add_track (builder, TL_NONE, TL_TRACK_PROCESS, i % N_PROCESSES,
                                              names[pick (random, G_N_ELEMENTS (names))][0]);

      fill_thread (builder, random,
                   tl_builder_add_track (builder, process, TL_TRACK_THREAD, i,
                                         names[pick (random, G_N_ELEMENTS (names))][0]),
                   tick_ns, ends);
    }

  for (guint i = 0; i < ends->len / 2; i++)
    tl_builder_add_message (builder, &g_array_index (ends, TlEndpoint, pick (random, ends->len)),
                            &g_array_index (ends, TlEndpoint, pick (random, ends->len)));
  return tl_builder_finish (builder, NULL);
}

static const char *
get_name_after (const char *name, TlExportFormat format)
{
  for (guint i = 0; format == TL_EXPORT_VTF3 && i < G_N_ELEMENTS (names); i++)
    if (names[i][1] != NULL && g_str_equal (name, names[i][0]))
      return names[i][1];
  return name;
}

static void
assert_same (const TlSummary *before,
             const TlSummary *after,
             TlExportFormat format,
             const GArray *losses)
{
  guint64 n_lost = tl_test_count_losses (losses, "Messages left out"), n_renamed = 0;

  g_assert_cmpfloat (after->n_spans, ==, before->n_spans);
  for (guint i = 0; i < before->spans->len; i++)
    {
      const TlSpanSummary *span = &g_array_index (before->spans, TlSpanSummary, i);
      const char *name = get_name_after (span->function->name, format);

      tl_test_assert_span (after, name, span->count, span->total_ns, span->self_ns);
      n_renamed += name != span->function->name;
    }

  g_assert_cmpuint (after->counters->len, ==, before->counters->len);
  for (guint i = 0; i < before->counters->len; i++)
    {
      const TlCounterSummary *counter = &g_array_index (before->counters, TlCounterSummary, i);
      const char *name = get_name_after (counter->name, format);

      tl_test_assert_counter (after, name, counter->count, counter->min, counter->max);
      n_renamed += name != counter->name;
    }

  g_assert_cmpuint (tl_test_count_losses (losses, "Names changed"), >=, n_renamed);
  g_assert_cmpuint (after->n_messages, ==, before->n_messages - n_lost);
  if (n_lost == 0)
    g_assert_cmpfloat (after->message_bytes, ==, before->message_bytes);
}

static void
check_round_trip (TlTrace *trace, const TlFilter *filter, TlExportFormat format)
{
  g_autoptr (GArray) losses = tl_test_export (trace, filter, format, tl_test_path ("out"));
  g_autoptr (TlTrace) back = tl_test_load (tl_test_path ("out"));
  g_autoptr (TlSummary) before = tl_test_summarize (trace, filter);
  g_autoptr (TlSummary) after = tl_test_summarize (back, NULL);

  g_assert_cmpuint (tl_test_count_warnings (back, ""), ==, 0);
  g_assert_cmpuint (tl_test_count_losses (losses, "further threads"), ==, 0);
  if (filter == NULL)
    g_assert_cmpuint (tl_test_count_losses (losses, "Messages left out"), ==,
                      format == TL_EXPORT_CHROME_JSON ? before->n_backward : 0);
  assert_same (before, after, format, losses);
}

static void
test_random (gconstpointer data)
{
  TlExportFormat format = GPOINTER_TO_UINT (data);

  for (guint32 seed = 0; seed < (g_test_thorough () ? 1000 : 25) && !tl_test_skips_format (format);
       seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (TlTrace) trace = make_trace (random);
      g_auto (TlFilter) filter = tl_test_random_range (random, trace);

      g_test_message ("Seed %u", seed);
      check_round_trip (trace, NULL, format);
      if (seed % 2 == 0)
        tl_filter_toggle_track (&filter, trace, pick (random, tl_trace_get_n_tracks (trace)));
      check_round_trip (trace, &filter, format);
    }
}

static void
test_real (gconstpointer data)
{
  static const char *const paths[] = { "data/samples/halo", "tests/data/pipeline.rlog",
                                       "tests/data/ring.pv", "tests/data/ninja.json" };
  TlExportFormat format = GPOINTER_TO_UINT (data);

  for (guint i = 0; i < G_N_ELEMENTS (paths) && !tl_test_skips_format (format); i++)
    {
      g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (paths[i]));

      check_round_trip (trace, NULL, format);
    }
}

/* Tasks overlap on a processor while they wait. */
static void
test_overlaps (gconstpointer data)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source ("data/samples/tasks"));
  g_autoptr (TlSummary) before = tl_test_summarize (trace, NULL);
  g_autoptr (TlSummary) after = NULL;
  g_autoptr (GArray) losses = NULL;
  g_autoptr (TlTrace) back = NULL;

  if (tl_test_skips_format (GPOINTER_TO_UINT (data)))
    return;

  losses = tl_test_export (trace, NULL, GPOINTER_TO_UINT (data), tl_test_path ("out"));
  back = tl_test_load (tl_test_path ("out"));
  after = tl_test_summarize (back, NULL);
  g_assert_cmpuint (tl_test_count_losses (losses, "further threads"), >, 0);
  g_assert_cmpuint (tl_test_count_losses (losses, "Waits left out"), >, 0);
  g_assert_cmpfloat (after->n_spans, ==, before->n_spans);
  g_assert_cmpuint (after->n_locations, >, before->n_locations);
  g_assert_cmpuint (tl_test_count_warnings (back, ""), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  tl_test_add_for_formats ("/round-trip/random", TL_EXPORT_FOLDED, test_random);
  tl_test_add_for_formats ("/round-trip/real", TL_EXPORT_FOLDED, test_real);
  tl_test_add_for_formats ("/round-trip/overlaps", TL_EXPORT_FOLDED, test_overlaps);

  return g_test_run ();
}
