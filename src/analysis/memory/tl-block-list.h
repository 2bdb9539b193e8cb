#pragma once

#include "tl-blocks.h"

/* The blocks that pass a filter, in order. It takes 16 bytes for each. */
typedef struct _TlBlockList TlBlockList;

typedef enum
{
  TL_LARGEST_FIRST,
  TL_OLDEST_FIRST,
  TL_NEWEST_FIRST,
  TL_LONGEST_LIVED_FIRST,
} TlBlockOrder;

typedef struct
{
  gint64 birth_ns;
  gint64 lifetime_ns;      /* or TL_STILL_LIVE, or TL_DEATH_NOT_RECORDED */
  gint64 promotion_age_ns; /* or TL_NOT_PROMOTED */
  gint64 size_bytes;
  gint64 weight;
  guint32 context;
  guint32 owner; /* the context that it is charged to */
  guint32 table;
} TlBlock;

/* Fails when cancelled or when memory runs out. */
TlBlockList *tl_block_list_new (TlTrace *trace,
                                const TlFilter *filter,
                                TlBlockOrder order,
                                GCancellable *cancellable,
                                GError **error);
void tl_block_list_free (TlBlockList *self);

gsize tl_block_list_get_length (const TlBlockList *self);
TlBlock tl_block_list_get (const TlBlockList *self, gsize index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlBlockList, tl_block_list_free)
