#pragma once

#include "tl-progress.h"

/* Continues a CRC-32, which starts at 0. */
guint32 tl_crc_add (guint32 crc, gconstpointer data, gsize size_bytes);

/* Of a stretch of a file. Fails, with errno set, if it cannot be read whole or the thread's TlScope
 * is cancelled. `progress` may be NULL. */
gboolean tl_crc_of_file (int fd,
                         guint64 offset_bytes,
                         guint64 size_bytes,
                         TlProgress *progress,
                         guint32 *crc);
