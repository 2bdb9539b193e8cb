#pragma once

#include <glib.h>

/* How far a load has come, in bytes of its files. Any thread may use it. */
typedef struct _TlProgress TlProgress;

TlProgress *tl_progress_new (void);
TlProgress *tl_progress_ref (TlProgress *self);
void tl_progress_unref (TlProgress *self);

/* Both accept NULL. */
void tl_progress_expect (TlProgress *self, guint64 size_bytes);
void tl_progress_advance (TlProgress *self, guint64 size_bytes);

/* Returns the fraction that is done, and the expected size if asked. */
double tl_progress_get_fraction (TlProgress *self, guint64 *total_bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlProgress, tl_progress_unref)
