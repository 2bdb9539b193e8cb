#include "tl-progress.h"

struct _TlProgress
{
  GMutex lock;
  guint64 total_bytes;
  guint64 done_bytes;
};

static void
add (TlProgress *self, guint64 total_bytes, guint64 done_bytes)
{
  if (self == NULL)
    return;

  g_mutex_lock (&self->lock);
  self->total_bytes += total_bytes;
  self->done_bytes += done_bytes;
  g_mutex_unlock (&self->lock);
}

static void
clear_progress (gpointer data)
{
  g_mutex_clear (&((TlProgress *) data)->lock);
}

TlProgress *
tl_progress_new (void)
{
  TlProgress *self = g_atomic_rc_box_new0 (TlProgress);

  g_mutex_init (&self->lock);
  return self;
}

TlProgress *
tl_progress_ref (TlProgress *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
tl_progress_unref (TlProgress *self)
{
  g_atomic_rc_box_release_full (self, clear_progress);
}

void
tl_progress_expect (TlProgress *self, guint64 size_bytes)
{
  add (self, size_bytes, 0);
}

void
tl_progress_advance (TlProgress *self, guint64 size_bytes)
{
  add (self, 0, size_bytes);
}

double
tl_progress_get_fraction (TlProgress *self, guint64 *total_bytes)
{
  guint64 total, done;

  g_mutex_lock (&self->lock);
  total = self->total_bytes;
  done = MIN (self->done_bytes, total);
  g_mutex_unlock (&self->lock);

  if (total_bytes != NULL)
    *total_bytes = total;
  return total > 0 ? (double) done / (double) total : 0;
}
