#include "tl-blocks.h"

#include <stdlib.h>

typedef struct
{
  TlVector changes;
  gboolean failed;
} Changes;

static gboolean
overlaps (const TlChunkField *field, gint64 begin, gint64 end)
{
  return field->max >= begin && field->min < end;
}

static gboolean
is_inside (const TlChunkField *field, gint64 begin, gint64 end)
{
  return field->min >= begin && field->max < end;
}

static void
keep_passing (TlBlockBatch *batch, const TlFilter *filter, guint fields)
{
  guint n_kept = 0;

  for (guint i = 0; i < batch->n_blocks; i++)
    {
      gint64 birth_ns = batch->fields[TL_BLOCK_BIRTH_NS][i],
             size_bytes = batch->fields[TL_BLOCK_SIZE_BYTES][i];

      if (birth_ns < filter->begin_ns || birth_ns >= filter->end_ns
          || size_bytes < filter->min_size_bytes || size_bytes >= filter->end_size_bytes)
        continue;
      if (tl_filter_has_lifetimes (filter)
          && (tl_block_get_lifetime (batch, i) < filter->min_lifetime_ns
              || tl_block_get_lifetime (batch, i) >= filter->end_lifetime_ns))
        continue;

      for (guint field = 0; field < TL_N_BLOCK_FIELDS; field++)
        if (fields & TL_BLOCK_FIELD (field))
          batch->fields[field][n_kept] = batch->fields[field][i];
      n_kept++;
    }

  batch->n_blocks = n_kept;
}

static void
read_chunk (TlBlockBatch *batch, gsize chunk, const TlFilter *filter, guint fields)
{
  const TlColumn *rows = &batch->table->rows;
  const TlChunkField *births = &rows->chunks[chunk][TL_BLOCK_BIRTH_NS],
                     *sizes = &rows->chunks[chunk][TL_BLOCK_SIZE_BYTES];
  gint64 offset_ns = batch->table->offset_ns;
  gboolean all_pass =
      !tl_filter_has_lifetimes (filter)
      && is_inside (births, filter->begin_ns - offset_ns, filter->end_ns - offset_ns)
      && is_inside (sizes, filter->min_size_bytes, filter->end_size_bytes);

  batch->n_blocks = 0;
  if (!overlaps (births, filter->begin_ns - offset_ns, filter->end_ns - offset_ns)
      || !overlaps (sizes, filter->min_size_bytes, filter->end_size_bytes))
    return;

  if (!all_pass)
    fields |= TL_BLOCK_FIELD (TL_BLOCK_BIRTH_NS) | TL_BLOCK_FIELD (TL_BLOCK_SIZE_BYTES)
              | TL_BLOCK_FIELD (TL_BLOCK_LIFETIME_NS);

  batch->n_blocks = tl_column_get_chunk_length (rows, chunk);
  for (guint field = 0; field < TL_N_BLOCK_FIELDS; field++)
    if (fields & TL_BLOCK_FIELD (field))
      tl_column_read (rows, (guint64) chunk * TL_CHUNK_ROWS, batch->n_blocks, field,
                      batch->fields[field]);

  if (offset_ns != 0 && (fields & TL_BLOCK_FIELD (TL_BLOCK_BIRTH_NS)))
    for (guint i = 0; i < batch->n_blocks; i++)
      batch->fields[TL_BLOCK_BIRTH_NS][i] += offset_ns;

  if (!all_pass)
    keep_passing (batch, filter, fields);

  if (batch->table->context_map != NULL && (fields & TL_BLOCK_FIELD (TL_BLOCK_CONTEXT)))
    for (guint i = 0; i < batch->n_blocks; i++)
      batch->fields[TL_BLOCK_CONTEXT][i] =
          tl_table_map_context (batch->table, batch->fields[TL_BLOCK_CONTEXT][i]);
}

static void
collect_changes (const TlBlockBatch *batch, gpointer user_data)
{
  Changes *self = user_data;

  self->failed =
      self->failed
      || !tl_vector_reserve (&self->changes, sizeof (TlHeapChange), (gsize) 2 * batch->n_blocks);

  for (guint i = 0; i < batch->n_blocks && !self->failed; i++)
    {
      TlHeapChange birth = { batch->fields[TL_BLOCK_BIRTH_NS][i],
                             batch->fields[TL_BLOCK_BIRTH_ORDER][i],
                             batch->fields[TL_BLOCK_WEIGHT][i] };
      gint64 lifetime_ns = batch->fields[TL_BLOCK_LIFETIME_NS][i];

      if (lifetime_ns == TL_DEATH_NOT_RECORDED
          || (lifetime_ns == 0 && batch->fields[TL_BLOCK_LIFETIME_ORDER][i] == 0))
        continue;

      tl_vector_at (&self->changes, TlHeapChange, self->changes.length++) = birth;
      if (lifetime_ns >= 0)
        tl_vector_at (&self->changes, TlHeapChange, self->changes.length++) =
            (TlHeapChange){ birth.time_ns + lifetime_ns,
                            birth.order + batch->fields[TL_BLOCK_LIFETIME_ORDER][i],
                            -birth.weight };
    }
}

void
tl_blocks_visit (TlTrace *trace,
                 const TlFilter *filter,
                 guint fields,
                 TlBlockFunc func,
                 gpointer user_data,
                 GCancellable *cancellable)
{
  gsize n_tables;
  const TlTable *tables = tl_trace_get_tables (trace, TL_TABLE_BLOCKS, &n_tables);
  g_autofree TlBlockBatch *batch = g_malloc (sizeof (TlBlockBatch));

  for (gsize i = 0; i < n_tables; i++)
    {
      gsize n_chunks = tl_filter_accepts_track (filter, tables[i].track)
                           ? tl_column_get_n_chunks (&tables[i].rows)
                           : 0;

      batch->table = &tables[i];
      batch->trace_end_ns = tl_trace_get_end_ns (trace);
      for (gsize chunk = 0; chunk < n_chunks && !g_cancellable_is_cancelled (cancellable); chunk++)
        {
          read_chunk (batch, chunk, filter, fields);
          if (batch->n_blocks > 0)
            func (batch, user_data);
        }
    }
}

gboolean
tl_blocks_find_peak (TlTrace *trace, const TlFilter *filter, gint64 *peak_weight)
{
  Changes self = { 0 };
  gint64 live = 0;

  *peak_weight = tl_filter_is_all (filter) ? tl_trace_get_heap (trace)->peak_weight : 0;
  if (tl_filter_is_all (filter))
    return TRUE;

  tl_blocks_visit (trace, filter, TL_ALL_BLOCK_FIELDS, collect_changes, &self, NULL);
  if (self.changes.length > 0)
    qsort (self.changes.data, self.changes.length, sizeof (TlHeapChange), tl_heap_change_compare);

  for (gsize i = 0; i < self.changes.length; i++)
    {
      live = tl_add_saturating (live, tl_vector_at (&self.changes, TlHeapChange, i).weight);
      *peak_weight = MAX (*peak_weight, live);
    }

  tl_vector_clear (&self.changes);
  return !self.failed;
}
