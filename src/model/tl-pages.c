#include "tl-pages.h"

#include <sys/mman.h>
#include <unistd.h>

static gsize
get_bytes_before (gconstpointer address, gsize alignment_bytes)
{
  return (guintptr) address % alignment_bytes;
}

static gsize
get_bytes_until (gconstpointer address, gsize alignment_bytes)
{
  return (alignment_bytes - get_bytes_before (address, alignment_bytes)) % alignment_bytes;
}

gpointer
tl_pages_new (gsize size_bytes)
{
  guint8 *mapping = mmap (NULL, size_bytes + TL_HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  gsize head_bytes = get_bytes_until (mapping, TL_HUGE_PAGE_BYTES);

  if (mapping == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
    return NULL;

  if (head_bytes > 0)
    munmap (mapping, head_bytes);
  munmap (mapping + head_bytes + size_bytes, TL_HUGE_PAGE_BYTES - head_bytes);
  return mapping + head_bytes;
}

void
tl_pages_free (gpointer pages, gsize size_bytes)
{
  if (pages != NULL)
    munmap (pages, size_bytes);
}

/* Whole pages are advised, or malloc's mapping would be split, and realloc() would have to copy. */
void
tl_pages_advise_huge (gpointer bytes, gsize size_bytes)
{
#ifdef MADV_HUGEPAGE
  gsize head_bytes = get_bytes_before (bytes, (gsize) sysconf (_SC_PAGESIZE));

  madvise ((guint8 *) bytes - head_bytes, head_bytes + size_bytes, MADV_HUGEPAGE);
#endif
}

void
tl_pages_release (gpointer bytes, gsize size_bytes)
{
  gsize head_bytes = get_bytes_until (bytes, (gsize) sysconf (_SC_PAGESIZE));

  if (size_bytes <= head_bytes)
    return;

#ifdef MADV_NOHUGEPAGE
  madvise ((guint8 *) bytes + head_bytes, size_bytes - head_bytes, MADV_NOHUGEPAGE);
#endif
  madvise ((guint8 *) bytes + head_bytes, size_bytes - head_bytes, MADV_DONTNEED);
}
