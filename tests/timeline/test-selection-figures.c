/* Statistics, searches, shares and the message matrix, against plain lists of spans and messages.
 */

#include "tl-builder.h"
#include "tl-matrix.h"
#include "tl-search.h"
#include "tl-shares.h"
#include "tl-statistics.h"
#include "tl-test-random.h"

#include <math.h>

#define N_SEEDS 9
#define N_TRACKS 3

typedef struct
{
  GArray *spans;
  TlTrace *trace;
  TlFilter filter;
} Case;

/* The first seeds fill whole chunks, whose stored sums are then used. */
static Case
case_make (guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Case self = { g_array_new (FALSE, FALSE, sizeof (TlTestSpan)) };

  self.trace = tl_test_random_spans (seed, N_TRACKS, seed < 2 ? 24000 : 800, self.spans);
  self.filter = seed == 0 ? TL_FILTER_ALL : tl_test_random_range (random, self.trace);
  if (seed % 3 == 2)
    tl_filter_toggle_track (&self.filter, self.trace, 1);
  return self;
}

static void
case_clear (Case *self)
{
  g_array_unref (self->spans);
  g_object_unref (self->trace);
  tl_filter_clear (&self->filter);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Case, case_clear)

static double
clip (const TlTestSpan *span, const TlFilter *filter)
{
  gint64 length_ns = MIN (span->end_ns, filter->end_ns) - MAX (span->begin_ns, filter->begin_ns);

  return tl_filter_accepts_track (filter, span->track) ? (double) MAX (length_ns, 0) : 0;
}

static gboolean
starts_within (const TlTestSpan *span, const TlFilter *filter)
{
  return tl_filter_accepts_track (filter, span->track) && span->begin_ns >= filter->begin_ns
         && span->begin_ns < filter->end_ns;
}

static double
sum_self (const GArray *spans, const TlFilter *filter, char name)
{
  double sum = 0;

  for (guint i = 0; i < spans->len; i++)
    {
      const TlTestSpan *span = &g_array_index (spans, TlTestSpan, i);

      sum += span->path[span->depth] == name ? clip (span, filter) : 0;
      sum -= span->depth > 0 && span->path[span->depth - 1] == name ? clip (span, filter) : 0;
    }

  return sum;
}

static void
check_function (const Case *self, const TlStatisticsRow *row)
{
  double expected[TL_N_STATS] = { [TL_STAT_MIN] = INFINITY }, squares = 0;

  for (guint i = 0; i < self->spans->len; i++)
    {
      const TlTestSpan *span = &g_array_index (self->spans, TlTestSpan, i);
      double length = clip (span, &self->filter);

      if (span->path[span->depth] != *row->name
          || (length == 0 && !starts_within (span, &self->filter)))
        continue;

      expected[TL_STAT_COUNT]++;
      expected[TL_STAT_TOTAL] += memchr (span->path, *row->name, span->depth) == NULL ? length : 0;
      expected[TL_STAT_MEAN] += length;
      expected[TL_STAT_MIN] = fmin (expected[TL_STAT_MIN], length);
      expected[TL_STAT_MAX] = fmax (expected[TL_STAT_MAX], length);
      squares += length * length;
    }

  expected[TL_STAT_SELF] = sum_self (self->spans, &self->filter, *row->name);
  expected[TL_STAT_MEAN] /= expected[TL_STAT_COUNT];
  expected[TL_STAT_DEVIATION] =
      sqrt (fmax (squares / expected[TL_STAT_COUNT] - pow (expected[TL_STAT_MEAN], 2), 0));
  for (TlStat stat = 0; stat <= TL_STAT_MAX; stat++)
    g_assert_cmpfloat_with_epsilon (row->values[stat], expected[stat], 0.01);
}

static void
test_functions (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Case) self = case_make (seed);
      g_autoptr (TlStatistics) table =
          tl_statistics_new (self.trace, &self.filter, TL_TABLE_OF_FUNCTIONS, NULL, NULL);
      const TlStatisticsRow *rows = (TlStatisticsRow *) table->rows->data;
      double missing = 0;

      tl_statistics_sort (table, TL_STAT_SELF, TRUE);
      for (const char *name = "abc"; *name != '\0'; name++)
        missing += sum_self (self.spans, &self.filter, *name);
      for (guint i = 0; i < table->rows->len; i++)
        {
          check_function (&self, &rows[i]);
          g_assert_cmpfloat (rows[i].values[TL_STAT_SELF], <=,
                             rows[i - (i > 0)].values[TL_STAT_SELF]);
          missing -= rows[i].values[TL_STAT_SELF];
        }
      g_assert_cmpfloat (missing, ==, 0);
    }
}

static void
test_utilisation (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Case) self = case_make (seed);
      g_autoptr (TlStatistics) table =
          tl_statistics_new (self.trace, &self.filter, TL_TABLE_OF_TRACKS, NULL, NULL);
      double busy[N_TRACKS] = { 0 }, mean = 0;
      gint64 begin_ns, end_ns;

      tl_filter_get_times (&self.filter, self.trace, &begin_ns, &end_ns);
      for (guint i = 0; i < self.spans->len; i++)
        if (g_array_index (self.spans, TlTestSpan, i).depth == 0)
          busy[g_array_index (self.spans, TlTestSpan, i).track] +=
              clip (&g_array_index (self.spans, TlTestSpan, i), &self.filter);

      g_assert_cmpuint (table->rows->len, ==, self.filter.tracks != NULL ? 1 : N_TRACKS);
      for (guint i = 0; i < table->rows->len; i++)
        {
          const TlStatisticsRow *row = &g_array_index (table->rows, TlStatisticsRow, i);

          g_assert_cmpfloat (row->values[TL_STAT_COMPUTING], ==, busy[row->id]);
          mean += 100 * busy[row->id] / (double) (end_ns - begin_ns) / table->rows->len;
        }
      g_assert_cmpfloat_with_epsilon (table->mean_utilisation, mean, 1e-6);
    }
}

/* Stepping visits each hit that has a length once, in order, and then goes round. */
static void
test_search (void)
{
  for (guint32 seed = 2; seed < N_SEEDS; seed++)
    {
      g_auto (Case) self = case_make (seed);
      g_autoptr (GBytes) contexts = tl_search_contexts (self.trace, "^[B]$", TRUE, NULL);
      TlFocus from = { .track = TL_NONE, .begin_ns = tl_trace_get_begin_ns (self.trace) };
      guint64 n_hits = 0, n_unseen = 0;

      for (guint i = 0; i < self.spans->len; i++)
        {
          const TlTestSpan *span = &g_array_index (self.spans, TlTestSpan, i);

          if (span->path[span->depth] == 'b' && starts_within (span, &self.filter))
            {
              n_hits++;
              n_unseen += span->end_ns > span->begin_ns;
            }
        }

      g_assert_cmpuint (tl_search_step (self.trace, contexts, &self.filter, &from, 0, NULL).n_hits,
                        ==, n_hits);
      for (guint64 last = 0; n_hits > 0;)
        {
          TlSearchResult found =
              tl_search_step (self.trace, contexts, &self.filter, &from, 1, NULL);

          if (found.position <= last)
            {
              g_assert_cmpuint (found.position, ==, 1);
              break;
            }

          g_assert_true (found.position == last + 1 || from.begin_ns == from.end_ns);
          g_assert_cmpstr (tl_trace_get_context_function (self.trace, found.hit.context)->name, ==,
                           "b");
          g_assert_cmpint (found.hit.begin_ns, >=, from.begin_ns);
          n_unseen -= found.hit.end_ns > found.hit.begin_ns;
          last = found.position;
          from = found.hit;
        }
      g_assert_cmpuint (n_unseen, ==, 0);
    }
}

static void
test_shares (void)
{
  for (guint32 seed = 1; seed < N_SEEDS; seed++)
    {
      g_auto (Case) self = case_make (seed);
      g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_autoptr (TlShares) shares = NULL;

      g_array_append_val (tracks, (guint32){ TL_NONE });
      shares =
          tl_shares_new (self.trace, tracks, self.filter.begin_ns, self.filter.end_ns, 12, NULL);
      for (guint i = 0; i < shares->n_bins; i++)
        {
          const TlShareBin *bin = &tl_shares_get (shares, TL_NONE)[i];
          TlFilter range = TL_FILTER_ALL;
          double found[3] = { 0 };

          range.begin_ns = shares->begin_ns + i * shares->bin_ns;
          range.end_ns = range.begin_ns + shares->bin_ns;
          for (guint k = 0; k < TL_SHARES_PER_BIN && bin->top[k].share > 0; k++)
            found[*tl_trace_get_function (self.trace, bin->top[k].function)->name - 'a'] +=
                bin->top[k].share;
          for (guint k = 0; k < G_N_ELEMENTS (found); k++)
            g_assert_cmpfloat_with_epsilon (found[k],
                                            sum_self (self.spans, &range, (char) ('a' + k))
                                                / (double) (N_TRACKS * shares->bin_ns),
                                            0.02);
        }
    }
}

static void
test_matrix (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (TlBuilder) builder = tl_builder_new ();
      g_autoptr (TlTrace) trace = NULL;
      g_autoptr (TlMatrix) matrix = NULL;
      TlMatrixCell expected[N_TRACKS][N_TRACKS] = { 0 };
      TlFilter filter = TL_FILTER_ALL;

      filter.begin_ns = g_rand_int_range (random, 0, 4000);
      filter.end_ns = g_rand_int_range (random, 5000, 10000);
      for (guint rank = 0; rank < N_TRACKS; rank++)
        tl_builder_add_track (builder, TL_NONE, TL_TRACK_PROCESS, rank, "Rank");
      for (guint i = 0; i < 300; i++)
        {
          TlEndpoint send = { g_rand_int_range (random, 0, 10000),
                              g_rand_int_range (random, 0, 999),
                              (guint32) g_rand_int_range (random, 0, N_TRACKS) };
          TlEndpoint receive = { send.time_ns + g_rand_int_range (random, 0, 500), 0,
                                 (guint32) g_rand_int_range (random, 0, N_TRACKS) };
          TlMatrixCell *cell = &expected[send.track][receive.track];

          tl_builder_add_message (builder, &send, &receive);
          if (send.time_ns >= filter.begin_ns && send.time_ns < filter.end_ns)
            *cell = (TlMatrixCell){ cell->count + 1, cell->volume + (double) send.size,
                                    cell->latency_ns + (double) (receive.time_ns - send.time_ns),
                                    cell->n_timed + 1 };
        }

      trace = tl_builder_finish (builder, NULL);
      matrix = tl_matrix_new (trace, &filter, NULL);
      g_assert_cmpuint (matrix->n_ends, ==, N_TRACKS);
      g_assert_cmpmem (matrix->cells, sizeof expected, expected, sizeof expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/selection-figures/functions", test_functions);
  g_test_add_func ("/selection-figures/utilisation", test_utilisation);
  g_test_add_func ("/selection-figures/search", test_search);
  g_test_add_func ("/selection-figures/shares", test_shares);
  g_test_add_func ("/selection-figures/matrix", test_matrix);
  return g_test_run ();
}
