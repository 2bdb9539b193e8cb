#include "tl-heap-writer.h"

#include "tl-builder-private.h"

#include <stdlib.h>

typedef struct _Space Space;

struct _Space
{
  const char *name;
  TlColumnWriter *blocks;
  Space *next;
};

typedef struct
{
  TlSeriesWriter *births;
  TlColumnWriter *changes;
  Space *spaces;
  gint64 last_ns;
} Track;

typedef struct
{
  TlColumnWriter *blocks; /* NULL in an unused slot, whose `context` is the next unused one */
  gint64 birth_ns;
  gint64 birth_order;
  gint64 promotion_age_ns;
  gint64 size_bytes;
  gint64 weight;
  guint32 context;
} Block;

struct _TlHeapWriter
{
  TlBuilder *builder;
  GArray *tracks;
  TlVector live;
  TlVector late_changes; /* deaths that came after later events of their track */
  guint32 first_unused;
  gint64 next_order;
};

static inline Track *
get_track (TlHeapWriter *self, guint32 id)
{
  Track *track;

  if (G_UNLIKELY (id >= self->tracks->len))
    g_array_set_size (self->tracks, id + 1);

  track = &g_array_index (self->tracks, Track, id);
  if (G_UNLIKELY (track->births == NULL))
    {
      track->births = tl_builder_add_series (self->builder, TL_SERIES_BIRTHS, id, 0, NULL);
      track->changes = tl_builder_add_table (self->builder, TL_TABLE_HEAP_CHANGES, id, NULL);
      track->last_ns = TL_TIME_MIN;
    }

  return track;
}

static inline TlColumnWriter *
get_blocks (TlHeapWriter *self, Track *track, const TlAllocation *allocation)
{
  Space *space;

  for (space = track->spaces; space != NULL; space = space->next)
    if (space->name == allocation->space)
      return space->blocks;

  space = g_new (Space, 1);
  *space = (Space){ allocation->space,
                    tl_builder_add_table (self->builder, TL_TABLE_BLOCKS, allocation->track,
                                          allocation->space),
                    track->spaces };
  track->spaces = space;
  return space->blocks;
}

static inline Block
begin_block (TlHeapWriter *self, Track *track, const TlAllocation *allocation)
{
  track->last_ns = MAX (track->last_ns, allocation->time_ns);
  tl_series_writer_append (track->births, track->last_ns, allocation->weight, allocation->context);

  return (Block){
    .blocks = get_blocks (self, track, allocation),
    .birth_ns = track->last_ns,
    .birth_order = self->next_order++,
    .promotion_age_ns = TL_NOT_PROMOTED,
    .size_bytes = allocation->size_bytes,
    .weight = allocation->weight,
    .context = allocation->context,
  };
}

static inline void
write_block (const Block *block, gint64 lifetime_ns, gint64 lifetime_order)
{
  gint64 *row = tl_column_writer_append (block->blocks);

  if (G_UNLIKELY (row == NULL))
    return;

  row[TL_BLOCK_BIRTH_NS] = block->birth_ns;
  row[TL_BLOCK_BIRTH_ORDER] = block->birth_order;
  row[TL_BLOCK_LIFETIME_NS] = lifetime_ns;
  row[TL_BLOCK_LIFETIME_ORDER] = lifetime_order;
  row[TL_BLOCK_PROMOTION_AGE_NS] = block->promotion_age_ns;
  row[TL_BLOCK_SIZE_BYTES] = block->size_bytes;
  row[TL_BLOCK_WEIGHT] = block->weight;
  row[TL_BLOCK_CONTEXT] = block->context;
}

static inline void
write_change (TlColumnWriter *changes, const TlHeapChange *change)
{
  gint64 *row = tl_column_writer_append (changes);

  if (G_UNLIKELY (row == NULL))
    return;

  row[TL_CHANGE_TIME_NS] = change->time_ns;
  row[TL_CHANGE_ORDER] = change->order;
  row[TL_CHANGE_WEIGHT] = change->weight;
}

static void
add_late_change (TlHeapWriter *self, const TlHeapChange *change)
{
  TlHeapChange *added = tl_vector_push (&self->late_changes, TlHeapChange);

  if (added != NULL)
    *added = *change;
  else
    tl_builder_fail (self->builder);
}

static void
write_late_changes (TlHeapWriter *self)
{
  TlColumnWriter *changes =
      tl_builder_add_table (self->builder, TL_TABLE_HEAP_CHANGES, TL_NONE, NULL);

  if (self->late_changes.length > 0)
    qsort (self->late_changes.data, self->late_changes.length, sizeof (TlHeapChange),
           tl_heap_change_compare);
  for (gsize i = 0; i < self->late_changes.length; i++)
    write_change (changes, &tl_vector_at (&self->late_changes, TlHeapChange, i));
  tl_vector_clear (&self->late_changes);
}

static int
compare_births (gconstpointer a, gconstpointer b)
{
  return TL_COMPARE (((const Block *) a)->birth_order, ((const Block *) b)->birth_order);
}

TlHeapWriter *
tl_heap_writer_new (TlBuilder *builder)
{
  TlHeapWriter *self = g_new0 (TlHeapWriter, 1);

  self->builder = builder;
  self->tracks = g_array_new (FALSE, TRUE, sizeof (Track));
  self->first_unused = TL_NONE;
  return self;
}

void
tl_heap_writer_free (TlHeapWriter *self)
{
  for (guint i = 0; i < self->tracks->len; i++)
    for (Space *space = g_array_index (self->tracks, Track, i).spaces, *next; space != NULL;
         space = next)
      {
        next = space->next;
        g_free (space);
      }

  g_array_unref (self->tracks);
  tl_vector_clear (&self->late_changes);
  tl_vector_clear (&self->live);
  g_free (self);
}

void
tl_heap_writer_set_sampled (TlHeapWriter *self, double bytes_per_weight, gint64 header_bytes)
{
  self->builder->data->heap.header_bytes = header_bytes;
  self->builder->data->heap.is_sampled = TRUE;
  self->builder->data->heap.bytes_per_weight = bytes_per_weight;
}

void
tl_heap_writer_add_untracked (TlHeapWriter *self, const TlAllocation *allocation)
{
  Block block = begin_block (self, get_track (self, allocation->track), allocation);

  write_block (&block, TL_DEATH_NOT_RECORDED, 0);
}

void
tl_heap_writer_add_stillborn (TlHeapWriter *self, const TlAllocation *allocation)
{
  Block block = begin_block (self, get_track (self, allocation->track), allocation);

  write_block (&block, 0, 0);
}

guint32
tl_heap_writer_allocate (TlHeapWriter *self, const TlAllocation *allocation)
{
  Track *track = get_track (self, allocation->track);
  guint32 handle = self->first_unused;
  Block *block;

  if (handle != TL_NONE)
    {
      self->first_unused = tl_vector_at (&self->live, Block, handle).context;
    }
  else if (self->live.length < TL_NONE && tl_vector_push (&self->live, Block) != NULL)
    {
      handle = (guint32) self->live.length - 1;
    }
  else
    {
      tl_builder_fail (self->builder);
      return TL_NONE;
    }

  block = &tl_vector_at (&self->live, Block, handle);
  *block = begin_block (self, track, allocation);
  write_change (track->changes,
                &(TlHeapChange){ block->birth_ns, block->birth_order, block->weight });
  return handle;
}

void
tl_heap_writer_promote (TlHeapWriter *self, guint32 handle, gint64 time_ns)
{
  Block *block = &tl_vector_at (&self->live, Block, handle);

  block->promotion_age_ns = MAX (0, time_ns - block->birth_ns);
}

void
tl_heap_writer_release (TlHeapWriter *self, guint32 handle, guint32 track_id, gint64 time_ns)
{
  Block *block = &tl_vector_at (&self->live, Block, handle);
  Track *track = get_track (self, track_id);
  gint64 order = self->next_order++;

  time_ns = MAX (time_ns, block->birth_ns);
  write_block (block, time_ns - block->birth_ns, order - block->birth_order);

  if (G_LIKELY (time_ns >= track->last_ns))
    {
      track->last_ns = time_ns;
      write_change (track->changes, &(TlHeapChange){ time_ns, order, -block->weight });
    }
  else
    {
      add_late_change (self, &(TlHeapChange){ time_ns, order, -block->weight });
    }

  block->blocks = NULL;
  block->context = self->first_unused;
  self->first_unused = handle;
}

void
tl_heap_writer_finish (TlHeapWriter *self)
{
  Block *blocks = self->live.data;
  gsize n_live = 0;

  for (gsize i = 0; i < self->live.length; i++)
    if (blocks[i].blocks != NULL)
      blocks[n_live++] = blocks[i];

  /* In order of birth, a query for a time range can skip most of their chunks. */
  if (n_live > 0)
    qsort (blocks, n_live, sizeof (Block), compare_births);
  for (gsize i = 0; i < n_live; i++)
    write_block (&blocks[i], TL_STILL_LIVE, 0);

  write_late_changes (self);
  tl_vector_clear (&self->live);
  self->first_unused = TL_NONE;
}

void
tl_heap_writer_finish_copy (const TlHeapWriter *self, TlBuilder *copy)
{
  g_autoptr (TlHeapWriter) twin = tl_heap_writer_new (copy);

  if (!tl_vector_extend (&twin->live, &self->live, sizeof (Block))
      || !tl_vector_extend (&twin->late_changes, &self->late_changes, sizeof (TlHeapChange)))
    tl_builder_fail (copy);

  for (gsize i = 0; i < twin->live.length; i++)
    {
      Block *block = &tl_vector_at (&twin->live, Block, i);

      block->blocks = tl_builder_get_twin (copy, block->blocks);
    }

  tl_heap_writer_finish (twin);
}
