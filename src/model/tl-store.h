#pragma once

#include <glib.h>

/* Owns the bytes of sealed chunks. Nothing in a store moves, or is freed before the store is, so
 * any number of snapshots can share one. Only one thread may add to it.
 *
 * Running out of memory is sticky: writers go on as no-ops and the loader asks once per buffer,
 * which keeps error paths out of the per-event code. */
typedef struct _TlStore TlStore;

/* Both use a file of the thread's TlScope if it has one: the lasting one, or the scratch one. */
TlStore *tl_store_new (void);
TlStore *tl_store_new_scratch (void);

TlStore *tl_store_ref (TlStore *self);
void tl_store_unref (TlStore *self);

/* Returns uninitialised bytes aligned to 8, or NULL after marking the store as failed. */
gpointer tl_store_alloc (TlStore *self, gsize size_bytes);
gpointer tl_store_copy (TlStore *self, gconstpointer data, gsize size_bytes);

/* Keeps `data`, which the store's columns point into, until the store is freed. */
void tl_store_keep (TlStore *self, gpointer data, GDestroyNotify destroy);

void tl_store_fail (TlStore *self);
gboolean tl_store_has_failed (const TlStore *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlStore, tl_store_unref)
