/* The values for real traces are those of memtrace's own reader. */

#include "tl-test-memtrace.h"

#define K TL_TEST_BYTES_PER_SAMPLE
#define START_US ((guint64) 50000000 << 25)

static void
assert_blocks (TlTrace *trace,
               guint64 count,
               guint64 freed,
               guint64 promoted,
               double bytes,
               double peak_bytes)
{
  g_autoptr (TlSummary) summary = tl_test_summarize (trace, NULL);

  g_assert_cmpuint (summary->n_blocks, ==, count);
  g_assert_cmpuint (summary->n_freed, ==, freed);
  g_assert_cmpuint (summary->n_promoted, ==, promoted);
  g_assert_cmpfloat_with_epsilon (summary->allocated_bytes, bytes, 0.5);
  g_assert_cmpfloat_with_epsilon (summary->peak_bytes, peak_bytes, 0.5);
}

static double
get_allocated (TlTrace *trace, const char *path)
{
  return tl_test_get_cost (trace, NULL, "allocated bytes", path).exclusive;
}

static gint64
get_duration_us (TlTrace *trace)
{
  return (tl_trace_get_end_ns (trace) - tl_trace_get_begin_ns (trace)) / 1000;
}

/* Code 1 is Main, and one block of one sample has been allocated there. */
static TlTestMemtrace
begin_with_block (guint version)
{
  TlTestMemtrace file = tl_test_memtrace_begin (version, FALSE, START_US);

  tl_test_memtrace_location (&file, 1, "Main");
  tl_test_memtrace_allocate (&file, START_US + 10, 2, 1, 0, TL_CODES (1));
  tl_test_memtrace_flush (&file);
  return file;
}

static void
test_real (void)
{
  g_autoptr (TlTrace) tiny = tl_test_load (tl_test_source ("tests/data/tiny.ctf"));
  g_autoptr (TlTrace) leak = tl_test_load (tl_test_source ("data/samples/leak.ctf"));
  g_autoptr (TlTrace) deep = tl_test_load (tl_test_source ("tests/data/deep-recursion.ctf"));

  assert_blocks (tiny, 4, 3, 1, 2480, 2480);
  g_assert_cmpfloat (get_allocated (tiny, "Tiny/Tiny.small/Tiny.pair"), ==, 72);
  g_assert_cmpfloat (tl_test_get_cost (tiny, NULL, "live bytes at end", "").inclusive, ==, 24);
  g_assert_cmpstr (tl_test_get_property (tiny, "Executable"), ==, "/mnt/tiny");

  assert_blocks (leak, 15084, 14567, 1166, 1212880000, 59280000);
  g_assert_cmpfloat (get_allocated (leak, "Leak/Leak.handle/Leak.record_audit"), ==, 12400000);
  g_assert_cmpuint (tl_test_count_warnings (leak, ""), ==, 0);

  assert_blocks (deep, 1590, 1435, 1148, 13128000, 2136000);
  g_assert_cmpuint (tl_trace_get_max_depth (deep), >=, 72000);
  g_assert_cmpuint (tl_test_count_warnings (deep, "too long for memtrace"), ==, 4);
}

static void
test_damaged_locations (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source ("tests/data/damaged-locations.ctf"));

  assert_blocks (trace, 2519, 2345, 299, 201680000, 20960000);
  g_assert_cmpuint (tl_test_count_warnings (trace, "table of source locations is damaged"), ==, 1);
}

static void
test_dialects (void)
{
  for (guint dialect = 0; dialect < 6; dialect++)
    {
      TlTestMemtrace file = tl_test_memtrace_begin (1 + dialect / 2, dialect % 2 != 0, START_US);
      g_autoptr (TlTrace) trace = NULL;

      tl_test_memtrace_location (&file, 1, "Main");
      tl_test_memtrace_location (&file, 2, "Host Inlined");
      tl_test_memtrace_location (&file, 3, "");
      tl_test_memtrace_allocate (&file, START_US + 1, 5000000000, 70000, 0, TL_CODES (1, 2, 3));
      tl_test_memtrace_allocate (&file, START_US + 2, 300, 300, 1, TL_CODES (3));
      tl_test_memtrace_allocate (&file, START_US + 3, 1, 1, 0, TL_CODES (3));
      tl_test_memtrace_promote (&file, START_US + 4, 1);
      tl_test_memtrace_collect (&file, START_US + 5, 0);
      trace = tl_test_load (tl_test_memtrace_write (&file, "trace.ctf"));

      assert_blocks (trace, 3, 1, 1, 70301.0 * K, 70301.0 * K);
      g_assert_cmpint (tl_trace_get_heap (trace)->max_size_bytes, ==, 40000000000);
      g_assert_cmpfloat (get_allocated (trace, "Main/Host/Inlined"), ==, 70000.0 * K);
      g_assert_cmpfloat (get_allocated (trace, "Main"), ==, 300 * K);
      g_assert_cmpfloat (get_allocated (trace, "(no call path)"), ==, K);
      g_assert_cmpstr (tl_test_get_property (trace, "Context"), ==,
                       dialect >= 2 ? "a context" : NULL);
    }
}

/* In one microsecond a block dies and then another is born: they were never live together. */
static void
test_peak_follows_file_order (void)
{
  TlTestMemtrace file = begin_with_block (2);
  g_autoptr (TlTrace) trace = NULL;

  tl_test_memtrace_collect (&file, START_US + 20, 0);
  tl_test_memtrace_allocate (&file, START_US + 20, 2, 2, 1, TL_CODES (1));
  trace = tl_test_load (tl_test_memtrace_write (&file, "trace.ctf"));

  assert_blocks (trace, 2, 1, 0, 3 * K, 2 * K);
  g_assert_cmpfloat (tl_test_get_cost (trace, NULL, "live bytes at peak", "Main").exclusive, ==, 0);
}

/* Domain 1 collects a block that comes later in the file, and the peak is by time. */
static void
test_domains (void)
{
  TlTestMemtrace file = begin_with_block (3);
  g_autoptr (TlTrace) trace = NULL;

  file.domain = 1;
  file.first_id = file.next_id = 10000;
  tl_test_memtrace_promote (&file, START_US + 40, 20000);
  tl_test_memtrace_collect (&file, START_US + 50, 20000);
  tl_test_memtrace_allocate (&file, START_US + 60, 2, 3, 0, TL_CODES (1));
  tl_test_memtrace_collect (&file, START_US + 70, 555);
  tl_test_memtrace_flush (&file);

  file.domain = 2;
  file.begin_us = START_US;
  file.first_id = file.next_id = 20000;
  tl_test_memtrace_allocate (&file, START_US + 30, 9, 5, 0, TL_CODES (1));
  trace = tl_test_load (tl_test_memtrace_write (&file, "trace.ctf"));

  assert_blocks (trace, 3, 1, 1, 9 * K, 6 * K);
  g_assert_cmpuint (tl_trace_get_n_tracks (trace), ==, 3);
  g_assert_cmpuint (tl_test_count_warnings (trace, "never allocates"), ==, 1);
}

static void
test_old_blocks (void)
{
  TlTestMemtrace file = begin_with_block (2);
  g_autoptr (TlTrace) trace = NULL;

  for (guint i = 1; i < 30000; i++)
    tl_test_memtrace_allocate (&file, START_US + 20, 2, 1, 0, TL_CODES (1));
  for (guint id = 0; id < 30000; id += 3)
    {
      tl_test_memtrace_promote (&file, START_US + 30, id);
      tl_test_memtrace_collect (&file, START_US + 30, id);
    }
  trace = tl_test_load (tl_test_memtrace_write (&file, "trace.ctf"));

  assert_blocks (trace, 30000, 10000, 10000, 30000.0 * K, 30000.0 * K);
}

static void
test_clock (void)
{
  TlTestMemtrace wraps = tl_test_memtrace_begin (2, FALSE, START_US - 100),
                 steps_back = begin_with_block (2);
  g_autoptr (TlTrace) wrapped = NULL;
  g_autoptr (TlTrace) stepped = NULL;

  tl_test_memtrace_location (&wraps, 1, "Main");
  tl_test_memtrace_allocate (&wraps, START_US + 29000000, 2, 1, 0, TL_CODES (1));
  wrapped = tl_test_load (tl_test_memtrace_write (&wraps, "wraps.ctf"));
  g_assert_cmpint (get_duration_us (wrapped), ==, 29000100);

  tl_test_memtrace_allocate (&steps_back, START_US + 500, 2, 1, 0, TL_CODES (1));
  tl_test_memtrace_collect (&steps_back, START_US - 2000000, 0);
  stepped = tl_test_load (tl_test_memtrace_write (&steps_back, "steps.ctf"));
  g_assert_cmpint (get_duration_us (stepped), ==, 500);
  g_assert_cmpuint (tl_test_count_warnings (stepped, "clock went back"), ==, 1);
}

static void
test_fork (void)
{
  TlTestMemtrace file = begin_with_block (2);
  g_autoptr (TlTrace) trace = NULL;

  file.pid++;
  tl_test_memtrace_allocate (&file, START_US + 20, 2, 100, 0, TL_CODES (1));
  tl_test_memtrace_flush (&file);

  file.pid--;
  for (guint repeat = 0; repeat < 2; repeat++)
    {
      file.first_id = file.next_id = 1;
      tl_test_memtrace_allocate (&file, START_US + 30, 2, 2, 0, TL_CODES (1));
      tl_test_memtrace_flush (&file);
    }
  trace = tl_test_load (tl_test_memtrace_write (&file, "trace.ctf"));

  assert_blocks (trace, 2, 0, 0, 3 * K, 3 * K);
  g_assert_false (tl_trace_is_complete (trace));
  g_assert_cmpuint (tl_test_count_warnings (trace, "another process"), ==, 1);
  g_assert_cmpuint (tl_test_count_warnings (trace, "does not follow on"), ==, 1);
}

static void
test_unknown (void)
{
  TlTestMemtrace kind = begin_with_block (2), version = tl_test_memtrace_begin (4, FALSE, START_US);
  g_autoptr (TlTrace) trace = NULL;

  tl_test_memtrace_event (&kind, START_US + 20, 5);
  trace = tl_test_load (tl_test_memtrace_write (&kind, "kind.ctf"));
  assert_blocks (trace, 1, 0, 0, K, K);
  g_assert_false (tl_trace_is_complete (trace));
  g_assert_cmpuint (tl_test_count_warnings (trace, "unknown kind"), ==, 1);

  tl_test_assert_refused (tl_test_memtrace_write (&version, "version.ctf"), TL_ERROR_UNSUPPORTED,
                          "version 4");
}

/* A slot that is its own successor makes 256 entries of three bytes. */
static void
test_stack_bomb (void)
{
  TlTestMemtrace file = begin_with_block (2);
  g_autoptr (TlTrace) trace = NULL;

  tl_test_memtrace_event (&file, START_US + 20, 2);
  tl_test_put (file.events, 0x0101, 4, FALSE);
  tl_test_put (file.events, 6000, 2, FALSE);
  for (guint i = 0; i < 6000; i++)
    tl_test_put (file.events, 0xFF0000 | 1 << 2 | 2, 3, FALSE);
  file.next_id++;
  trace = tl_test_load (tl_test_memtrace_write (&file, "trace.ctf"));

  assert_blocks (trace, 1, 0, 0, K, K);
  g_assert_cmpuint (tl_test_count_warnings (trace, "deeper than the limit"), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/memtrace/real", test_real);
  g_test_add_func ("/memtrace/damaged-locations", test_damaged_locations);
  g_test_add_func ("/memtrace/dialects", test_dialects);
  g_test_add_func ("/memtrace/peak-follows-file-order", test_peak_follows_file_order);
  g_test_add_func ("/memtrace/domains", test_domains);
  g_test_add_func ("/memtrace/old-blocks", test_old_blocks);
  g_test_add_func ("/memtrace/clock", test_clock);
  g_test_add_func ("/memtrace/fork", test_fork);
  g_test_add_func ("/memtrace/unknown", test_unknown);
  g_test_add_func ("/memtrace/stack-bomb", test_stack_bomb);
  return g_test_run ();
}
