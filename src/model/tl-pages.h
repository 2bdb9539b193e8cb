#pragma once

#include <glib.h>

/* Memory for bulk data. Touching fresh memory in pages of 4 KiB can take a quarter of a load's
 * time, and in huge pages it takes a fifth of that. All advice is only that: where the system has
 * no huge pages, this is ordinary memory. */
#define TL_HUGE_PAGE_BYTES ((gsize) 2 << 20)

/* Zeroed bytes that start on a huge page, or NULL. The size is a multiple of a huge page. */
gpointer tl_pages_new (gsize size_bytes);
void tl_pages_free (gpointer pages, gsize size_bytes);

/* Asks for huge pages under any memory that will be filled from its start. */
void tl_pages_advise_huge (gpointer bytes, gsize size_bytes);

/* Gives back the memory under an unused end of what tl_pages_new() made. It stays usable. */
void tl_pages_release (gpointer bytes, gsize size_bytes);
