/* The values for real traces are those of TAU's own reader library. */

#include "tl-test-tau.h"
#include "tl-waiting.h"

#define US 1000.0

typedef struct
{
  TlTrace *trace;
  TlSummary *summary;
} Loaded;

static Loaded
load (const char *path)
{
  TlTrace *trace = tl_test_load (path);

  return (Loaded){ trace, tl_test_summarize (trace, NULL) };
}

static void
clear_loaded (Loaded *self)
{
  tl_summary_free (self->summary);
  g_object_unref (self->trace);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Loaded, clear_loaded)

static const char *
end_and_write (TlTestTau *tau, guint64 time_us, const char *definitions)
{
  tl_test_tau_put (tau, time_us, TAU_CLOSE, 0);
  return tl_test_tau_write (tau, definitions);
}

static TlFilter
make_range (TlTrace *trace, gint64 begin_us, gint64 end_us)
{
  TlFilter filter = TL_FILTER_ALL;

  filter.begin_ns = tl_trace_get_begin_ns (trace) + begin_us * 1000;
  filter.end_ns = tl_trace_get_begin_ns (trace) + end_us * 1000;
  return filter;
}

static void
test_halo (void)
{
  g_auto (Loaded) halo = load (tl_test_source ("data/samples/halo"));
  g_autofree TlWaiting *waiting = tl_waiting_new (halo.trace, &TL_FILTER_ALL, NULL);
  guint32 first = tl_trace_get_first_track (halo.trace);

  g_assert_true (tl_trace_is_complete (halo.trace));
  g_assert_cmpuint (halo.summary->n_locations, ==, 4);
  g_assert_cmpuint (halo.summary->n_messages, ==, 126);
  g_assert_cmpfloat (halo.summary->message_bytes, ==, 2966775);
  tl_test_assert_span (halo.summary, ".TAU application", 4, 7806442 * US, 13783 * US);
  tl_test_assert_span (halo.summary, "fib [{/home/user/app/halo.c} {11,0}]", 1480, 2207 * US,
                       2207 * US);
  tl_test_assert_counter (halo.summary, "Balance (signed)", 40, -11, 13);
  tl_test_assert_counter (halo.summary, "TauTraceClockOffsetEnd", 0, 0, 0);
  g_assert_cmpstr (tl_test_get_property (halo.trace, "Command Line"), ==, "./halo 10");
  g_assert_cmpstr (tl_test_get_property (halo.trace, "TAU_CUDA_BINARY_EXE"), ==, "");
  g_assert_cmpfloat (tl_test_get_cost (halo.trace, NULL, "bytes sent", "").inclusive, ==, 2966775);

  g_assert_cmpstr (tl_trace_get_track (halo.trace, first)->name, ==, "Rank 0");
  g_assert_cmpfloat (waiting->track_ns[first], ==, waiting->longest_ns);
}

static void
test_names (void)
{
  g_auto (Loaded) names = load (tl_test_source ("tests/data/tau-odd-names"));
  const TlFunction *heaviest = g_array_index (names.summary->spans, TlSpanSummary, 0).function;

  tl_test_assert_span (names.summary, "parse \"config\" file", 5, 903 * US, 903 * US);
  tl_test_assert_span (names.summary, "résumé Δt", 5, 430 * US, 430 * US);
  tl_test_assert_counter (names.summary, "Bytes Read <file=\"input.dat\">", 5, 512, 2560);
  tl_test_assert_counter (names.summary, "always zero", 5, 0, 0);
  tl_test_assert_counter (names.summary, "big", 5, 5000000000000, 5000000000004);
  g_assert_cmpstr (heaviest->name, ==, "two groups");
  g_assert_cmpstr (heaviest->group, ==, "SOLVER");
  g_assert_cmpfloat (tl_test_get_cost (names.trace, NULL, "time",
                                       ".TAU application/taupreload_main/int main(int, char **) C")
                         .exclusive,
                     ==, 189 * US);
}

static void
test_flushes (void)
{
  g_auto (Loaded) flushed = load (tl_test_source ("tests/data/tau-counter-and-flush"));

  g_assert_cmpuint (tl_test_count_warnings (flushed.trace, ""), ==, 0);
  tl_test_assert_span (flushed.summary, "FLUSH", 9, 2240 * US, 2240 * US);
  tl_test_assert_span (flushed.summary, "MPI_Waitall()", 16, 190637 * US, 190278 * US);
  tl_test_assert_counter (flushed.summary, "CPU_TIME", 1984, 7674, 284692);
}

static void
test_heap_events (void)
{
  g_auto (Loaded) heap = load (tl_test_source ("data/samples/heap"));

  /* grow() asks for 1,000 to 12,000 bytes. With no addresses, nothing counts as freed or leaked. */
  g_assert_cmpuint (heap.summary->n_blocks, ==, 36);
  g_assert_cmpuint (heap.summary->n_freed, ==, 0);
  g_assert_cmpuint (tl_trace_find_metric (heap.trace, TL_METRIC_LIVE_AT_END), ==, TL_NONE);
  g_assert_cmpfloat (tl_test_get_cost (heap.trace, NULL, "allocated bytes",
                                       ".TAU application/taupreload_main/main/grow")
                         .exclusive,
                     ==, 78000);
}

/* Node 3 is the one whose first record fits two layouts. */
static void
test_layouts (void)
{
  for (guint16 node = 0; node < 4; node++)
    for (guint layout = 0; layout < 4; layout++)
      {
        TlTestTau tau = tl_test_tau_begin (node, 0, (layout & 1) != 0, (layout & 2) != 0);
        g_auto (Loaded) loaded;

        tl_test_tau_span (&tau, 5, 12, TAU_MAIN);
        tl_test_tau_trigger (&tau, 13, TAU_EVENT, -7);
        loaded = load (end_and_write (&tau, 20, ""));

        g_assert_true (tl_trace_is_complete (loaded.trace));
        g_assert_cmpint (loaded.summary->duration_ns, ==, 20000);
        tl_test_assert_span (loaded.summary, "main", node + 1, (node + 1) * 7 * US,
                             (node + 1) * 7 * US);
        tl_test_assert_counter (loaded.summary, "level", node + 1, -7, -7);
      }
}

static void
test_ids_are_per_node (void)
{
  g_auto (Loaded) loaded;

  for (guint16 node = 0; node < 2; node++)
    {
      TlTestTau tau = tl_test_tau_begin (node, 0, FALSE, FALSE);

      tl_test_tau_span (&tau, 0, 1 + node, 27);
      tl_test_tau_span (&tau, 10, 20 + node, 900000);
      end_and_write (&tau, 30,
                     node == 0 ? "27 A 0 \"f \" EntryExit\r\n900000 A 0 \"g \" EntryExit\r\n"
                               : "27 A 0 \"g \" EntryExit\n900000 A 0 \"f \" EntryExit\n");
    }

  loaded = load (tl_test_path (""));
  tl_test_assert_span (loaded.summary, "f", 2, 12 * US, 12 * US);
  tl_test_assert_span (loaded.summary, "g", 2, 12 * US, 12 * US);
}

/* Rank 300 needs the peer's high bits, and sends from two threads, the later file first. */
static void
test_messages (void)
{
  TlTestTau receiver = tl_test_tau_begin (0, 0, FALSE, FALSE),
            late = tl_test_tau_begin (300, 0, FALSE, FALSE),
            early = tl_test_tau_begin (300, 1, FALSE, FALSE);
  g_auto (Loaded) loaded;
  const TlColumn *messages;
  g_autofree char *sender = NULL;

  tl_test_tau_message (&early, 10, TAU_SEND, 0, 0x1234, 0x3FFFFFF);
  tl_test_tau_message (&late, 20, TAU_SEND, 0, 0x1234, 10);
  tl_test_tau_message (&late, 21, TAU_SEND, 0, 0x34, 1);
  tl_test_tau_message (&receiver, 8, TAU_RECEIVE, 300, 0x1234, 1000);
  tl_test_tau_message (&receiver, 25, TAU_RECEIVE, 300, 0x1234, 1000);
  tl_test_tau_message (&receiver, 26, TAU_RECEIVE, 44, 0x34, 1);
  end_and_write (&early, 30, "");
  end_and_write (&late, 30, "");
  loaded = load (end_and_write (&receiver, 30, ""));

  messages = tl_trace_get_messages (loaded.trace);
  sender = tl_trace_dup_track_path (loaded.trace,
                                    (guint32) tl_column_get (messages, 0, TL_MESSAGE_SEND_TRACK));
  g_assert_cmpuint (messages->n_rows, ==, 2);
  g_assert_cmpstr (sender, ==, "Rank 300/Thread 1");
  g_assert_cmpint (tl_column_get (messages, 0, TL_MESSAGE_RECEIVE_NS)
                       - tl_column_get (messages, 0, TL_MESSAGE_SEND_NS),
                   ==, -2000);
  g_assert_cmpint (tl_column_get (messages, 0, TL_MESSAGE_TAG), ==, 0x1234);
  g_assert_cmpfloat (loaded.summary->message_bytes, ==, 0x3FFFFFF + 10);
  g_assert_cmpuint (tl_test_count_warnings (loaded.trace, "no matching"), ==, 2);
}

static void
test_metric (void)
{
  TlTestTau tau = tl_test_tau_begin (0, 0, FALSE, FALSE);
  g_auto (Loaded) loaded;
  TlFilter half;

  tl_test_tau_put (&tau, 0, TAU_MAIN, 1);
  tl_test_tau_put (&tau, 0, TAU_METRIC, 500);
  tl_test_tau_put (&tau, 10, TAU_WORK, 1);
  tl_test_tau_span (&tau, 10, 12, TAU_FLUSH);
  tl_test_tau_put (&tau, 10, TAU_METRIC, 503);
  tl_test_tau_put (&tau, 110, TAU_WORK, -1);
  tl_test_tau_put (&tau, 110, TAU_METRIC, 583);
  tl_test_tau_put (&tau, 120, TAU_MAIN, -1);
  tl_test_tau_put (&tau, 120, TAU_METRIC, 584);
  loaded = load (end_and_write (&tau, 120, ""));
  half = make_range (loaded.trace, 35, 85);

  g_assert_cmpfloat (tl_test_get_cost (loaded.trace, NULL, "CPU_TIME", "main").exclusive, ==, 4);
  g_assert_cmpfloat (tl_test_get_cost (loaded.trace, NULL, "CPU_TIME", "main/work").exclusive, ==,
                     80);
  g_assert_cmpfloat (tl_test_get_cost (loaded.trace, &half, "CPU_TIME", "main").inclusive, ==, 40);
}

static void
test_bad_nesting (void)
{
  TlTestTau tau = tl_test_tau_begin (0, 0, FALSE, FALSE);
  g_auto (Loaded) loaded;

  tl_test_tau_put (&tau, 1, TAU_WAIT, -1);
  tl_test_tau_put (&tau, 10, TAU_MAIN, 1);
  tl_test_tau_put (&tau, 20, TAU_WORK, 1);
  tl_test_tau_put (&tau, 25, TAU_WORK, 7);
  tl_test_tau_put (&tau, 26, 777, 1);
  tl_test_tau_put (&tau, G_MAXUINT64 / 2, TAU_WORK, 1);
  tl_test_tau_put (&tau, 30, TAU_MAIN, -1);
  tl_test_tau_span (&tau, 28, 35, TAU_WAIT);
  loaded = load (end_and_write (&tau, 40, "garbage\n"));

  g_assert_true (tl_trace_is_complete (loaded.trace));
  tl_test_assert_span (loaded.summary, "main", 1, 20 * US, 10 * US);
  tl_test_assert_span (loaded.summary, "work", 1, 10 * US, 10 * US);
  tl_test_assert_span (loaded.summary, "MPI_Wait()", 1, 5 * US, 5 * US);
  g_assert_cmpuint (
      tl_test_count_warnings (loaded.trace, "An exit has no entry, and was skipped (at byte 24)"),
      ==, 1);
  g_assert_cmpuint (tl_test_count_warnings (loaded.trace, ""), ==, 7);
}

static void
test_killed (void)
{
  TlTestTau tau = tl_test_tau_begin (0, 0, FALSE, FALSE);
  g_auto (Loaded) loaded;

  tl_test_tau_put (&tau, 10, TAU_MAIN, 1);
  tl_test_tau_put (&tau, 50, TAU_EVENT, 0);
  tl_test_put (tau.bytes, 0, 5, FALSE);
  loaded = load (tl_test_tau_write (&tau, ""));

  g_assert_false (tl_trace_is_complete (loaded.trace));
  tl_test_assert_span (loaded.summary, "main", 1, 40 * US, 40 * US);
  g_assert_cmpuint (loaded.summary->counters->len, ==, 0);
  g_assert_cmpuint (tl_test_count_warnings (loaded.trace, "ends inside a record (at byte 72)"), ==,
                    1);
}

/* Interleaved threads whose times step back from one to the next, as tau_merge can leave them. */
static void
test_merged (void)
{
  TlTestTau tau = tl_test_tau_begin (0, 0, FALSE, FALSE);
  g_auto (Loaded) loaded;

  for (gint64 parameter = 1; parameter >= -1; parameter -= 2)
    for (tau.thread = 0; tau.thread < 3; tau.thread++)
      tl_test_tau_put (&tau, (guint64) (100 - 10 * tau.thread - parameter), TAU_WORK, parameter);

  for (tau.thread = 2; tau.thread > 0; tau.thread--)
    tl_test_tau_put (&tau, 200, TAU_CLOSE, 0);
  loaded = load (end_and_write (&tau, 200, ""));

  g_assert_cmpuint (tl_test_count_warnings (loaded.trace, ""), ==, 0);
  g_assert_cmpuint (loaded.summary->n_locations, ==, 3);
  tl_test_assert_span (loaded.summary, "work", 3, 6 * US, 6 * US);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tau-trace/halo", test_halo);
  g_test_add_func ("/tau-trace/names", test_names);
  g_test_add_func ("/tau-trace/flushes", test_flushes);
  g_test_add_func ("/tau-trace/heap-events", test_heap_events);
  g_test_add_func ("/tau-trace/layouts", test_layouts);
  g_test_add_func ("/tau-trace/ids-are-per-node", test_ids_are_per_node);
  g_test_add_func ("/tau-trace/messages", test_messages);
  g_test_add_func ("/tau-trace/metric", test_metric);
  g_test_add_func ("/tau-trace/bad-nesting", test_bad_nesting);
  g_test_add_func ("/tau-trace/killed", test_killed);
  g_test_add_func ("/tau-trace/merged", test_merged);
  return g_test_run ();
}
