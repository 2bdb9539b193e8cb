#include "tl-spill.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The file is mapped in windows as it grows. They overlap, so that whatever starts in one also ends
 * in it. */
#define WINDOW_BYTES ((guint64) 128 << 20)
#define MAPPING_BYTES (WINDOW_BYTES + TL_SPILL_MOST_MAPPED_BYTES)

/* Other programs suffer when a disk is full to the last byte. */
#define LEAST_FREE_BYTES (2 * WINDOW_BYTES)

struct _TlSpill
{
  int fd;
  int failure; /* atomic */
  guint64 most_bytes;

  GMutex lock;
  guint64 length_bytes;
  GPtrArray *windows;
  guint last_found;
};

static gboolean
fail (TlSpill *self, int code)
{
  g_atomic_int_compare_and_exchange (&self->failure, 0, code);
  return FALSE;
}

static void
unmap_window (gpointer window)
{
  munmap (window, MAPPING_BYTES);
}

static gboolean
add_window (TlSpill *self)
{
  struct statvfs disk;
  gpointer window;

  if (self->windows->len > 0 && fstatvfs (self->fd, &disk) == 0 && disk.f_blocks > 0
      && (guint64) disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES)
    return fail (self, ENOSPC);

  window = mmap (NULL, MAPPING_BYTES, PROT_READ, MAP_SHARED, self->fd,
                 (off_t) (self->windows->len * WINDOW_BYTES));
  if (window == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
    return fail (self, errno);

  g_ptr_array_add (self->windows, window);
  return TRUE;
}

/* Returns the address of the bytes, or NULL. */
static gconstpointer
reserve (TlSpill *self, gsize size_bytes, guint64 *offset_bytes)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  *offset_bytes = self->length_bytes;
  if (*offset_bytes + size_bytes > self->most_bytes)
    fail (self, EFBIG);
  while (tl_spill_get_failure (self) == 0 && self->windows->len <= *offset_bytes / WINDOW_BYTES)
    add_window (self);
  if (tl_spill_get_failure (self) != 0)
    return NULL;

  self->length_bytes += (size_bytes + 7) & ~(gsize) 7;
  return (const guint8 *) self->windows->pdata[*offset_bytes / WINDOW_BYTES]
         + *offset_bytes % WINDOW_BYTES;
}

static void
clear_spill (gpointer data)
{
  TlSpill *self = data;

  g_ptr_array_unref (self->windows);
  g_mutex_clear (&self->lock);
  close (self->fd);
}

TlSpill *
tl_spill_new (int fd)
{
  TlSpill *self = g_atomic_rc_box_new0 (TlSpill);
  struct rlimit limit;

  /* Writing beyond this limit would raise SIGXFSZ. */
  self->most_bytes = getrlimit (RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : G_MAXUINT64;
  self->fd = fd;
  self->windows = g_ptr_array_new_with_free_func (unmap_window);
  g_mutex_init (&self->lock);
  return self;
}

TlSpill *
tl_spill_ref (TlSpill *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
tl_spill_unref (TlSpill *self)
{
  g_atomic_rc_box_release_full (self, clear_spill);
}

gboolean
tl_spill_rewrite (TlSpill *self, gconstpointer data, gsize size_bytes, guint64 offset_bytes)
{
  for (gsize done = 0; done < size_bytes;)
    {
      gssize n = pwrite (self->fd, (const guint8 *) data + done, size_bytes - done,
                         (off_t) (offset_bytes + done));

      if (n > 0)
        done += (gsize) n;
      else if (n == 0 || errno != EINTR)
        return fail (self, n == 0 ? ENOSPC : errno);
    }

  return TRUE;
}

gboolean
tl_spill_append (TlSpill *self, gconstpointer data, gsize size_bytes, guint64 *offset_bytes)
{
  guint64 offset;

  if (reserve (self, size_bytes, &offset) == NULL)
    return FALSE;

  if (offset_bytes != NULL)
    *offset_bytes = offset;
  return tl_spill_rewrite (self, data, size_bytes, offset);
}

gconstpointer
tl_spill_add (TlSpill *self, gconstpointer data, gsize size_bytes)
{
  guint64 offset_bytes;
  gconstpointer address = reserve (self, size_bytes, &offset_bytes);

  g_assert (size_bytes <= TL_SPILL_MOST_MAPPED_BYTES);
  return address != NULL && tl_spill_rewrite (self, data, size_bytes, offset_bytes) ? address
                                                                                    : NULL;
}

gboolean
tl_spill_find (TlSpill *self, gconstpointer address, guint64 *offset_bytes)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (guint i = 0; i < self->windows->len; i++)
    {
      guint window = (self->last_found + i) % self->windows->len;
      guintptr inside_bytes = (guintptr) address - (guintptr) self->windows->pdata[window];

      if (inside_bytes < WINDOW_BYTES)
        {
          self->last_found = window;
          *offset_bytes = window * WINDOW_BYTES + inside_bytes;
          return TRUE;
        }
    }

  return FALSE;
}

guint64
tl_spill_get_length (TlSpill *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->length_bytes;
}

int
tl_spill_get_fd (TlSpill *self)
{
  return self->fd;
}

int
tl_spill_get_failure (TlSpill *self)
{
  return g_atomic_int_get (&self->failure);
}
