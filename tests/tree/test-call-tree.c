/* Both directions of the tree against sums over a plain list of spans. */

#include "tl-test-random.h"

enum
{
  TIME,
  CALLS
};

typedef struct
{
  TlCost time;
  double calls;
} Expected;

static double
clip (const TlTestSpan *span, const TlFilter *filter)
{
  return (double) MAX (0,
                       MIN (span->end_ns, filter->end_ns) - MAX (span->begin_ns, filter->begin_ns));
}

static gboolean
counts (const TlTestSpan *span, const TlFilter *filter)
{
  return clip (span, filter) > 0
         || (span->begin_ns >= filter->begin_ns && span->begin_ns < filter->end_ns);
}

/* Whether the first `length` letters of a path are a node's: all of them, or bottom-up their end.
 */
static gboolean
matches (const char *path, gsize length, const char *chain, TlTreeDirection direction)
{
  gsize n = strlen (chain);

  return (direction == TL_TOP_DOWN ? length == n : length >= n)
         && strncmp (path + length - n, chain, n) == 0;
}

static Expected
sum_naively (const GArray *spans,
             const TlFilter *filter,
             const char *chain,
             TlTreeDirection direction)
{
  Expected sum = { 0 };

  for (guint i = 0; i < spans->len; i++)
    {
      const TlTestSpan *span = &g_array_index (spans, TlTestSpan, i);
      gboolean is_outermost = TRUE;

      if (!tl_filter_accepts_track (filter, span->track))
        continue;
      if (matches (span->path, span->depth, chain, direction))
        sum.time.exclusive -= clip (span, filter);
      if (!matches (span->path, span->depth + 1, chain, direction))
        continue;

      for (gsize length = 1; length <= span->depth; length++)
        is_outermost &= !matches (span->path, length, chain, direction);

      sum.time.exclusive += clip (span, filter);
      sum.time.inclusive += is_outermost ? clip (span, filter) : 0;
      sum.calls += counts (span, filter);
    }

  return sum;
}

static TlTreeRows *
make_rows (TlTrace *trace,
           const TlFilter *filter,
           const TlTreeOrder *order,
           const TlOpenings *openings)
{
  g_autoptr (TlCallPaths) paths = tl_call_paths_new (trace, NULL);
  g_autoptr (TlTotals) totals = tl_totals_new (paths, filter, NULL, NULL);

  return tl_tree_rows_new (totals, order, openings, NULL, NULL);
}

/* The node's functions, callers first. */
static char *
dup_chain (TlTrace *trace, const TlCallTree *tree, guint32 node)
{
  GString *chain = g_string_new (NULL);

  for (; node != TL_ROOT; node = tl_call_tree_get_node (tree, node)->parent)
    g_string_insert (
        chain, tl_call_tree_get_order (tree)->direction == TL_TOP_DOWN ? 0 : -1,
        tl_trace_get_function (trace, tl_call_tree_get_node (tree, node)->function)->name);

  return g_string_free (chain, FALSE);
}

static void
check_tree (TlTrace *trace, const GArray *spans, const TlFilter *filter, TlTreeDirection direction)
{
  g_autoptr (TlOpenings) openings = tl_openings_new (4, FALSE);
  g_autoptr (TlTreeRows) rows =
      make_rows (trace, filter, &(TlTreeOrder){ direction, TIME, FALSE, FALSE }, openings);
  const TlCallTree *tree = tl_tree_rows_get_tree (rows);
  double top_sum = 0;

  for (guint row = 0; row < tl_tree_rows_get_length (rows); row++)
    {
      guint32 id = tl_tree_rows_get_node (rows, row);
      g_autofree char *chain = dup_chain (trace, tree, id);
      Expected expected = sum_naively (spans, filter, chain, direction);
      TlCost time = tl_call_tree_get_cost (tree, id, TIME);

      g_assert_cmpfloat (time.inclusive, ==, expected.time.inclusive);
      g_assert_cmpfloat (time.exclusive, ==, expected.time.exclusive);
      g_assert_cmpfloat (tl_call_tree_get_cost (tree, id, CALLS).exclusive, ==, expected.calls);

      if (id > 1
          && tl_call_tree_get_node (tree, id - 1)->parent
                 == tl_call_tree_get_node (tree, id)->parent)
        g_assert_cmpfloat (tl_call_tree_get_cost (tree, id - 1, TIME).inclusive, >=,
                           time.inclusive);
      if (chain[1] == '\0')
        top_sum += direction == TL_TOP_DOWN ? time.inclusive : time.exclusive;
    }

  for (guint i = 0; i < spans->len; i++)
    if (g_array_index (spans, TlTestSpan, i).depth == 0
        && tl_filter_accepts_track (filter, g_array_index (spans, TlTestSpan, i).track))
      top_sum -= clip (&g_array_index (spans, TlTestSpan, i), filter);
  g_assert_cmpfloat (top_sum, ==, 0);
}

static void
test_random (void)
{
  for (guint32 seed = 0; seed < 12; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (TlTestSpan));
      g_autoptr (TlTrace) trace = tl_test_random_spans (seed, 2, seed < 2 ? 24000 : 600, spans);
      g_auto (TlFilter) filter = seed == 0 ? TL_FILTER_ALL : tl_test_random_range (random, trace);

      if (seed % 3 == 2)
        tl_filter_toggle_track (&filter, trace, 1);
      check_tree (trace, spans, &filter, TL_TOP_DOWN);
      check_tree (trace, spans, &filter, TL_BOTTOM_UP);
    }
}

static void
test_summary_of_range (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (TlTestSpan));
  g_autoptr (TlTrace) trace = tl_test_random_spans (5, 3, 20000, spans);

  for (guint round = 0; round < 20; round++)
    {
      TlFilter filter = tl_test_random_range (random, trace);
      g_autoptr (TlSummary) summary = NULL;
      Expected expected;

      /* Ranges that start and end on the very edges of spans. */
      if (round % 2 == 0)
        {
          filter.begin_ns = g_array_index (spans, TlTestSpan, round + 7).begin_ns;
          filter.end_ns = g_array_index (spans, TlTestSpan, round * 400 + 9).end_ns;
        }

      summary = tl_test_summarize (trace, &filter);
      expected = sum_naively (spans, &filter, "b", TL_BOTTOM_UP);
      tl_test_assert_span (summary, "b", expected.calls, expected.time.inclusive,
                           expected.time.exclusive);
    }
}

static guint64
get_key (const TlTreeRows *rows, guint row)
{
  return tl_call_tree_get_node (tl_tree_rows_get_tree (rows), tl_tree_rows_get_node (rows, row))
      ->key;
}

/* Opening and closing rows in place gives the rows that a fresh tree with the same choices has. */
static void
test_openings (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  g_autoptr (TlTrace) trace = tl_test_random_spans (7, 1, 3000, NULL);

  for (TlTreeDirection direction = TL_TOP_DOWN; direction <= TL_BOTTOM_UP; direction++)
    {
      TlTreeOrder order = { direction, TL_NONE, FALSE, TRUE };
      g_autoptr (TlOpenings) openings = tl_openings_new (0, TRUE);
      g_autoptr (TlTreeRows) rows = make_rows (trace, &TL_FILTER_ALL, &order, openings);

      for (guint step = 0; step < 60; step++)
        {
          guint row = (guint) g_rand_int_range (random, 0, (gint32) tl_tree_rows_get_length (rows));
          gboolean was_open = tl_tree_rows_is_open (rows, row);
          g_autoptr (TlTreeRows) fresh = NULL;

          tl_openings_set (openings, get_key (rows, row), was_open ? TL_OPEN_NO : TL_OPEN_YES);
          if (was_open)
            g_assert_cmpuint (tl_tree_rows_close (rows, row), >, 0);
          else if (tl_tree_rows_open (rows, row, openings) > 0)
            g_assert_cmpuint (tl_tree_rows_find_parent (rows, row + 1), ==, row);

          fresh = make_rows (trace, &TL_FILTER_ALL, &order, openings);
          g_assert_cmpuint (tl_tree_rows_get_length (fresh), ==, tl_tree_rows_get_length (rows));
          g_assert_cmpuint (tl_tree_rows_find_key (fresh, get_key (rows, row)), ==, row);
        }
    }
}

static void
test_deep (void)
{
  g_autoptr (TlTrace) trace = tl_test_load (tl_test_source ("tests/data/deep-recursion.ctf"));

  for (TlTreeDirection direction = TL_TOP_DOWN; direction <= TL_BOTTOM_UP; direction++)
    {
      TlTreeOrder order = { direction, 0, FALSE, FALSE };
      g_autoptr (TlOpenings) openings = tl_openings_new (0, TRUE);
      g_autoptr (TlTreeRows) closed = make_rows (trace, &TL_FILTER_ALL, &order, openings);
      g_autoptr (TlTreeRows) open = NULL;

      g_assert_cmpuint (tl_tree_rows_get_length (closed), <, 100);
      tl_openings_set (openings,
                       tl_call_tree_get_node (tl_tree_rows_get_tree (closed), TL_ROOT)->key,
                       TL_OPEN_ALL);
      open = make_rows (trace, &TL_FILTER_ALL, &order, openings);

      /* Bottom-up, every level costs as much as the depth. */
      g_assert_cmpint (tl_tree_rows_were_limited (open), ==, direction == TL_BOTTOM_UP);
      g_assert_cmpuint (tl_tree_rows_get_length (open), >, direction == TL_TOP_DOWN ? 72000 : 100);
    }
}

static void
test_cancelled (void)
{
  g_autoptr (TlTrace) trace = tl_test_random_spans (1, 1, 100, NULL);
  g_autoptr (TlCallPaths) paths = tl_call_paths_new (trace, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (tl_totals_new (paths, &TL_FILTER_ALL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/call-tree/random", test_random);
  g_test_add_func ("/call-tree/summary-of-range", test_summary_of_range);
  g_test_add_func ("/call-tree/openings", test_openings);
  g_test_add_func ("/call-tree/deep", test_deep);
  g_test_add_func ("/call-tree/cancelled", test_cancelled);
  return g_test_run ();
}
