#pragma once

#include "tl-filter.h"

#include <gio/gio.h>

/* The blocks of one chunk that pass a filter. Only the fields that were asked for are filled in. */
typedef struct
{
  const TlTable *table;
  gint64 trace_end_ns;
  guint n_blocks;
  gint64 fields[TL_N_BLOCK_FIELDS][TL_CHUNK_ROWS];
} TlBlockBatch;

#define TL_BLOCK_FIELD(field) (1U << (field))
#define TL_ALL_BLOCK_FIELDS (TL_BLOCK_FIELD (TL_N_BLOCK_FIELDS) - 1)

typedef void (*TlBlockFunc) (const TlBlockBatch *batch, gpointer user_data);

/* Reports the allocations that pass a filter, in no useful order. Stops early when cancelled. */
void tl_blocks_visit (TlTrace *trace,
                      const TlFilter *filter,
                      guint fields,
                      TlBlockFunc func,
                      gpointer user_data,
                      GCancellable *cancellable);

/* The greatest weight that those allocations have while live together. FALSE if memory ran out. */
gboolean tl_blocks_find_peak (TlTrace *trace, const TlFilter *filter, gint64 *peak_weight);

/* Needs the birth and the lifetime. */
static inline gint64
tl_block_get_lifetime (const TlBlockBatch *batch, guint i)
{
  gint64 lifetime_ns = batch->fields[TL_BLOCK_LIFETIME_NS][i];

  return lifetime_ns >= 0 ? lifetime_ns : batch->trace_end_ns - batch->fields[TL_BLOCK_BIRTH_NS][i];
}

/* Needs the four fields of birth and lifetime. */
static inline gboolean
tl_block_is_live_at_peak (const TlBlockBatch *batch, guint i, const TlHeap *heap)
{
  gint64 birth_ns = batch->fields[TL_BLOCK_BIRTH_NS][i],
         birth_order = batch->fields[TL_BLOCK_BIRTH_ORDER][i];
  gint64 lifetime_ns = batch->fields[TL_BLOCK_LIFETIME_NS][i];

  if (birth_ns > heap->peak_ns || (birth_ns == heap->peak_ns && birth_order > heap->peak_order))
    return FALSE;
  if (lifetime_ns < 0)
    return lifetime_ns == TL_STILL_LIVE;

  return birth_ns + lifetime_ns > heap->peak_ns
         || (birth_ns + lifetime_ns == heap->peak_ns
             && birth_order + batch->fields[TL_BLOCK_LIFETIME_ORDER][i] > heap->peak_order);
}
