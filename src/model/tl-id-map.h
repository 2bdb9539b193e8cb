#pragma once

#include "tl-time.h"

/* Maps 64-bit keys to 32-bit ids, by linear probing. Readers use it once or twice per event, which
 * GHashTable does not suit: that needs a heap block for each 64-bit key on 32-bit machines, and
 * aborts when memory runs out. All zeros is an empty map. */
typedef struct __attribute__ ((packed, aligned (4)))
{
  guint64 key;
  guint32 id_plus_one;
} TlIdMapSlot;

typedef struct
{
  TlIdMapSlot *slots;
  gsize mask;
  gsize length;
  guint64 multiplier; /* random, so that no file can be made to collide */
} TlIdMap;

/* Adds or replaces a key. `id` is not TL_NONE. Returns FALSE if memory ran out. */
gboolean tl_id_map_insert (TlIdMap *self, guint64 key, guint32 id);

/* Removes a key and returns its id, or TL_NONE. */
guint32 tl_id_map_take (TlIdMap *self, guint64 key);
void tl_id_map_clear (TlIdMap *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlIdMap, tl_id_map_clear)

static inline guint64
tl_id_pair (guint32 high, guint32 low)
{
  return (guint64) high << 32 | low;
}

static inline gsize
tl_id_map_home (const TlIdMap *self, guint64 key)
{
  guint64 hash = key * self->multiplier;

  return (gsize) (((hash ^ (hash >> 32)) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15)) >> 32)
         & self->mask;
}

/* The slot that holds `key`, or the free one where it belongs. The map has slots. */
static inline TlIdMapSlot *
tl_id_map_probe (const TlIdMap *self, guint64 key)
{
  gsize i = tl_id_map_home (self, key);

  while (self->slots[i].id_plus_one != 0 && self->slots[i].key != key)
    i = (i + 1) & self->mask;
  return &self->slots[i];
}

/* Returns the key's id, or TL_NONE. */
static inline guint32
tl_id_map_lookup (const TlIdMap *self, guint64 key)
{
  return self->slots == NULL ? TL_NONE : tl_id_map_probe (self, key)->id_plus_one - 1;
}
