#pragma once

#include <glib.h>

/* Inflates a sound gzip file of one member with ISA-L, nearly twice as fast as zlib. It gives
 * up on anything else, so that what a damaged file shows does not depend on how Traceloom was
 * built. */
typedef struct _TlFastGzip TlFastGzip;

/* NULL in a build without ISA-L. It leaves the position of `fd` alone. Free with g_free(). */
TlFastGzip *tl_fast_gzip_new (int fd);

/* Returns 0 at the end, or -1 if it gives up. `file_bytes` is how far the file has been read. */
gssize tl_fast_gzip_read (TlFastGzip *self, guint8 *into, gsize size_bytes, guint64 *file_bytes);
