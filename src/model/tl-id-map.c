#include "tl-id-map.h"

#define FIRST_SIZE 64

/* A collision is a branch that the processor cannot guess, so small maps are kept nearly empty. */
#define MOST_SPARSE_SLOTS 8192

static inline gboolean
is_full (const TlIdMap *self)
{
  return self->slots == NULL
         || self->length * (self->mask + 1 < MOST_SPARSE_SLOTS ? 8 : 2) > self->mask;
}

static gboolean
grow (TlIdMap *self)
{
  gsize old_size = self->slots != NULL ? self->mask + 1 : 0;
  gsize size = MAX (FIRST_SIZE, old_size * 2);
  TlIdMapSlot *old = self->slots;
  TlIdMapSlot *slots = g_try_new0 (TlIdMapSlot, size);

  if (slots == NULL)
    return FALSE;

  self->slots = slots;
  self->mask = size - 1;
  self->multiplier = tl_id_pair (g_random_int (), g_random_int ()) | 1;
  for (gsize i = 0; i < old_size; i++)
    if (old[i].id_plus_one != 0)
      *tl_id_map_probe (self, old[i].key) = old[i];

  g_free (old);
  return TRUE;
}

gboolean
tl_id_map_insert (TlIdMap *self, guint64 key, guint32 id)
{
  TlIdMapSlot *slot;

  if (is_full (self) && !grow (self))
    return FALSE;

  slot = tl_id_map_probe (self, key);
  self->length += slot->id_plus_one == 0;
  *slot = (TlIdMapSlot){ key, id + 1 };
  return TRUE;
}

guint32
tl_id_map_take (TlIdMap *self, guint64 key)
{
  gsize hole;
  guint32 id;

  if (self->slots == NULL)
    return TL_NONE;

  hole = (gsize) (tl_id_map_probe (self, key) - self->slots);
  id = self->slots[hole].id_plus_one - 1;
  if (id == TL_NONE)
    return TL_NONE;

  /* Later entries of the run move back, so that no probe stops early at the hole. */
  for (gsize i = (hole + 1) & self->mask; self->slots[i].id_plus_one != 0; i = (i + 1) & self->mask)
    {
      gsize from_home = (i - tl_id_map_home (self, self->slots[i].key)) & self->mask;

      if (from_home >= ((i - hole) & self->mask))
        {
          self->slots[hole] = self->slots[i];
          hole = i;
        }
    }

  self->slots[hole].id_plus_one = 0;
  self->length--;
  return id;
}

void
tl_id_map_clear (TlIdMap *self)
{
  g_free (self->slots);
  *self = (TlIdMap){ 0 };
}
