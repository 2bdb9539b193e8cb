#include "tl-receipt.h"

#include "tl-index-cache.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The clock that stamps files ticks at least this often. */
#define TICK_US 10000

gboolean
tl_receipt_read (TlReceipt *self, const char *folder, const char *name)
{
  g_autofree char *path = g_strconcat (folder, "/", name, TL_RECEIPT_SUFFIX, NULL);
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  TlReceipt found;
  GStatBuf status;
  gboolean is_valid;

  if (fd < 0)
    return FALSE;

  is_valid = fstat (fd, &status) == 0 && S_ISREG (status.st_mode) && status.st_uid == geteuid ()
             && read (fd, &found, sizeof found) == sizeof found
             && found.index_stamp == self->index_stamp;
  if (is_valid)
    {
      memcpy (self->sources_state, found.sources_state, sizeof found.sources_state - 1);
      futimens (fd, NULL);
    }

  close (fd);
  return is_valid;
}

gboolean
tl_receipt_write (const TlReceipt *self, const char *folder, const char *name)
{
  g_autofree char *path = g_strconcat (folder, "/", name, TL_RECEIPT_SUFFIX, NULL);
  TlReceipt padded;

  memset (&padded, 0, sizeof padded);
  padded.index_stamp = self->index_stamp;
  g_strlcpy (padded.sources_state, self->sources_state, sizeof padded.sources_state);

  /* Whatever changes a file once this has returned must get a later time than those noted. */
  g_usleep (TICK_US);
  return g_mkdir_with_parents (folder, 0700) == 0
         && g_file_set_contents_full (path, (const char *) &padded, sizeof padded,
                                      G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}
