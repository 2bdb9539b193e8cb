#include "tl-store-private.h"

#include "tl-pages.h"
#include "tl-scope.h"
#include "tl-vector.h"

#include <string.h>

/* Slabs start small because a trace of many files has a store for each. */
#define FIRST_SLAB_BYTES ((gsize) 4 << 10)
#define MOST_SPARE_SLABS 4

/* A smaller chunk is not worth a system call. */
#define LEAST_SPILLED_BYTES 512

struct _TlStore
{
  GPtrArray *slabs;
  GPtrArray *huge_slabs;
  GPtrArray *spare_slabs; /* huge ones too */
  gboolean is_in_huge_slab;
  guint8 *free_space;
  gsize free_bytes;
  gsize slab_bytes;
  gboolean failed;

  TlSpill *spill; /* or NULL */
  TlVector draft; /* the chunk that is on its way there */

  gpointer kept;
  GDestroyNotify destroy_kept;
};

static void
free_huge_slab (gpointer slab)
{
  tl_pages_free (slab, TL_HUGE_PAGE_BYTES);
}

static gboolean
add_slab (TlStore *self, gsize needed_bytes)
{
  gsize slab_bytes = MAX (needed_bytes, self->slab_bytes);
  gboolean is_huge = slab_bytes == TL_HUGE_PAGE_BYTES;
  guint8 *slab = !is_huge                     ? g_try_malloc (slab_bytes)
                 : self->spare_slabs->len > 0 ? g_ptr_array_steal_index (self->spare_slabs, 0)
                                              : tl_pages_new (slab_bytes);

  if (slab == NULL)
    return FALSE;

  if (is_huge)
    tl_pages_advise_huge (slab, slab_bytes);
  g_ptr_array_add (is_huge ? self->huge_slabs : self->slabs, slab);
  self->is_in_huge_slab = is_huge;
  self->free_space = slab;
  self->free_bytes = slab_bytes;
  self->slab_bytes = MIN (self->slab_bytes * 2, TL_HUGE_PAGE_BYTES);
  return TRUE;
}

static TlStore *
new_store (TlSpill *spill)
{
  TlStore *self = g_atomic_rc_box_new0 (TlStore);

  self->slabs = g_ptr_array_new_with_free_func (g_free);
  self->huge_slabs = g_ptr_array_new_with_free_func (free_huge_slab);
  self->spare_slabs = g_ptr_array_new_with_free_func (free_huge_slab);
  self->slab_bytes = FIRST_SLAB_BYTES;
  self->spill = spill != NULL ? tl_spill_ref (spill) : NULL;
  return self;
}

TlStore *
tl_store_new (void)
{
  return new_store (tl_scope_get () != NULL ? tl_scope_get ()->lasting : NULL);
}

TlStore *
tl_store_new_scratch (void)
{
  return new_store (tl_scope_get () != NULL ? tl_scope_get ()->scratch : NULL);
}

TlStore *
tl_store_ref (TlStore *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_store (gpointer data)
{
  TlStore *self = data;

  g_ptr_array_unref (self->slabs);
  g_ptr_array_unref (self->huge_slabs);
  g_ptr_array_unref (self->spare_slabs);
  g_clear_pointer (&self->spill, tl_spill_unref);
  tl_vector_clear (&self->draft);
  if (self->destroy_kept != NULL)
    self->destroy_kept (self->kept);
}

void
tl_store_unref (TlStore *self)
{
  g_atomic_rc_box_release_full (self, clear_store);
}

gpointer
tl_store_alloc (TlStore *self, gsize size_bytes)
{
  gsize needed = (MAX (size_bytes, 1) + 7) & ~(gsize) 7;
  guint8 *bytes;

  if (needed > self->free_bytes && !add_slab (self, needed))
    {
      self->failed = TRUE;
      return NULL;
    }

  bytes = self->free_space;
  self->free_space += needed;
  self->free_bytes -= needed;
  return bytes;
}

gpointer
tl_store_copy (TlStore *self, gconstpointer data, gsize size_bytes)
{
  gpointer copy = tl_store_alloc (self, size_bytes);

  if (copy != NULL && size_bytes > 0)
    memcpy (copy, data, size_bytes);
  return copy;
}

gpointer
tl_store_begin_chunk (TlStore *self, gsize size_bytes)
{
  if (tl_scope_is_cancelled ())
    {
      self->failed = TRUE;
      return NULL;
    }

  if (self->spill != NULL && size_bytes >= LEAST_SPILLED_BYTES
      && tl_vector_reserve (&self->draft, 1, size_bytes))
    return self->draft.data;
  return tl_store_alloc (self, size_bytes);
}

/* When the disk is full, memory takes over. */
gconstpointer
tl_store_end_chunk (TlStore *self, gconstpointer chunk, gsize size_bytes)
{
  gconstpointer spilled;

  if (chunk != self->draft.data)
    return chunk;

  spilled = tl_spill_add (self->spill, chunk, size_bytes);
  return spilled != NULL ? spilled : tl_store_copy (self, chunk, size_bytes);
}

void
tl_store_keep (TlStore *self, gpointer data, GDestroyNotify destroy)
{
  g_return_if_fail (self->destroy_kept == NULL);

  self->kept = data;
  self->destroy_kept = destroy;
}

void
tl_store_reuse (TlStore *self, gpointer pages, gsize size_bytes)
{
  for (gsize offset = 0; offset < size_bytes; offset += TL_HUGE_PAGE_BYTES)
    if (self->spare_slabs->len < MOST_SPARE_SLABS)
      g_ptr_array_add (self->spare_slabs, (guint8 *) pages + offset);
    else
      free_huge_slab ((guint8 *) pages + offset);
}

void
tl_store_trim (TlStore *self)
{
  g_ptr_array_set_size (self->spare_slabs, 0);
  tl_vector_clear (&self->draft);
  if (self->is_in_huge_slab)
    tl_pages_release (self->free_space, self->free_bytes);
}

void
tl_store_fail (TlStore *self)
{
  self->failed = TRUE;
}

gboolean
tl_store_has_failed (const TlStore *self)
{
  return self->failed;
}
