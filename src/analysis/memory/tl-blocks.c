#include "tl-blocks.h"

#include "tl-sieve.h"
#include "tl-stacks.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const TlFilter *filter;
  const TlSieve *sieve;
  const guint32 *owners; /* or NULL */
  guint fields;
  TlBlockBatch *batch;
} Reader;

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
read_fields (const Reader *self, guint fields)
{
  TlBlockBatch *batch = self->batch;
  const TlTable *table = batch->table;

  for (guint field = 0; field < TL_N_BLOCK_FIELDS; field++)
    if (fields & TL_BLOCK_FIELD (field))
      tl_column_read (&table->rows, batch->first_row, batch->n_blocks, field, batch->fields[field]);

  if (table->offset_ns != 0 && (fields & TL_BLOCK_FIELD (TL_BLOCK_BIRTH_NS)))
    for (guint i = 0; i < batch->n_blocks; i++)
      batch->fields[TL_BLOCK_BIRTH_NS][i] += table->offset_ns;

  if (fields & TL_BLOCK_FIELD (TL_BLOCK_CONTEXT))
    for (guint i = 0; i < batch->n_blocks; i++)
      {
        guint32 context = tl_table_map_context (table, batch->fields[TL_BLOCK_CONTEXT][i]);

        batch->fields[TL_BLOCK_CONTEXT][i] = context;
        batch->owners[i] = self->owners != NULL && self->owners[context] != TL_ROOT
                               ? self->owners[context]
                               : context;
      }
}

/* The fields that the sieve does not need are read only if some block passes. */
static void
read_passing (const Reader *self)
{
  TlBlockBatch *batch = self->batch;
  guint8 passes[TL_CHUNK_ROWS];
  guint n_kept = 0;

  read_fields (self, tl_sieve_get_fields (self->sieve));
  tl_sieve_test (self->sieve, batch, passes);
  for (guint i = 0; i < batch->n_blocks; i++)
    {
      batch->rows[n_kept] = (guint16) i;
      n_kept += passes[i];
    }

  if (n_kept > 0)
    read_fields (self, self->fields & ~tl_sieve_get_fields (self->sieve));
  batch->n_blocks = n_kept;

  for (guint field = 0; field < TL_N_BLOCK_FIELDS; field++)
    if (self->fields & TL_BLOCK_FIELD (field))
      for (guint i = 0; i < n_kept; i++)
        batch->fields[field][i] = batch->fields[field][batch->rows[i]];
  if (self->fields & TL_BLOCK_FIELD (TL_BLOCK_CONTEXT))
    for (guint i = 0; i < n_kept; i++)
      batch->owners[i] = batch->owners[batch->rows[i]];
}

static void
read_chunk (const Reader *self, gsize chunk)
{
  const TlFilter *filter = self->filter;
  TlBlockBatch *batch = self->batch;
  const TlColumn *rows = &batch->table->rows;
  const TlChunkField *births = &rows->chunks[chunk][TL_BLOCK_BIRTH_NS],
                     *sizes = &rows->chunks[chunk][TL_BLOCK_SIZE_BYTES];
  gint64 begin_ns = filter->begin_ns - batch->table->offset_ns,
         end_ns = filter->end_ns - batch->table->offset_ns;

  batch->n_blocks = 0;
  if (!overlaps (births, begin_ns, end_ns)
      || !overlaps (sizes, filter->min_size_bytes, filter->end_size_bytes))
    return;

  batch->first_row = (guint64) chunk * TL_CHUNK_ROWS;
  batch->n_blocks = tl_column_get_chunk_length (rows, chunk);
  if (tl_filter_is_of_blocks (filter) || !is_inside (births, begin_ns, end_ns))
    {
      read_passing (self);
      return;
    }

  read_fields (self, self->fields);
  for (guint i = 0; i < batch->n_blocks; i++)
    batch->rows[i] = (guint16) i;
}

/* `charging` is the filter that says what blocks are charged to. */
static void
visit (TlTrace *trace,
       const TlFilter *filter,
       const TlFilter *charging,
       guint fields,
       TlBlockFunc func,
       gpointer user_data,
       GCancellable *cancellable)
{
  gsize n_tables;
  const TlTable *tables = tl_trace_get_tables (trace, TL_TABLE_BLOCKS, &n_tables);
  g_autoptr (TlSieve) sieve = n_tables > 0 ? tl_sieve_new (trace, filter) : NULL;
  g_autoptr (GBytes) owners = n_tables > 0 ? tl_stacks_find_owners (trace, charging) : NULL;
  g_autofree TlBlockBatch *batch = g_malloc (sizeof (TlBlockBatch));
  Reader reader = { filter, sieve, owners != NULL ? g_bytes_get_data (owners, NULL) : NULL, fields,
                    batch };

  batch->trace_end_ns = tl_trace_get_end_ns (trace);
  for (gsize i = 0; i < n_tables; i++)
    {
      gsize n_chunks = tl_filter_accepts_track (filter, tables[i].track)
                           ? tl_column_get_n_chunks (&tables[i].rows)
                           : 0;

      batch->table = &tables[i];
      batch->table_index = (guint32) i;
      for (gsize chunk = 0; chunk < n_chunks && !g_cancellable_is_cancelled (cancellable); chunk++)
        {
          read_chunk (&reader, chunk);
          if (batch->n_blocks > 0)
            func (batch, user_data);
        }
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
  visit (trace, filter, filter, fields, func, user_data, cancellable);
}

void
tl_blocks_visit_all (TlTrace *trace,
                     const TlFilter *filter,
                     gint64 begin_ns,
                     gint64 end_ns,
                     guint fields,
                     TlBlockFunc func,
                     gpointer user_data,
                     GCancellable *cancellable)
{
  TlFilter all = TL_FILTER_ALL;

  all.begin_ns = begin_ns;
  all.end_ns = end_ns;
  all.tracks = filter->tracks;
  visit (trace, &all, filter, fields, func, user_data, cancellable);
}

static void
add_to_count (const TlBlockBatch *batch, gpointer user_data)
{
  TlBlockCount *count = user_data;

  count->n_blocks += batch->n_blocks;
  for (guint i = 0; i < batch->n_blocks; i++)
    count->weight += (double) batch->fields[TL_BLOCK_WEIGHT][i];
}

TlBlockCount
tl_blocks_count (TlTrace *trace, const TlFilter *filter, GCancellable *cancellable)
{
  TlBlockCount count = { 0 };

  tl_blocks_visit (trace, filter, TL_BLOCK_FIELD (TL_BLOCK_WEIGHT), add_to_count, &count,
                   cancellable);
  return count;
}

char *
tl_block_count_describe (const TlBlockCount *self, const TlHeap *heap, double size_bytes)
{
  double count = heap->is_sampled ? self->weight : (double) self->n_blocks;
  gulong plural = (gulong) MIN (count, 1e9);

  return g_strdup_printf (
      heap->is_sampled ? ngettext ("about %s, from %s sample", "about %s, from %s samples", plural)
                       : ngettext ("%s in %s block", "%s in %s blocks", plural),
      tl_format_bytes (size_bytes).text, tl_format_count (count).text);
}
