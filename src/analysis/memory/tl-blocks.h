#pragma once

#include "tl-filter.h"

#include <gio/gio.h>

/* The blocks of one chunk that pass a filter. Only the fields that were asked for are filled in. */
typedef struct
{
  const TlTable *table;
  guint32 table_index;
  gint64 trace_end_ns;
  guint64 first_row; /* of the chunk */
  guint n_blocks;
  gint64 fields[TL_N_BLOCK_FIELDS][TL_CHUNK_ROWS];
  guint32 owners[TL_CHUNK_ROWS]; /* with the context: the one that the filter charges it to */
  guint16 rows[TL_CHUNK_ROWS];   /* in the chunk */
} TlBlockBatch;

#define TL_BLOCK_FIELD(field) (1U << (field))
#define TL_ALL_BLOCK_FIELDS (TL_BLOCK_FIELD (TL_N_BLOCK_FIELDS) - 1)
#define TL_LIFE_FIELDS (TL_BLOCK_FIELD (TL_BLOCK_BIRTH_NS) | TL_BLOCK_FIELD (TL_BLOCK_LIFETIME_NS))
#define TL_ORDER_FIELDS                                                                            \
  (TL_BLOCK_FIELD (TL_BLOCK_BIRTH_ORDER) | TL_BLOCK_FIELD (TL_BLOCK_LIFETIME_ORDER))

typedef void (*TlBlockFunc) (const TlBlockBatch *batch, gpointer user_data);

/* Reports the allocations that pass a filter, in no useful order. Stops early when cancelled. */
void tl_blocks_visit (TlTrace *trace,
                      const TlFilter *filter,
                      guint fields,
                      TlBlockFunc func,
                      gpointer user_data,
                      GCancellable *cancellable);

/* The same for all blocks of the filter's tracks that are born from `begin_ns` up to `end_ns`. The
 * filter still says what they are charged to. */
void tl_blocks_visit_all (TlTrace *trace,
                          const TlFilter *filter,
                          gint64 begin_ns,
                          gint64 end_ns,
                          guint fields,
                          TlBlockFunc func,
                          gpointer user_data,
                          GCancellable *cancellable);

typedef struct
{
  double size_bytes;
  gint64 time_ns; /* when it is first reached */
} TlPeak;

/* The most that those allocations take while live together. FALSE if memory ran out. */
gboolean tl_blocks_find_peak (TlTrace *trace,
                              const TlFilter *filter,
                              TlPeak *peak,
                              GCancellable *cancellable);

/* What some blocks come to. */
typedef struct
{
  guint64 n_blocks;
  double weight; /* if the heap is sampled, the number of samples */
} TlBlockCount;

TlBlockCount tl_blocks_count (TlTrace *trace, const TlFilter *filter, GCancellable *cancellable);

/* As in "12 MiB in 40 blocks", or "about 12 MiB, from 150 samples". */
char *tl_block_count_describe (const TlBlockCount *self, const TlHeap *heap, double size_bytes);

/* Needs the birth and the lifetime. */
static inline gint64
tl_block_get_lifetime (const TlBlockBatch *batch, guint i)
{
  gint64 lifetime_ns = batch->fields[TL_BLOCK_LIFETIME_NS][i];

  return lifetime_ns >= 0 ? lifetime_ns : batch->trace_end_ns - batch->fields[TL_BLOCK_BIRTH_NS][i];
}

/* Likewise. It is TL_NO_END for a block that is not seen to die. */
static inline gint64
tl_block_get_death (const TlBlockBatch *batch, guint i)
{
  gint64 lifetime_ns = batch->fields[TL_BLOCK_LIFETIME_NS][i];

  return lifetime_ns >= 0 ? batch->fields[TL_BLOCK_BIRTH_NS][i] + lifetime_ns : TL_NO_END;
}

/* Likewise: for how long it is live from `begin_ns` up to `end_ns`, or -1 if it never is. A block
 * is live from its birth up to its death, and at its birth even if it dies at once. */
static inline gint64
tl_block_get_overlap (const TlBlockBatch *batch, guint i, gint64 begin_ns, gint64 end_ns)
{
  gint64 birth_ns = batch->fields[TL_BLOCK_BIRTH_NS][i], death_ns = tl_block_get_death (batch, i);

  if (birth_ns >= end_ns || (birth_ns < begin_ns && death_ns <= begin_ns)
      || batch->fields[TL_BLOCK_LIFETIME_NS][i] == TL_DEATH_NOT_RECORDED)
    return -1;
  return MIN (death_ns, end_ns) - MAX (birth_ns, begin_ns);
}

/* How many blocks it stands for. Needs the size and the weight. */
static inline double
tl_block_estimate_count (const TlBlockBatch *batch, guint i, const TlHeap *heap)
{
  if (!heap->is_sampled)
    return 1;
  return (double) batch->fields[TL_BLOCK_WEIGHT][i] * heap->bytes_per_weight
         / MAX ((double) batch->fields[TL_BLOCK_SIZE_BYTES][i] + (double) heap->header_bytes, 1);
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
