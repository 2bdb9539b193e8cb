#pragma once

#include "tl-blocks.h"

/* Puts blocks into groups. A group's id is the first frame that belongs to it, or for a memory
 * space the first table of blocks. */
typedef struct
{
  TlTrace *trace;
  TlSplit split;
  guint32 n_ids; /* not all are in use */

  /*< private >*/
  const TlContext *contexts;
  GBytes *table;
  const guint32 *ids;
} TlGroups;

typedef enum
{
  TL_MEASURE_ALLOCATED,
  TL_MEASURE_LIVE,  /* bytes, as the mean over a stretch of time */
  TL_MEASURE_COUNT, /* of allocations; an estimate if they are sampled */
} TlMeasure;

typedef struct
{
  guint32 group;
  double value;
} TlRank;

TlGroups *tl_groups_new (TlTrace *trace, TlSplit split);
void tl_groups_free (TlGroups *self);

static inline gboolean
tl_groups_has_id (const TlGroups *self, guint32 id)
{
  return self->ids[id] == id;
}

static inline guint
tl_groups_get_fields (const TlGroups *self)
{
  return self->split == TL_SPLIT_SPACE ? 0 : TL_BLOCK_FIELD (TL_BLOCK_CONTEXT);
}

static inline guint32
tl_groups_get (const TlGroups *self, const TlBlockBatch *batch, guint i)
{
  return self->ids[self->split == TL_SPLIT_SPACE ? batch->table_index
                                                 : self->contexts[batch->owners[i]].frame];
}

/* A TlRank for each group that has blocks which pass the filter, greatest first. The times are
 * those that TL_MEASURE_LIVE is the mean over. */
GArray *tl_groups_rank (const TlGroups *self,
                        const TlFilter *filter,
                        TlMeasure measure,
                        gint64 begin_ns,
                        gint64 end_ns,
                        GCancellable *cancellable);

/* As in "Leak.record_audit:13", "leak.ml" or "Minor heap". */
char *tl_groups_dup_label (TlTrace *trace, TlSplit split, guint32 group);

/* Narrows a filter to some groups, or to all others, in place of any such choice that it has. */
void tl_groups_select (TlTrace *trace,
                       TlSplit split,
                       const guint32 *groups,
                       guint n_groups,
                       gboolean is_negated,
                       TlFilter *filter);

/* The fields that a measure needs. */
static inline guint
tl_measure_get_fields (TlMeasure measure)
{
  return TL_BLOCK_FIELD (TL_BLOCK_WEIGHT)
         | (measure == TL_MEASURE_LIVE    ? TL_LIFE_FIELDS
            : measure == TL_MEASURE_COUNT ? TL_BLOCK_FIELD (TL_BLOCK_SIZE_BYTES)
                                          : 0);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlGroups, tl_groups_free)
