#pragma once

#include "tl-builder.h"

/* Records allocations. A block's row is written when it dies, so columns only ever grow and only
 * live blocks take unpacked memory. The births of one track come in time order. */
typedef struct _TlHeapWriter TlHeapWriter;

typedef struct
{
  gint64 time_ns;
  gint64 size_bytes;
  gint64 weight; /* not negative */
  guint32 track;
  guint32 context;
  const char *space; /* a static string, or NULL */
} TlAllocation;

TlHeapWriter *tl_heap_writer_new (TlBuilder *builder);
void tl_heap_writer_free (TlHeapWriter *self);

/* Says that blocks are a sample, and what one unit of weight stands for. By default it is a byte.
 * `header_bytes` of each block are sampled too, but are not in its size. The builder must not be a
 * part. */
void tl_heap_writer_set_sampled (TlHeapWriter *self, double bytes_per_weight, gint64 header_bytes);

/* Adds a block whose death the format does not record. */
void tl_heap_writer_add_untracked (TlHeapWriter *self, const TlAllocation *allocation);

/* Adds a block that dies as it is born, and so is never live. */
void tl_heap_writer_add_stillborn (TlHeapWriter *self, const TlAllocation *allocation);

/* Adds a live block and returns a handle that is valid until it is released; TL_NONE if memory ran
 * out. */
guint32 tl_heap_writer_allocate (TlHeapWriter *self, const TlAllocation *allocation);
void tl_heap_writer_promote (TlHeapWriter *self, guint32 handle, gint64 time_ns);

/* `track` is where the death was seen, which need not be where the block was born. */
void tl_heap_writer_release (TlHeapWriter *self, guint32 handle, guint32 track, gint64 time_ns);

/* Writes the blocks that are still live. */
void tl_heap_writer_finish (TlHeapWriter *self);

/* Does that in a copy of the builder (see tl_builder_copy()), and leaves the writer as it is. */
void tl_heap_writer_finish_copy (const TlHeapWriter *self, TlBuilder *copy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHeapWriter, tl_heap_writer_free)
