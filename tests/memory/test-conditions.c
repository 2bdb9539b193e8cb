/* Each condition on blocks, and random mixtures of them, against a plain list of blocks. */

#include "tl-block-list.h"
#include "tl-test-heap.h"

#include <string.h>

#define N_STEPS 14000 /* for more than one chunk in each table */

/* A block is told by its birth order. */
static void
mark_blocks (const TlBlockBatch *batch, gpointer user_data)
{
  GArray *orders = user_data;

  g_array_append_vals (orders, batch->fields[TL_BLOCK_BIRTH_ORDER], batch->n_blocks);
}

static int
compare_orders (gconstpointer a, gconstpointer b)
{
  return TL_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static GArray *
list_orders (const TlTestHeap *heap, const TlFilter *filter)
{
  GArray *orders = g_array_new (FALSE, FALSE, sizeof (gint64));

  tl_blocks_visit (heap->trace, filter, TL_BLOCK_FIELD (TL_BLOCK_BIRTH_ORDER), mark_blocks, orders,
                   NULL);
  g_array_sort (orders, compare_orders);
  return orders;
}

/* Returns how many pass. */
static guint
assert_same_blocks (const TlTestHeap *heap, const TlTestChoice *choice)
{
  g_autoptr (GArray) all = list_orders (heap, &TL_FILTER_ALL);
  g_autoptr (GArray) found = list_orders (heap, &choice->filter);
  g_autofree char *sentence = tl_filter_describe_blocks (&choice->filter);
  guint n_passing = 0;

  g_assert_cmpuint (all->len, ==, heap->n_blocks);
  for (guint i = 0; i < heap->n_blocks; i++)
    {
      gboolean is_found =
          n_passing < found->len
          && g_array_index (found, gint64, n_passing) == g_array_index (all, gint64, i);

      if (is_found != choice->passes[i])
        g_error ("%s: block %u, with the stack “%s”, should %s", sentence, i, heap->blocks[i].stack,
                 is_found ? "not pass" : "pass");
      n_passing += is_found;
    }

  g_assert_cmpuint (n_passing, ==, found->len);
  return n_passing;
}

static void
test_each (void)
{
  for (guint32 seed = 0; seed < 2; seed++)
    {
      g_auto (TlTestHeap) heap = tl_test_heap_make (seed, N_STEPS);

      for (guint which = 0; which < 2 * tl_test_heap_count_conditions (); which++)
        {
          g_auto (TlTestChoice) choice = tl_test_choice_all (&heap);
          guint n_passing;

          tl_test_choice_add (&choice, &heap, which / 2, which % 2 == 1);
          n_passing = assert_same_blocks (&heap, &choice);
          g_assert_cmpuint (n_passing, >, 0);
          g_assert_cmpuint (n_passing, <, heap.n_blocks);
        }
    }
}

static void
assert_same_totals (const TlTestHeap *heap, const TlTestChoice *choice)
{
  g_autoptr (TlSummary) summary = tl_test_summarize (heap->trace, &choice->filter);
  gint64 weight = 0, n_promoted = 0, n_freed = 0, peak_weight;
  guint peak_step;
  TlPeak peak;

  for (guint i = 0; i < heap->n_blocks; i++)
    if (choice->passes[i])
      {
        weight += heap->blocks[i].weight;
        n_promoted += heap->blocks[i].is_promoted;
        n_freed += heap->blocks[i].death_ns != TL_NO_END;
      }

  peak_weight = tl_test_heap_find_peak (heap, choice->passes, &peak_step);
  g_assert_cmpfloat (summary->allocated_bytes, ==, weight * TL_TEST_HEAP_BYTES_PER_WEIGHT);
  g_assert_cmpint (summary->n_promoted, ==, n_promoted);
  g_assert_cmpint (summary->n_freed, ==, n_freed);
  g_assert_cmpfloat (summary->peak_bytes, ==, peak_weight * TL_TEST_HEAP_BYTES_PER_WEIGHT);
  g_assert_true (tl_blocks_find_peak (heap->trace, &choice->filter, &peak, NULL));
  if (peak_weight > 0)
    g_assert_cmpint (peak.time_ns, ==, heap->step_times_ns[peak_step]);
}

static void
assert_same_ranks (const TlTestHeap *heap, const TlTestChoice *choice, TlSplit split)
{
  g_autoptr (TlGroups) groups = tl_groups_new (heap->trace, split);
  g_autoptr (GArray) ranks =
      tl_groups_rank (groups, &choice->filter, TL_MEASURE_ALLOCATED, 0, 0, NULL);
  guint n_left = 0;

  for (guint i = 0; i < heap->n_blocks; i++)
    n_left += choice->passes[i];

  for (guint r = 0; r < ranks->len; r++)
    {
      const TlRank *rank = &g_array_index (ranks, TlRank, r);
      g_autofree char *label = tl_groups_dup_label (heap->trace, split, rank->group);
      gint64 weight = 0;

      for (guint i = 0; i < heap->n_blocks; i++)
        if (choice->passes[i]
            && g_str_equal (tl_test_choice_get_label (choice, heap, i, split), label))
          {
            weight += heap->blocks[i].weight;
            n_left--;
          }

      g_assert_cmpfloat (rank->value, ==, weight * TL_TEST_HEAP_BYTES_PER_WEIGHT);
      g_assert_true (r == 0 || rank[-1].value >= rank->value);
    }

  g_assert_cmpuint (n_left, ==, 0);
}

static void
assert_same_list (const TlTestHeap *heap, const TlTestChoice *choice, TlBlockOrder order)
{
  g_autoptr (TlBlockList) list =
      tl_block_list_new (heap->trace, &choice->filter, order, NULL, NULL);
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (guint i = 0; i < heap->n_blocks; i++)
    {
      const TlTestHeapBlock *block = &heap->blocks[i];
      const gint64 by[] = { -block->size_bytes, block->birth_ns, -block->birth_ns,
                            -tl_test_heap_get_lifetime (heap, block) };

      if (choice->passes[i])
        g_array_append_val (keys, by[order]);
    }

  g_array_sort (keys, compare_orders);
  g_assert_cmpuint (tl_block_list_get_length (list), ==, keys->len);
  for (guint i = 0; i < keys->len; i++)
    {
      TlBlock block = tl_block_list_get (list, i);
      const gint64 by[] = { -block.size_bytes, block.birth_ns, -block.birth_ns,
                            block.lifetime_ns >= 0
                                ? -block.lifetime_ns
                                : block.birth_ns - tl_trace_get_end_ns (heap->trace) };

      g_assert_cmpint (by[order], ==, g_array_index (keys, gint64, i));
    }
}

static void
test_mixtures (void)
{
  for (guint32 seed = 0; seed < 4; seed++)
    {
      g_auto (TlTestHeap) heap = tl_test_heap_make (seed, N_STEPS);

      for (guint round = 0; round < 32; round++)
        {
          g_auto (TlTestChoice) choice = tl_test_choice_random (&heap);

          assert_same_blocks (&heap, &choice);
          assert_same_totals (&heap, &choice);
          assert_same_ranks (&heap, &choice, round % 4);
          assert_same_list (&heap, &choice, round / 4 % 4);
        }
    }
}

static void
test_sentences (void)
{
  static const char *const cases[][2] = {
    { "live-at-end", "Blocks live at the end" },
    { "not-live-at-end;promoted", "Blocks freed before the end and promoted" },
    { "size=1KiB..;lifetime=..2ms;live-at-peak",
      "Blocks of 1 KiB or more, that live less than 2.00 ms and live at the peak" },
    { "size=64", "Blocks of 64 B" },
    { "size=1kB..", "Blocks of 1000 B or more" },
    { "freed=1s..2s", "Blocks freed between 1.00 s and 2.00 s" },
    { "not-function:%s", "Blocks outside any function with “%s” in its name" },
    { "file=a.ml:1-9", "Blocks inside a file named “a.ml:1-9”" },
    { "space~^M", "Blocks in a space that matches /^M/" },
    { "promoted;promoted", "Blocks promoted" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (GStrv) texts = g_strsplit (cases[i][0], ";", -1);
      g_auto (TlFilter) filter = TL_FILTER_ALL;
      g_autofree char *sentence = NULL;

      for (char **text = texts; *text != NULL; text++)
        {
          g_autoptr (TlCondition) condition = tl_condition_parse (*text, NULL);

          tl_filter_add_condition (&filter, condition);
        }

      sentence = tl_filter_describe_blocks (&filter);
      g_assert_cmpstr (sentence, ==, cases[i][1]);
    }
}

static void
test_mistakes (void)
{
  static const char *const cases[][2] = {
    { "", "no such condition" },
    { "leaked", "there are allocated, live," },
    { "size", "size=FROM..TO" },
    { "size=", "size=FROM..TO" },
    { "size=..", "a start or an end" },
    { "size=-1", "is not a size" },
    { "size=nan", "is not a size" },
    { "size=3 pints", "is not a size" },
    { "size=9..2", "ends before it starts" },
    { "lifetime=5", "is not a time" },
    { "promoted=yes", "takes no value" },
    { "function", "function=NAME" },
    { "function=", "name is missing" },
    { "function=*", "name is missing" },
    { "file=:12", "name is missing" },
    { "function~(", "regular expression" },
    { "function=a => b => c => d => e => f => g => h => i", "at most 8" },
    { "not-hide=a", "no opposite" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (tl_condition_parse (cases[i][0], &error));
      if (strstr (error->message, cases[i][1]) == NULL)
        g_assert_cmpstr (error->message, ==, cases[i][1]);
    }
}

/* What the window does with the sentence: each clause can be taken away alone. */
static void
test_removal (void)
{
  g_auto (TlTestHeap) heap = tl_test_heap_make (0, 500);

  for (guint round = 0; round < 100; round++)
    {
      g_auto (TlTestChoice) choice = tl_test_choice_random (&heap);
      g_autoptr (GPtrArray) clauses = tl_filter_list_conditions (&choice.filter, heap.trace);

      for (guint i = 0; i < clauses->len; i++)
        {
          g_autoptr (GPtrArray) rest = NULL;

          tl_filter_remove_condition (&choice.filter, heap.trace, g_ptr_array_index (clauses, i));
          rest = tl_filter_list_conditions (&choice.filter, heap.trace);
          g_assert_cmpuint (rest->len, ==, clauses->len - i - 1);
        }

      g_assert_false (tl_filter_has_times (&choice.filter)
                      || tl_filter_is_of_blocks (&choice.filter));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/conditions/each", test_each);
  g_test_add_func ("/conditions/mixtures", test_mixtures);
  g_test_add_func ("/conditions/sentences", test_sentences);
  g_test_add_func ("/conditions/mistakes", test_mistakes);
  g_test_add_func ("/conditions/removal", test_removal);
  return g_test_run ();
}
