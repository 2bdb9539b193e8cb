#include "tl-test-exchange.h"

#define HEAD                                                                                       \
  "CLKPERIOD 1.0E-06\nNCPUS 1 2\nCPUNAMES \"front\" \"back end\"\n"                                \
  "SYMBOL App 1 \"main  \"\nSYMBOL App 2 \"work [{a.c} {3,0}]\"\nSYMBOL MPI 1 \"MPI_Send()\"\n"
#define WORK "work [{a.c} {3,0}]"

static TlTrace *
load (const char *text)
{
  return tl_test_load (tl_test_write_text ("trace.txt", text));
}

static void
test_real_file (void)
{
  const char *text = tl_test_read_text (tl_test_source ("tests/data/ring.pv"));
  const char *const paths[] = { tl_test_source ("tests/data/ring.pv"),
                                tl_test_write_gzip ("ring.vpt.gz", text, strlen (text)) };

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (TlTrace) trace = tl_test_load (paths[i]);
      g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

      g_assert_cmpstr (tl_trace_get_format_id (trace), ==, "vtf3");
      g_assert_true (tl_trace_is_complete (trace));
      g_assert_cmpuint (summary->n_locations, ==, 4);
      g_assert_cmpfloat (summary->n_spans, ==, 164);
      g_assert_cmpuint (summary->n_messages, ==, 32);
    }
}

/* A number is not unique across activities, and a return may name the wrong state. */
static void
test_calls (void)
{
  g_autoptr (TlTrace) trace =
      load (HEAD "0 EXCHANGE ON CPUID 3 DOWNTO IDLE -99 CLUSTER 1\n"
                 "10 EXCHANGE ON CPUID 3 DOWNTO App 1 CLUSTER 1\n"
                 "  20   EXCHANGE  ON CPUID 3 DOWNTO \"MPI\" 1 CLUSTER 1\r\n"
                 "21 EXCHANGE ON CPUID 3 DOWNTO TAUEVENT 7 CLUSTER 1\n"
                 "2.5e1 EXCHANGE ON CPUID 3 UPTO TAUEVENT 7 CLUSTER 1\n"
                 "30 EXCHANGE ON CPUID 3 DOWNTO Other 9 CLUSTER 1\n"
                 "32 EXCHANGE ON CPUID 3 UPTO App 1 CLUSTER 1\n"
                 "50 EXCHANGE ON CPUID 3 UPTO IDLE -99 CLUSTER 1\n");
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);
  gsize n_lanes;
  g_autofree char *track = tl_trace_dup_track_path (
      trace, tl_trace_get_series (trace, TL_SERIES_LANE, TL_NONE, &n_lanes)->track);

  g_assert_cmpstr (track, ==, "back end/CPU 3");
  g_assert_cmpuint (summary->n_locations, ==, 3);
  tl_test_assert_span (summary, "main", 1, 40000, 33000);
  tl_test_assert_span (summary, "MPI_Send()", 1, 5000, 5000);
  tl_test_assert_span (summary, "Other 9", 1, 2000, 2000);
  g_assert_cmpuint (tl_test_count_warnings (trace, "user event"), ==, 1);
  g_assert_true (tl_trace_is_complete (trace));
}

static void
test_changes_of_state (void)
{
  g_autoptr (TlTrace) trace = load (HEAD "0 EXCH 1 1 1 App 1\n"
                                         "10 EXCHANGE ON CPUID 1 TO App 2 CLUSTER 1\n"
                                         "30 EXCH 1 1 1 App 1\n"
                                         "40 EXCH 1 1 1 App 2\n"
                                         "45 EXCH 1 1 1 IDLE -99\n");
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  tl_test_assert_span (summary, "main", 1, 45000, 20000);
  tl_test_assert_span (summary, WORK, 2, 25000, 25000);
  g_assert_cmpuint (tl_test_count_warnings (trace, ""), ==, 0);
}

static void
test_messages_and_counters (void)
{
  g_autoptr (TlTrace) trace = load (HEAD "C TRACELOOM COUNTER 1 \"heap size\"\n"
                                         "1 SENDMSG 7 FROM 1 TO 2 LEN 100\n"
                                         "2 SENDMSG 42 7 FROM 1 TO 2 LEN 20\n"
                                         "C TRACELOOM VALUE 2 1 1 -1.5\n"
                                         "3 RECVMSG 42 7 BY 2 FROM 1 LEN 999\n"
                                         "C TRACELOOM VALUE 4 3 1 8\n");
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  g_assert_cmpuint (summary->n_messages, ==, 1);
  g_assert_cmpfloat (summary->message_bytes, ==, 20);
  tl_test_assert_counter (summary, "heap size", 2, -1.5, 8);
}

static void
test_faults (void)
{
  g_autoptr (TlTrace) trace =
      load (HEAD "DEFACT 1 x\n5 SAMP 1 2\n"
                 "6 EXCH 4 1 1 App 1\n1e300 EXCH 1 1 1 App 1\n"
                 "7 EXCH 1 1 1 App 1\n9 EXCH 1 1 1 App 2\n12 EXCH 1 1 1 App");
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  g_assert_cmpuint (tl_test_count_warnings (trace, "unknown kind"), ==, 2);
  g_assert_cmpuint (tl_test_count_warnings (trace, "wrong time, CPU"), ==, 2);
  g_assert_cmpuint (tl_test_count_warnings (trace, "last line is cut off"), ==, 1);
  g_assert_false (tl_trace_is_complete (trace));
  tl_test_assert_span (summary, "main", 1, 2000, 2000);

  tl_test_assert_refused (tl_test_write_text ("many.pv", "CLKPERIOD 1\nNCPUS 4000000000\n"),
                          TL_ERROR_LIMIT, "limit of");
  tl_test_assert_refused (tl_test_write ("binary.vpt", "\1\0\0\0\2", 5), TL_ERROR_UNSUPPORTED,
                          "binary VTF3");
}

static void
test_names_that_change (void)
{
  g_autofree char *start = g_strnfill (250, 'x');
  g_autofree char *text = g_strdup_printf (
      "[{\"ph\":\"X\",\"name\":\"%s1\",\"ts\":0,\"dur\":1},{\"ph\":\"X\",\"name\":\"%s2\",\"ts\":1,"
      "\"dur\":1},"
      "{\"ph\":\"M\",\"name\":\"process_name\",\"args\":{\"name\":\"two\\nlines\"}},"
      "{\"ph\":\"C\",\"name\":\"a\\\"\",\"ts\":0,\"args\":{\"\":1}},"
      "{\"ph\":\"C\",\"name\":\"a'\",\"ts\":0,\"args\":{\"\":2}}]",
      start, start);
  g_autoptr (TlTrace) trace = load (text);
  g_autoptr (GArray) losses = tl_test_export (trace, NULL, TL_EXPORT_VTF3, tl_test_path ("out"));
  g_autoptr (TlTrace) back = tl_test_load (tl_test_path ("out"));
  g_autoptr (TlSummary) summary = tl_test_summarize (back, NULL);

  /* The long name, the process, and the counter with the quotation mark or both counters. */
  g_assert_cmpuint (tl_test_count_losses (losses, "Names changed"), >=, 3);
  g_assert_cmpuint (summary->counters->len, ==, 2);
  g_assert_cmpint (strncmp (g_array_index (summary->spans, TlSpanSummary, 0).function->name,
                            g_array_index (summary->spans, TlSpanSummary, 1).function->name, 200),
                   !=, 0);
  g_assert_cmpuint (tl_test_count_warnings (back, ""), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/vtf3/real-file", test_real_file);
  g_test_add_func ("/vtf3/calls", test_calls);
  g_test_add_func ("/vtf3/changes-of-state", test_changes_of_state);
  g_test_add_func ("/vtf3/messages-and-counters", test_messages_and_counters);
  g_test_add_func ("/vtf3/faults", test_faults);
  g_test_add_func ("/vtf3/names-that-change", test_names_that_change);

  return g_test_run ();
}
