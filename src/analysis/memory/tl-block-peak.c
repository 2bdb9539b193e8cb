/* The exact peak needs births and deaths in order, but sorting them all is slow. A first pass finds
 * what is live between columns of time, and a bound for each column: that, plus all that is born in
 * it. Only the columns whose bound reaches the best level so far are then sorted. */

#include "tl-bins.h"
#include "tl-blocks.h"
#include "tl-sort.h"

#define N_COLUMNS 16384
#define FIELDS (TL_LIFE_FIELDS | TL_ORDER_FIELDS | TL_BLOCK_FIELD (TL_BLOCK_WEIGHT))

typedef struct
{
  double born;
  double freed;
  double level; /* at its start */
  gboolean may_hold_peak;
} Column;

typedef struct
{
  TlBins bins;
  Column *columns;
  TlVector changes;
  gboolean failed;
} Search;

static inline Column *
get_column (const Search *self, gint64 time_ns)
{
  return &self->columns[tl_bins_find (&self->bins, time_ns) + 1];
}

static inline gboolean
is_ever_live (const TlBlockBatch *batch, guint i)
{
  gint64 lifetime_ns = batch->fields[TL_BLOCK_LIFETIME_NS][i];

  return lifetime_ns != TL_DEATH_NOT_RECORDED
         && (lifetime_ns != 0 || batch->fields[TL_BLOCK_LIFETIME_ORDER][i] != 0);
}

static void
sum_columns (const TlBlockBatch *batch, gpointer user_data)
{
  const Search *self = user_data;

  for (guint i = 0; i < batch->n_blocks; i++)
    if (is_ever_live (batch, i))
      {
        double weight = (double) batch->fields[TL_BLOCK_WEIGHT][i];

        get_column (self, batch->fields[TL_BLOCK_BIRTH_NS][i])->born += weight;
        get_column (self, tl_block_get_death (batch, i))->freed += weight;
      }
}

/* The first and the last entry stand for the times outside the trace. */
static void
choose_columns (const Search *self)
{
  double best = 0;

  for (guint i = 1; i <= self->bins.n_columns + 1; i++)
    {
      const Column *before = &self->columns[i - 1];

      self->columns[i].level = before->level + before->born - before->freed;
      best = MAX (best, self->columns[i].level);
    }

  for (guint i = 0; i <= self->bins.n_columns; i++)
    self->columns[i].may_hold_peak =
        self->columns[i].born > 0 && self->columns[i].level + self->columns[i].born >= best;
}

static void
collect_changes (const TlBlockBatch *batch, gpointer user_data)
{
  Search *self = user_data;

  self->failed =
      self->failed
      || !tl_vector_reserve (&self->changes, sizeof (TlHeapChange), (gsize) 2 * batch->n_blocks);

  for (guint i = 0; i < batch->n_blocks && !self->failed; i++)
    {
      TlHeapChange birth = { batch->fields[TL_BLOCK_BIRTH_NS][i],
                             batch->fields[TL_BLOCK_BIRTH_ORDER][i],
                             batch->fields[TL_BLOCK_WEIGHT][i] };
      TlHeapChange death = { tl_block_get_death (batch, i),
                             birth.order + batch->fields[TL_BLOCK_LIFETIME_ORDER][i],
                             -birth.weight };

      if (!is_ever_live (batch, i))
        continue;
      if (get_column (self, birth.time_ns)->may_hold_peak)
        tl_vector_at (&self->changes, TlHeapChange, self->changes.length++) = birth;
      if (get_column (self, death.time_ns)->may_hold_peak)
        tl_vector_at (&self->changes, TlHeapChange, self->changes.length++) = death;
    }
}

static int
compare_orders (gint64 left, gint64 right, gpointer user_data)
{
  const TlHeapChange *changes = user_data;

  return TL_COMPARE (changes[left].order, changes[right].order);
}

static gboolean
replay_changes (const Search *self, TlPeak *peak)
{
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, self->changes.length + 1);
  const TlHeapChange *changes = self->changes.data;

  for (gsize i = 0; order != NULL && i < self->changes.length; i++)
    order[i] = (TlSortEntry){ changes[i].time_ns, (gint64) i };
  if (order == NULL || !tl_sort (order, self->changes.length, compare_orders, self->changes.data))
    return FALSE;

  for (gsize i = 0; i < self->changes.length; i++)
    {
      Column *column = get_column (self, order[i].key);

      column->level += (double) changes[order[i].value].weight;
      if (column->level > peak->size_bytes)
        *peak = (TlPeak){ column->level, order[i].key };
    }

  return TRUE;
}

gboolean
tl_blocks_find_peak (TlTrace *trace,
                     const TlFilter *filter,
                     TlPeak *peak,
                     GCancellable *cancellable)
{
  const TlHeap *heap = tl_trace_get_heap (trace);
  Search self = { .bins = tl_bins_make (trace, tl_trace_get_begin_ns (trace),
                                        tl_trace_get_end_ns (trace), N_COLUMNS) };

  *peak = (TlPeak){ (double) heap->peak_weight * heap->bytes_per_weight, heap->peak_ns };
  if (tl_filter_is_all (filter) || !heap->has_lifetimes)
    return TRUE;

  *peak = (TlPeak){ 0, TL_TIME_MIN };
  self.columns = g_new0 (Column, self.bins.n_columns + 2);
  tl_blocks_visit (trace, filter, FIELDS, sum_columns, &self, cancellable);
  choose_columns (&self);
  tl_blocks_visit (trace, filter, FIELDS, collect_changes, &self, cancellable);
  self.failed = self.failed || !replay_changes (&self, peak);
  peak->size_bytes *= heap->bytes_per_weight;

  tl_vector_clear (&self.changes);
  g_free (self.columns);
  return !self.failed;
}
