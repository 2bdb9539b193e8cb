#include "tl-heatmap.h"

#include "tl-blocks.h"

#define MOST_BINS_PER_OCTAVE 4
#define LIFETIME_FIELDS (TL_BLOCK_FIELD (TL_BLOCK_BIRTH_NS) | TL_BLOCK_FIELD (TL_BLOCK_LIFETIME_NS))

/* Sizes of 0 and 1 share bin 0. */
static inline guint
get_bin (gint64 size_bytes, guint bins_per_octave)
{
  guint64 size = (guint64) MAX (size_bytes, 1);
  guint octave = 63 - (guint) __builtin_clzll (size);
  guint quarter = (guint) ((size << (63 - octave)) >> 61) & 3;

  return octave * bins_per_octave + quarter * bins_per_octave / MOST_BINS_PER_OCTAVE;
}

static void
widen (const TlBlockBatch *batch, gpointer user_data)
{
  gint64 *range = user_data;

  for (guint i = 0; i < batch->n_blocks; i++)
    {
      range[0] = MIN (range[0], tl_block_get_lifetime (batch, i));
      range[1] = MAX (range[1], tl_block_get_lifetime (batch, i));
    }
}

/* Rows are chosen for the whole trace, so that they stay put while zooming. */
static void
choose_rows (TlHeatmap *shape, TlTrace *trace, guint most_rows)
{
  const TlHeap *heap = tl_trace_get_heap (trace);
  gint64 range[] = { heap->min_size_bytes, heap->max_size_bytes };
  guint first_octave, n_octaves;

  if (shape->by == TL_BY_LIFETIME && heap->n_blocks > 0)
    {
      range[0] = G_MAXINT64;
      range[1] = 0;
      tl_blocks_visit (trace, &TL_FILTER_ALL, LIFETIME_FIELDS, widen, range, NULL);
    }

  first_octave = get_bin (range[0], 1);
  n_octaves = get_bin (range[1], 1) + 1 - first_octave;

  shape->bins_per_octave = MOST_BINS_PER_OCTAVE;
  while (shape->bins_per_octave > 1 && n_octaves * shape->bins_per_octave > most_rows)
    shape->bins_per_octave /= 2;

  shape->first_bin = first_octave * shape->bins_per_octave;
  shape->n_rows = n_octaves * shape->bins_per_octave;
}

static void
add_blocks (const TlBlockBatch *batch, gpointer user_data)
{
  TlHeatmap *self = user_data;

  for (guint i = 0; i < batch->n_blocks; i++)
    {
      gsize column =
          (gsize) ((batch->fields[TL_BLOCK_BIRTH_NS][i] - self->begin_ns) / self->column_ns);
      gsize row = get_bin (self->by == TL_BY_SIZE ? batch->fields[TL_BLOCK_SIZE_BYTES][i]
                                                  : tl_block_get_lifetime (batch, i),
                           self->bins_per_octave)
                  - self->first_bin;
      TlHeatmapCell *cell = &self->cells[row * self->n_columns + column];

      cell->size_bytes += (double) batch->fields[TL_BLOCK_WEIGHT][i];
      cell->n_blocks++;
    }
}

static void
scale_cells (TlHeatmap *self, double bytes_per_weight)
{
  for (gsize i = 0; i < (gsize) self->n_rows * self->n_columns; i++)
    {
      double size_bytes = self->cells[i].size_bytes *= bytes_per_weight;

      if (size_bytes > 0 && (self->least_bytes == 0 || size_bytes < self->least_bytes))
        self->least_bytes = size_bytes;
      self->most_bytes = MAX (self->most_bytes, size_bytes);
    }
}

static void
measure_use (TlHeatmap *self, TlTrace *trace, GBytes *tracks)
{
  TlFilter filter = TL_FILTER_ALL;
  gint64 peak_weight;

  filter.tracks = tracks;
  for (guint32 track = 0; track < tl_trace_get_n_tracks (trace); track++)
    if (tl_filter_accepts_track (&filter, track))
      self->capacity_bytes += tl_trace_get_track (trace, track)->capacity_bytes;

  if (self->capacity_bytes > 0 && tl_blocks_find_peak (trace, &filter, &peak_weight))
    self->peak_bytes = (double) peak_weight * tl_trace_get_heap (trace)->bytes_per_weight;
}

TlHeatmap *
tl_heatmap_new (TlTrace *trace,
                const TlFilter *filter,
                gint64 begin_ns,
                gint64 end_ns,
                guint n_columns,
                TlHeatmapRows by,
                guint most_rows,
                GCancellable *cancellable)
{
  guint fields = TL_BLOCK_FIELD (TL_BLOCK_BIRTH_NS)
                 | TL_BLOCK_FIELD (by == TL_BY_SIZE ? TL_BLOCK_SIZE_BYTES : TL_BLOCK_LIFETIME_NS)
                 | TL_BLOCK_FIELD (TL_BLOCK_WEIGHT);
  const TlHeap *heap = tl_trace_get_heap (trace);
  TlFilter covered = TL_FILTER_ALL;
  TlHeatmap shape = { .by = by, .column_ns = (end_ns - begin_ns) / MAX (n_columns, 2) + 1 };
  TlHeatmap *self;

  shape.begin_ns = begin_ns - (begin_ns - tl_trace_get_begin_ns (trace)) % shape.column_ns;
  shape.n_columns = (guint) ((end_ns - shape.begin_ns) / shape.column_ns) + 1;
  choose_rows (&shape, trace, most_rows);
  measure_use (&shape, trace, filter->tracks);

  self = g_malloc0 (sizeof (TlHeatmap)
                    + (gsize) shape.n_rows * shape.n_columns * sizeof (TlHeatmapCell));
  *self = shape;

  covered.begin_ns = self->begin_ns;
  covered.end_ns = tl_heatmap_get_column_time (self, self->n_columns);
  covered.tracks = filter->tracks;
  tl_blocks_visit (trace, &covered, fields, add_blocks, self, cancellable);
  scale_cells (self, heap->bytes_per_weight);
  return self;
}

gint64
tl_heatmap_get_row_start (const TlHeatmap *self, guint row)
{
  guint bin = self->first_bin + row;
  guint octave = bin / self->bins_per_octave;
  guint64 quarters = MOST_BINS_PER_OCTAVE
                     + bin % self->bins_per_octave * (MOST_BINS_PER_OCTAVE / self->bins_per_octave);

  if (bin == 0)
    return 0;
  if (octave >= 63)
    return G_MAXINT64;

  /* In the first two octaves a quarter is less than a byte, and some rows are empty. */
  return (gint64) (octave >= 2 ? quarters << (octave - 2) : ((quarters << octave) + 3) / 4);
}

void
tl_heatmap_select (const TlHeatmap *self,
                   guint column_a,
                   guint row_a,
                   guint column_b,
                   guint row_b,
                   TlFilter *filter)
{
  filter->begin_ns = tl_heatmap_get_column_time (self, MIN (column_a, column_b));
  filter->end_ns = tl_heatmap_get_column_time (self, MAX (column_a, column_b) + 1);
  *(self->by == TL_BY_SIZE ? &filter->min_size_bytes : &filter->min_lifetime_ns) =
      tl_heatmap_get_row_start (self, MIN (row_a, row_b));
  *(self->by == TL_BY_SIZE ? &filter->end_size_bytes : &filter->end_lifetime_ns) =
      tl_heatmap_get_row_start (self, MAX (row_a, row_b) + 1);
}
