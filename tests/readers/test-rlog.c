#include "tl-alignment.h"
#include "tl-test.h"
#include "tl-waiting.h"

#define RING "data/samples/ring.rlog"

/* Times are in seconds. */
typedef struct
{
  GByteArray *bytes;
  guint rank;
  gboolean big_endian;
} Log;

enum
{
  WORK = 1,
  SEND,
  RECEIVE,
  POST,
  INTERNAL
};

static void
put (Log *log, const guint32 *words, guint n_words)
{
  for (guint i = 0; i < n_words; i++)
    tl_test_put (log->bytes, words[i], 4, log->big_endian);
}

static void
put_time (Log *log, double time)
{
  guint64 bits;

  memcpy (&bits, &time, sizeof bits);
  tl_test_put (log->bytes, bits, 8, log->big_endian);
}

static Log
begin (guint rank, gboolean big_endian)
{
  static const char *const names[] = { "RLOG_DISK", "work",      "MPI_Send",
                                       "MPI_Recv",  "MPI_Irecv", "poll" };
  Log log = { g_byte_array_new (), rank, big_endian };

  for (guint id = 0; id < G_N_ELEMENTS (names); id++)
    {
      char texts[64] = "  0 196 129";

      g_strlcpy (texts + 24, names[id], 40);
      put (&log, (guint32[]){ 5, 80, id, 0 }, 4);
      g_byte_array_append (log.bytes, (guint8 *) texts, sizeof texts);
    }

  return log;
}

static void
span (Log *log, guint state, guint level, double start, double end)
{
  put (log, (guint32[]){ 2, 40, log->rank, state, 0, level }, 6);
  put_time (log, start);
  put_time (log, end);
}

/* A call with its half arrow. */
static void
message (Log *log, guint state, guint peer, double start, double end)
{
  span (log, state, 0, start, end);
  put (log, (guint32[]){ 4, 40, state == SEND, log->rank, peer, 1, 64, 0 }, 8);
  put_time (log, state == SEND ? start : end);
}

static const char *
finish (Log *log, gboolean is_killed)
{
  g_autoptr (GByteArray) bytes = log->bytes;
  g_autofree char *name = g_strdup_printf ("log%u.irlog", log->rank);

  put (log, (guint32[]){ 1, 8 }, 2);
  return tl_test_write (name, bytes->data, bytes->len - (is_killed ? 20 : 0));
}

static guint64
count_backward (TlTrace *trace)
{
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  return summary->n_backward;
}

/* The values are those of MPICH's own reader. */
static void
test_ring (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source (RING));
  g_autoptr (TlTrace) aligned = tl_align_clocks (trace, NULL, NULL);
  TlTrace *both[] = { trace, aligned };

  g_assert_cmpuint (count_backward (trace), ==, 32);
  g_assert_cmpuint (count_backward (aligned), ==, 0);
  for (guint i = 0; i < G_N_ELEMENTS (both); i++)
    {
      g_autoptr (TlSummary) summary = tl_test_summarize (both[i], NULL);

      g_assert_cmpfloat (summary->n_spans, ==, 220);
      g_assert_cmpuint (summary->n_messages, ==, 96);
      g_assert_cmpfloat (summary->message_bytes, ==, 21600);
      g_assert_cmpfloat_with_epsilon (
          tl_test_get_cost (both[i], NULL, "time", "MPI_Recv").inclusive, 390998364, 100);
    }
}

/* Every receive is an MPI_Irecv, and some take no time and share it with the next send. */
static void
test_posted (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source ("tests/data/halo.rlog"));
  const TlColumn *messages = tl_trace_get_messages (trace);

  g_assert_cmpuint (messages->n_rows, ==, 120);
  g_assert_cmpuint (count_backward (trace), ==, 61);
  for (guint64 row = 0; row < messages->n_rows; row++)
    g_assert_cmpint (tl_column_get (messages, row, TL_MESSAGE_FLAGS), ==, TL_MESSAGE_POSTED);
}

static TlTrace *
load_exchange (guint reply, double reply_time)
{
  Log first = begin (3, FALSE), second = begin (4, TRUE);

  message (&first, SEND, 4, 5, 6);
  message (&first, reply, 4, reply_time - 1, reply_time);
  message (&second, RECEIVE, 3, 1, 2);
  message (&second, SEND, 3, 8, 9);
  finish (&first, FALSE);
  return tl_test_load (finish (&second, FALSE));
}

static void
test_offsets (void)
{
  g_autoptr (TlTrace) fitting = load_exchange (RECEIVE, 20);
  g_autoptr (TlTrace) drifting = load_exchange (RECEIVE, 10);
  g_autoptr (TlTrace) posted = load_exchange (POST, 10);
  g_autoptr (TlTrace) aligned = tl_align_clocks (fitting, NULL, NULL);
  g_autoptr (TlTrace) posted_aligned = tl_align_clocks (posted, NULL, NULL);
  g_autofree char *text = tl_describe_alignment (aligned);
  g_autoptr (GError) error = NULL;

  g_assert_cmpstr (text, ==, "Clocks were moved by up to 3.00 s");
  g_assert_cmpuint (count_backward (aligned), ==, 0);
  g_assert_cmpuint (count_backward (posted_aligned), ==, 1);
  g_assert_null (tl_align_clocks (drifting, NULL, &error));
  g_assert_error (error, TL_ERROR, TL_ERROR_UNSUPPORTED);
}

/* Children come first, and the levels are wrong. */
static void
test_nesting (void)
{
  for (guint variant = 0; variant < 4; variant++)
    {
      gboolean is_killed = variant / 2;
      Log log = begin (0, variant % 2);
      g_autoptr (TlTrace) trace = NULL;
      g_autofree TlWaiting *waiting = NULL;

      span (&log, INTERNAL, 0, 3, 4);
      span (&log, RECEIVE, 7, 2, 6);
      span (&log, WORK, 7, 1, 9);
      trace = tl_test_load (finish (&log, is_killed));
      waiting = tl_waiting_new (trace, &TL_FILTER_ALL, NULL);

      g_assert_cmpint (tl_trace_is_complete (trace), ==, !is_killed);
      g_assert_cmpfloat (
          tl_test_get_cost (trace, NULL, "time", is_killed ? "MPI_Recv/poll" : "work/MPI_Recv/poll")
              .inclusive,
          ==, 1e9);
      g_assert_cmpfloat (waiting->longest_ns, ==, 4e9);
    }
}

/* Nesting depends on neither the order of records nor their levels. */
static void
test_disorder (void)
{
  static const guint levels[][2] = { { 0, 1 }, { 5, 5 }, { 64, 0 }, { G_MAXUINT32, 1000 } };
  const guint n_calls = 101;

  for (guint variant = 0; variant < 2 * G_N_ELEMENTS (levels); variant++)
    {
      Log log = begin (0, FALSE);
      g_autoptr (TlTrace) trace = NULL;

      for (guint i = 0; i < n_calls; i++)
        {
          double start = 4.0 * (variant % 2 == 0 ? i : i * 37 % n_calls);

          span (&log, INTERNAL, levels[variant / 2][1], start, start + 1);
          span (&log, WORK, levels[variant / 2][0], start, start + 3);
        }

      trace = tl_test_load (finish (&log, FALSE));
      g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "time", "work").inclusive, ==,
                         n_calls * 3e9);
      g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "time", "work/poll").inclusive, ==,
                         n_calls * 1e9);
    }
}

/* To the nearest nanosecond, and a half away from zero. 2^-10 s is 976562.5 ns. */
static void
test_rounding (void)
{
  Log log = begin (0, FALSE);
  g_autoptr (TlTrace) trace = NULL;

  span (&log, WORK, 0, -0x1p-10, 0x1p-10);
  span (&log, SEND, 0, 1.0000000004, 1.0000000106);
  trace = tl_test_load (finish (&log, FALSE));
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "time", "work").inclusive, ==, 2 * 976563);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "time", "MPI_Send").inclusive, ==, 11);
}

static void
check_order (const char *line, gpointer last_end)
{
  const char *end = strstr (line, " end=");
  double time = end != NULL ? g_ascii_strtod (end + strlen (" end="), NULL) : 0;

  g_assert_cmpint (end == NULL, ==, g_str_has_prefix (line, "category"));
  g_assert_cmpfloat (time, >=, *(double *) last_end);
  *(double *) last_end = time;
}

static void
test_dump (void)
{
  g_autoptr (TlFound) found =
      tl_locate ((const char *const[]){ tl_test_source (RING), NULL }, NULL);
  double last_end = 0;
  g_autoptr (TlTrace) trace =
      tl_trace_dump (found->inputs->pdata[0], check_order, &last_end, NULL, NULL);

  g_assert_nonnull (trace);
  g_assert_cmpfloat (last_end, >, 0);
}

static void
test_empty (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (tl_test_try_load (tl_test_write_text ("log0.irlog", ""), &error));
  g_assert_nonnull (strstr (error->message, "MPI_Finalize"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/rlog/ring", test_ring);
  g_test_add_func ("/rlog/posted", test_posted);
  g_test_add_func ("/rlog/offsets", test_offsets);
  g_test_add_func ("/rlog/nesting", test_nesting);
  g_test_add_func ("/rlog/disorder", test_disorder);
  g_test_add_func ("/rlog/rounding", test_rounding);
  g_test_add_func ("/rlog/dump", test_dump);
  g_test_add_func ("/rlog/empty", test_empty);

  return g_test_run ();
}
