#pragma once

#include "tl-store.h"

/* Takes memory from tl_pages_new() that is done with, to fill it before any that is fresh. */
void tl_store_reuse (TlStore *self, gpointer pages, gsize size_bytes);

/* Gives back the memory that was taken ahead, once little or nothing more will be added. */
void tl_store_trim (TlStore *self);
