#pragma once

#include "tl-store.h"

/* A chunk is filled in the place that the first returns, and then lives, unchanged, in the place
 * that the second returns. Both return NULL after marking the store as failed. */
gpointer tl_store_begin_chunk (TlStore *self, gsize size_bytes);
gconstpointer tl_store_end_chunk (TlStore *self, gconstpointer chunk, gsize size_bytes);

/* Takes memory from tl_pages_new() that is done with, to fill it before any that is fresh. */
void tl_store_reuse (TlStore *self, gpointer pages, gsize size_bytes);

/* Gives back the memory that was taken ahead, once little or nothing more will be added. */
void tl_store_trim (TlStore *self);
