#include "tl-heatmap.h"

#include "tl-memo.h"
#include "tl-sieve.h"

#define MOST_BINS_PER_OCTAVE 4

typedef struct
{
  TlHeatmapRows by;
  gint64 least; /* above 0 */
  gint64 most;
  gboolean has_zero;
} Extent;

typedef struct
{
  TlHeatmap *heatmap;
  const TlHeap *heap;
  const TlSieve *sieve;
  const TlGroups *sites;
  const guint8 *row_of_site;

  /* For what is live: how the part of a cell that is due to blocks which outlast it differs from
   * the cell before. A block then costs the same however many columns it spans. */
  TlHeatmapCell *steps;
} Binning;

/* Sizes of 0 and 1 share bin 0. */
static inline guint
get_bin (gint64 size_bytes, guint bins_per_octave)
{
  guint64 size = (guint64) MAX (size_bytes, 1);
  guint octave = 63 - (guint) __builtin_clzll (size);
  guint quarter = (guint) ((size << (63 - octave)) >> 61) & 3;

  return octave * bins_per_octave + quarter * bins_per_octave / MOST_BINS_PER_OCTAVE;
}

static inline gint64
get_amount (TlHeatmapRows by, const TlBlockBatch *batch, guint i)
{
  return by == TL_BY_SIZE ? batch->fields[TL_BLOCK_SIZE_BYTES][i]
                          : tl_block_get_lifetime (batch, i);
}

static guint
get_row_fields (TlHeatmapRows by)
{
  return by == TL_BY_SIZE   ? TL_BLOCK_FIELD (TL_BLOCK_SIZE_BYTES)
         : by == TL_BY_SITE ? TL_BLOCK_FIELD (TL_BLOCK_CONTEXT)
                            : TL_LIFE_FIELDS;
}

static void
widen (const TlBlockBatch *batch, gpointer user_data)
{
  Extent *extent = user_data;

  for (guint i = 0; i < batch->n_blocks; i++)
    {
      gint64 amount = get_amount (extent->by, batch, i);

      extent->has_zero |= amount <= 0;
      extent->least = amount > 0 ? MIN (extent->least, amount) : extent->least;
      extent->most = MAX (extent->most, amount);
    }
}

static GBytes *
find_extent (TlTrace *trace, gconstpointer heatmap)
{
  Extent extent = { ((const TlHeatmap *) heatmap)->by, G_MAXINT64, 0, FALSE };

  tl_blocks_visit (trace, &TL_FILTER_ALL, get_row_fields (extent.by), widen, &extent, NULL);
  extent.least = MIN (extent.least, extent.most);
  return g_bytes_new (&extent, sizeof extent);
}

/* A coarse clock gives lifetimes of 0 and then none up to its tick; those rows are left out. */
static void
choose_bins (TlHeatmap *shape, TlTrace *trace, guint most_rows)
{
  g_autoptr (GBytes) bytes =
      tl_memo_get (trace, shape->by == TL_BY_SIZE ? "sizes" : "lifetimes", find_extent, shape);
  const Extent *extent = g_bytes_get_data (bytes, NULL);
  guint first_octave = get_bin (extent->has_zero ? extent->least / 2 : extent->least, 1);
  guint n_octaves = get_bin (extent->most, 1) + 1 - first_octave;

  shape->has_zero = extent->has_zero;
  shape->bins_per_octave = MOST_BINS_PER_OCTAVE;
  while (shape->bins_per_octave > 1 && n_octaves * shape->bins_per_octave > most_rows)
    shape->bins_per_octave /= 2;

  shape->first_bin = first_octave * shape->bins_per_octave;
  shape->n_rows = n_octaves * shape->bins_per_octave;
}

/* The sites that weigh most, leaving aside what a drag in the heatmap selects. Returns the row of
 * each. */
static guint8 *
choose_sites (TlHeatmap *shape,
              const TlGroups *sites,
              const TlFilter *filter,
              guint most_rows,
              GCancellable *cancellable)
{
  g_auto (TlFilter) wide = tl_filter_copy (filter);
  g_autoptr (GArray) ranks = NULL;
  guint8 *row_of_site = g_new0 (guint8, sites->n_ids);
  guint n_named;

  tl_heatmap_select_columns (shape, sites->trace, TL_NONE, TL_NONE, &wide);
  tl_filter_remove_groups (&wide, TL_SPLIT_SITE, TL_SPLIT_SITE);
  ranks = tl_groups_rank (sites, &wide, shape->measure, tl_trace_get_begin_ns (sites->trace),
                          tl_trace_get_end_ns (sites->trace) + 1, cancellable);

  shape->n_rows = MIN (ranks->len + 1, CLAMP (most_rows, 2, TL_MOST_SITE_ROWS));
  n_named = shape->n_rows - 1;
  if (n_named == ranks->len && n_named > 0 && tl_filter_is_all (&wide))
    shape->n_rows--;

  shape->sites[0] = TL_NONE;
  for (guint rank = 0; rank < n_named; rank++)
    {
      guint row = shape->n_rows - 1 - rank;

      shape->sites[row] = g_array_index (ranks, TlRank, rank).group;
      row_of_site[shape->sites[row]] = (guint8) row;
    }

  return row_of_site;
}

static void
find_rows (const Binning *self, const TlBlockBatch *batch, guint *rows, guint n_blocks)
{
  const TlHeatmap *heatmap = self->heatmap;

  if (self->sites != NULL)
    for (guint i = 0; i < n_blocks; i++)
      rows[i] = self->row_of_site[tl_groups_get (self->sites, batch, i)];
  else
    for (guint i = 0; i < n_blocks; i++)
      {
        guint bin = get_bin (get_amount (heatmap->by, batch, i), heatmap->bins_per_octave);

        rows[i] = MAX (bin, heatmap->first_bin) - heatmap->first_bin;
      }
}

/* `passes` is 1 or 0. Counts wrap around, so a step can take one away. */
static inline void
add_to_cell (TlHeatmapCell *cell, double value, double weight, int n_blocks, guint8 passes)
{
  cell->unfiltered += value;
  cell->value += value * passes;
  cell->count.weight += weight * passes;
  cell->count.n_blocks += (guint64) (gint64) (n_blocks * passes);
}

static inline void
add_life (const Binning *self, const TlBlockBatch *batch, guint i, gsize row_start, guint8 passes)
{
  const TlBins *bins = &self->heatmap->bins;
  gint64 from_ns = MAX (batch->fields[TL_BLOCK_BIRTH_NS][i], bins->begin_ns);
  gint64 length_ns = tl_block_get_overlap (batch, i, bins->begin_ns, tl_bins_get_end (bins));
  double weight = (double) batch->fields[TL_BLOCK_WEIGHT][i], per_ns = weight * bins->per_ns;
  TlHeatmapCell *cells = &self->heatmap->cells[row_start];
  guint first, last;
  gint64 head_ns;

  if (length_ns < 0)
    return;

  first = (guint) tl_bins_find (bins, from_ns);
  head_ns = MIN (length_ns, tl_bins_get_time (bins, first + 1) - from_ns);
  add_to_cell (&cells[first], per_ns * (double) head_ns, weight, 1, passes);
  if (head_ns == length_ns)
    return;

  last = (guint) tl_bins_find (bins, from_ns + length_ns - 1);
  add_to_cell (&cells[last],
               per_ns * (double) (from_ns + length_ns - tl_bins_get_time (bins, last)), weight, 1,
               passes);
  add_to_cell (&self->steps[row_start + first + 1], weight, weight, 1, passes);
  add_to_cell (&self->steps[row_start + last], -weight, -weight, -1, passes);
}

static void
add_blocks (const TlBlockBatch *batch, gpointer user_data)
{
  const Binning *self = user_data;
  TlHeatmap *heatmap = self->heatmap;
  guint8 passes[TL_CHUNK_ROWS];
  guint rows[TL_CHUNK_ROWS], n_blocks = batch->n_blocks;

  tl_sieve_test (self->sieve, batch, passes);
  find_rows (self, batch, rows, n_blocks);

  for (guint i = 0; i < n_blocks; i++)
    {
      gsize row_start = (gsize) rows[i] * heatmap->bins.n_columns;
      double weight = (double) batch->fields[TL_BLOCK_WEIGHT][i];

      if (heatmap->by == TL_BY_LIFETIME
          && batch->fields[TL_BLOCK_LIFETIME_NS][i] == TL_DEATH_NOT_RECORDED)
        continue;

      if (heatmap->measure == TL_MEASURE_LIVE)
        add_life (self, batch, i, row_start, passes[i]);
      else
        add_to_cell (&heatmap->cells[row_start
                                     + (guint) tl_bins_find (&heatmap->bins,
                                                             batch->fields[TL_BLOCK_BIRTH_NS][i])],
                     heatmap->measure == TL_MEASURE_COUNT
                         ? tl_block_estimate_count (batch, i, self->heap)
                         : weight,
                     weight, 1, passes[i]);
    }
}

static inline void
add_cell (TlHeatmapCell *sum, const TlHeatmapCell *cell)
{
  sum->value += cell->value;
  sum->unfiltered += cell->unfiltered;
  sum->count.weight += cell->count.weight;
  sum->count.n_blocks += cell->count.n_blocks;
}

static void
finish_cells (TlHeatmap *self, const TlHeatmapCell *steps, double bytes_per_weight)
{
  double factor = self->measure == TL_MEASURE_COUNT ? 1 : bytes_per_weight;
  TlHeatmapCell running = { 0 };

  for (gsize i = 0; i < (gsize) self->n_rows * self->bins.n_columns; i++)
    {
      TlHeatmapCell *cell = &self->cells[i];

      if (steps != NULL)
        {
          if (i % self->bins.n_columns == 0)
            running = (TlHeatmapCell){ 0 };
          add_cell (&running, &steps[i]);
          add_cell (cell, &running);
        }

      cell->value *= factor;
      cell->unfiltered *= factor;
      if (cell->value > 0 && (self->least == 0 || cell->value < self->least))
        self->least = cell->value;
      self->most = MAX (self->most, cell->value);
      self->most_unfiltered = MAX (self->most_unfiltered, cell->unfiltered);
    }
}

TlHeatmap *
tl_heatmap_new (TlTrace *trace,
                const TlFilter *filter,
                const TlHeatmapRequest *request,
                GCancellable *cancellable)
{
  TlHeatmap shape = {
    .by = request->by,
    .measure = request->measure,
    .bins = tl_bins_make (trace, request->begin_ns, request->end_ns, request->n_columns),
  };
  gboolean is_live = shape.measure == TL_MEASURE_LIVE;
  g_autoptr (TlSieve) sieve = tl_sieve_new (trace, filter);
  g_autoptr (TlGroups) sites = shape.by == TL_BY_SITE ? tl_groups_new (trace, TL_SPLIT_SITE) : NULL;
  g_autofree guint8 *row_of_site = NULL;
  g_autofree TlHeatmapCell *steps = NULL;
  TlHeatmap *self;
  gsize n_cells;

  if (sites != NULL)
    row_of_site = choose_sites (&shape, sites, filter, request->most_rows, cancellable);
  else
    choose_bins (&shape, trace, request->most_rows);

  n_cells = (gsize) shape.n_rows * shape.bins.n_columns;
  steps = is_live ? g_new0 (TlHeatmapCell, n_cells) : NULL;
  self = g_malloc0 (sizeof (TlHeatmap) + n_cells * sizeof (TlHeatmapCell));
  *self = shape;

  tl_blocks_visit_all (
      trace, filter, is_live ? TL_TIME_MIN : shape.bins.begin_ns, tl_bins_get_end (&shape.bins),
      TL_BLOCK_FIELD (TL_BLOCK_BIRTH_NS) | get_row_fields (shape.by)
          | tl_measure_get_fields (shape.measure) | tl_sieve_get_fields (sieve),
      add_blocks, &(Binning){ self, tl_trace_get_heap (trace), sieve, sites, row_of_site, steps },
      cancellable);
  finish_cells (self, steps, tl_trace_get_heap (trace)->bytes_per_weight);
  return self;
}

gint64
tl_heatmap_get_row_start (const TlHeatmap *self, guint row)
{
  guint bin = self->first_bin + row;
  guint octave = bin / self->bins_per_octave;
  guint64 quarters = MOST_BINS_PER_OCTAVE
                     + bin % self->bins_per_octave * (MOST_BINS_PER_OCTAVE / self->bins_per_octave);

  if (row == 0 && self->has_zero)
    return 0;
  if (octave >= 63)
    return G_MAXINT64;

  /* In the first two octaves a quarter is less than a byte, and some rows are empty. */
  return (gint64) (octave >= 2 ? quarters << (octave - 2)
                   : bin == 0  ? 1
                               : ((quarters << octave) + 3) / 4);
}

double
tl_heatmap_sum_column (const TlHeatmap *self, guint column)
{
  double sum = 0;

  for (guint row = 0; row < self->n_rows; row++)
    sum += tl_heatmap_get_cell (self, column, row)->value;
  return sum;
}

double
tl_heatmap_sum_row (const TlHeatmap *self, guint row)
{
  double sum = 0;

  for (guint column = 0; column < self->bins.n_columns; column++)
    sum += tl_heatmap_get_cell (self, column, row)->value;
  return self->measure == TL_MEASURE_LIVE ? sum / self->bins.n_columns : sum;
}

void
tl_heatmap_select_columns (const TlHeatmap *self,
                           TlTrace *trace,
                           guint column_a,
                           guint column_b,
                           TlFilter *filter)
{
  guint first = MIN (column_a, column_b), last = MAX (column_a, column_b);
  const TlCondition *old = tl_filter_find_condition (filter, TL_IF_LIVE);
  gboolean is_live = self->measure == TL_MEASURE_LIVE;

  filter->begin_ns = TL_FILTER_ALL.begin_ns;
  filter->end_ns = TL_FILTER_ALL.end_ns;
  if (is_live && old != NULL && !old->is_negated)
    tl_filter_remove_condition (filter, trace, old);

  if (first != TL_NONE && is_live)
    {
      gint64 origin_ns = tl_trace_get_begin_ns (trace);

      tl_filter_add_condition (
          filter, &(TlCondition){ .kind = TL_IF_LIVE,
                                  .min = tl_bins_get_time (&self->bins, first) - origin_ns,
                                  .end = tl_bins_get_time (&self->bins, last + 1) - origin_ns });
    }
  else if (first != TL_NONE)
    {
      filter->begin_ns = tl_bins_get_time (&self->bins, first);
      filter->end_ns = tl_bins_get_time (&self->bins, last + 1);
    }
}

void
tl_heatmap_select_rows (const TlHeatmap *self,
                        TlTrace *trace,
                        guint row_a,
                        guint row_b,
                        TlFilter *filter)
{
  guint first = MIN (row_a, row_b), last = MAX (row_a, row_b), n_sites = 0;
  guint32 sites[TL_MOST_SITE_ROWS];
  gboolean has_others;

  if (self->by != TL_BY_SITE)
    {
      *(self->by == TL_BY_SIZE ? &filter->min_size_bytes : &filter->min_lifetime_ns) =
          tl_heatmap_get_row_start (self, first);
      *(self->by == TL_BY_SIZE ? &filter->end_size_bytes : &filter->end_lifetime_ns) =
          tl_heatmap_get_row_start (self, last + 1);
      return;
    }

  /* With the row of all other sites, it is those above the rows that are left out. */
  has_others = self->sites[first] == TL_NONE;
  for (guint row = self->n_rows; row-- > 0;)
    if (has_others ? row > last : row >= first && row <= last)
      sites[n_sites++] = self->sites[row];
  tl_groups_select (trace, TL_SPLIT_SITE, sites, n_sites, has_others, filter);
}

gboolean
tl_heatmap_is_row_selected (const TlHeatmap *self, const TlFilter *filter, guint row)
{
  const TlCondition *choice = tl_filter_find_condition (filter, TL_IF_GROUP);
  const guint32 *sites;
  gsize size_bytes;

  if (self->by != TL_BY_SITE)
    return tl_heatmap_get_row_start (self, row + 1)
               > (self->by == TL_BY_SIZE ? filter->min_size_bytes : filter->min_lifetime_ns)
           && tl_heatmap_get_row_start (self, row)
                  < (self->by == TL_BY_SIZE ? filter->end_size_bytes : filter->end_lifetime_ns);

  if (choice == NULL || choice->split != TL_SPLIT_SITE)
    return TRUE;

  sites = g_bytes_get_data (choice->groups, &size_bytes);
  for (gsize i = 0; i < size_bytes / sizeof *sites; i++)
    if (sites[i] == self->sites[row])
      return !choice->is_negated;
  return choice->is_negated;
}

GArray *
tl_heatmap_rank_sites (const TlHeatmap *self,
                       TlTrace *trace,
                       const TlFilter *filter,
                       guint column,
                       guint row,
                       GCancellable *cancellable)
{
  g_autoptr (TlGroups) sites = tl_groups_new (trace, TL_SPLIT_SITE);
  g_auto (TlFilter) narrow = tl_filter_copy (filter);
  g_auto (TlFilter) cell = TL_FILTER_ALL;
  g_autoptr (GPtrArray) conditions = NULL;

  tl_heatmap_select_columns (self, trace, column, column, &cell);
  tl_heatmap_select_rows (self, trace, row, row, &cell);
  conditions = tl_filter_list_conditions (&cell, NULL);
  for (guint i = 0; i < conditions->len; i++)
    tl_filter_add_condition (&narrow, g_ptr_array_index (conditions, i));
  narrow.begin_ns = MAX (narrow.begin_ns, cell.begin_ns);
  narrow.end_ns = MIN (narrow.end_ns, cell.end_ns);

  return tl_groups_rank (sites, &narrow, self->measure, tl_bins_get_time (&self->bins, column),
                         tl_bins_get_time (&self->bins, column + 1), cancellable);
}
