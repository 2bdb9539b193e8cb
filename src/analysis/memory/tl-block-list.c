#include "tl-block-list.h"

#include "tl-error.h"
#include "tl-sort.h"
#include "tl-stacks.h"

#define ROW_BITS 40 /* of an entry's value; the table's index is above them */

struct _TlBlockList
{
  TlTrace *trace;
  GBytes *owners; /* or NULL */
  TlBlockOrder order;
  TlVector entries;
  gboolean failed;
};

static inline gint64
get_key (TlBlockOrder order, const TlBlockBatch *batch, guint i)
{
  switch (order)
    {
    case TL_LARGEST_FIRST:
      return ~batch->fields[TL_BLOCK_SIZE_BYTES][i];
    case TL_OLDEST_FIRST:
      return batch->fields[TL_BLOCK_BIRTH_NS][i];
    case TL_NEWEST_FIRST:
      return ~batch->fields[TL_BLOCK_BIRTH_NS][i];
    default:
      return ~tl_block_get_lifetime (batch, i);
    }
}

static void
add_blocks (const TlBlockBatch *batch, gpointer user_data)
{
  TlBlockList *self = user_data;
  guint64 first = (guint64) batch->table_index << ROW_BITS | batch->first_row;

  self->failed =
      self->failed || !tl_vector_reserve (&self->entries, sizeof (TlSortEntry), batch->n_blocks);
  for (guint i = 0; i < batch->n_blocks && !self->failed; i++)
    tl_vector_at (&self->entries, TlSortEntry, self->entries.length++) =
        (TlSortEntry){ get_key (self->order, batch, i), (gint64) (first + batch->rows[i]) };
}

TlBlockList *
tl_block_list_new (TlTrace *trace,
                   const TlFilter *filter,
                   TlBlockOrder order,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (TlBlockList) self = g_new0 (TlBlockList, 1);

  self->trace = g_object_ref (trace);
  self->owners = tl_stacks_find_owners (trace, filter);
  self->order = order;
  tl_blocks_visit (trace, filter,
                   order == TL_LARGEST_FIRST ? TL_BLOCK_FIELD (TL_BLOCK_SIZE_BYTES)
                                             : TL_LIFE_FIELDS,
                   add_blocks, self, cancellable);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (!self->failed && tl_sort (self->entries.data, self->entries.length, NULL, NULL))
    return g_steal_pointer (&self);

  tl_error_no_memory (error);
  return NULL;
}

void
tl_block_list_free (TlBlockList *self)
{
  g_object_unref (self->trace);
  g_clear_pointer (&self->owners, g_bytes_unref);
  tl_vector_clear (&self->entries);
  g_free (self);
}

gsize
tl_block_list_get_length (const TlBlockList *self)
{
  return self->entries.length;
}

TlBlock
tl_block_list_get (const TlBlockList *self, gsize index)
{
  guint64 place = (guint64) tl_vector_at (&self->entries, TlSortEntry, index).value;
  guint64 row = place & ((G_GUINT64_CONSTANT (1) << ROW_BITS) - 1);
  gsize n_tables;
  const TlTable *table =
      &tl_trace_get_tables (self->trace, TL_TABLE_BLOCKS, &n_tables)[place >> ROW_BITS];
  TlBlock block = {
    .birth_ns = tl_column_get (&table->rows, row, TL_BLOCK_BIRTH_NS) + table->offset_ns,
    .lifetime_ns = tl_column_get (&table->rows, row, TL_BLOCK_LIFETIME_NS),
    .promotion_age_ns = tl_column_get (&table->rows, row, TL_BLOCK_PROMOTION_AGE_NS),
    .size_bytes = tl_column_get (&table->rows, row, TL_BLOCK_SIZE_BYTES),
    .weight = tl_column_get (&table->rows, row, TL_BLOCK_WEIGHT),
    .context = tl_table_map_context (table, tl_column_get (&table->rows, row, TL_BLOCK_CONTEXT)),
    .table = (guint32) (place >> ROW_BITS),
  };

  if (self->owners != NULL)
    block.owner = ((const guint32 *) g_bytes_get_data (self->owners, NULL))[block.context];
  if (block.owner == TL_ROOT)
    block.owner = block.context;
  return block;
}
