#pragma once

#include <glib.h>

/* A file that takes bulk data in place of memory. Bytes go in by write(), so a full disk is an
 * error and no signal, and are read back through a mapping, so the system may drop them from memory
 * at any time. Any thread may add to it. After a failure nothing more is added, and what was added
 * before stays readable. */
typedef struct _TlSpill TlSpill;

#define TL_SPILL_MOST_MAPPED_BYTES ((gsize) 1 << 20)

/* Takes `fd`, which is an empty file that is open for reading and writing. */
TlSpill *tl_spill_new (int fd);
TlSpill *tl_spill_ref (TlSpill *self);
void tl_spill_unref (TlSpill *self);

/* Appends bytes at a multiple of 8. `offset_bytes` may be NULL. */
gboolean tl_spill_append (TlSpill *self,
                          gconstpointer data,
                          gsize size_bytes,
                          guint64 *offset_bytes);

/* Appends at most TL_SPILL_MOST_MAPPED_BYTES, and returns where they can be read for as long as the
 * spill lives, or NULL. */
gconstpointer tl_spill_add (TlSpill *self, gconstpointer data, gsize size_bytes);

/* Replaces bytes that were appended. */
gboolean tl_spill_rewrite (TlSpill *self,
                           gconstpointer data,
                           gsize size_bytes,
                           guint64 offset_bytes);

/* Whether tl_spill_add() returned that address, and if so where in the file it is. */
gboolean tl_spill_find (TlSpill *self, gconstpointer address, guint64 *offset_bytes);

/* The offset that the next bytes will get. */
guint64 tl_spill_get_length (TlSpill *self);
int tl_spill_get_fd (TlSpill *self);

/* The errno of the first failure, or 0. */
int tl_spill_get_failure (TlSpill *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSpill, tl_spill_unref)
