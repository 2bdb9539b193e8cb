#include "tl-crc.h"

#include "tl-scope.h"

#include <errno.h>
#include <unistd.h>

#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#else
#include <zlib.h>
#endif

#define BLOCK_BYTES ((gsize) 128 << 10)

/* Both libraries give the same value. */
guint32
tl_crc_add (guint32 crc, gconstpointer data, gsize size_bytes)
{
  if (size_bytes == 0)
    return crc;

#ifdef HAVE_ISAL
  return crc32_gzip_refl (crc, data, size_bytes);
#else
  return (guint32) crc32_z (crc, data, size_bytes);
#endif
}

gboolean
tl_crc_of_file (int fd,
                guint64 offset_bytes,
                guint64 size_bytes,
                TlProgress *progress,
                guint32 *crc)
{
  g_autofree guint8 *block = g_malloc (BLOCK_BYTES);

  *crc = 0;
  for (guint64 done = 0; done < size_bytes;)
    {
      gssize n =
          pread (fd, block, MIN (BLOCK_BYTES, size_bytes - done), (off_t) (offset_bytes + done));

      if (n < 0 && errno == EINTR)
        continue;
      if (n < 0)
        return FALSE;
      if (n == 0 || tl_scope_is_cancelled ())
        {
          errno = n == 0 ? EIO : ECANCELED;
          return FALSE;
        }

      *crc = tl_crc_add (*crc, block, (gsize) n);
      tl_progress_advance (progress, (guint64) n);
      done += (guint64) n;
    }

  return TRUE;
}
