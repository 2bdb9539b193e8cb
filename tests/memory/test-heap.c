/* Allocation totals and the peak against sums over a plain list of blocks. */

#include "tl-test-random.h"

#define N_STEPS 9000

static gboolean
passes (const TlTestBlock *block, const TlFilter *filter)
{
  return block->birth_ns >= filter->begin_ns && block->birth_ns < filter->end_ns
         && block->size_bytes >= filter->min_size_bytes
         && block->size_bytes < filter->end_size_bytes;
}

/* The weight of the blocks that pass a filter and are live after a step; with G_MAXUINT, of all. */
static double
weigh (const GArray *blocks, const TlFilter *filter, guint step)
{
  double weight = 0;

  for (guint i = 0; i < blocks->len; i++)
    {
      const TlTestBlock *block = &g_array_index (blocks, TlTestBlock, i);

      if (passes (block, filter)
          && (step == G_MAXUINT || (block->birth_step <= step && block->death_step > step)))
        weight += (double) block->weight;
    }

  return weight * 10;
}

static guint
find_peak_step (const GArray *blocks, const TlFilter *filter)
{
  g_autofree gint64 *changes = g_new0 (gint64, N_STEPS + 1);
  gint64 live = 0, peak = 0;
  guint peak_step = 0;

  for (guint i = 0; i < blocks->len; i++)
    {
      const TlTestBlock *block = &g_array_index (blocks, TlTestBlock, i);

      changes[block->birth_step] = passes (block, filter) ? block->weight : 0;
      changes[MIN (block->death_step, N_STEPS)] = -changes[block->birth_step];
    }

  for (guint step = 0; step < N_STEPS; step++)
    {
      live += changes[step];
      peak_step = live > peak ? step : peak_step;
      peak = MAX (peak, live);
    }

  return peak_step;
}

static void
test_totals (void)
{
  for (guint32 seed = 0; seed < 12; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (TlTestBlock));
      g_autoptr (TlTrace) trace = tl_test_random_blocks (seed, N_STEPS, blocks);
      TlFilter filter = seed < 4 ? TL_FILTER_ALL : tl_test_random_range (random, trace);
      g_autoptr (TlSummary) summary = NULL;

      filter.min_size_bytes = seed % 2 == 0 ? 0 : 16;
      filter.end_size_bytes = seed % 2 == 0 ? G_MAXINT64 : 4096;
      summary = tl_test_summarize (trace, &filter);

      g_assert_cmpfloat (summary->allocated_bytes, ==, weigh (blocks, &filter, G_MAXUINT));
      g_assert_cmpfloat (summary->peak_bytes, ==,
                         weigh (blocks, &filter, find_peak_step (blocks, &filter)));
      g_assert_cmpfloat (tl_test_get_cost (trace, &filter, "allocated bytes", "").inclusive, ==,
                         summary->allocated_bytes);
      g_assert_cmpfloat (tl_test_get_cost (trace, &filter, "live bytes at peak", "").inclusive, ==,
                         weigh (blocks, &filter, find_peak_step (blocks, &TL_FILTER_ALL)));
      g_assert_cmpfloat (tl_test_get_cost (trace, &filter, "live bytes at end", "").inclusive, ==,
                         weigh (blocks, &filter, N_STEPS));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/heap/totals", test_totals);
  return g_test_run ();
}
