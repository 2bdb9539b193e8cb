#pragma once

#include <glib.h>

/* What readers keep from one load of a growing trace to the next, so as to decode only the bytes
 * that were appended. One load at a time may use it. */
typedef struct _TlTail TlTail;

TlTail *tl_tail_new (void);
void tl_tail_free (TlTail *self);

/* For readers, on any thread. Taking gives NULL if nothing was kept for the file, or for no tail.
 */
gpointer tl_tail_take (TlTail *self, const char *path);
void tl_tail_keep (TlTail *self, const char *path, gpointer state, GDestroyNotify destroy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTail, tl_tail_free)
