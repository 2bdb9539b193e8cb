#pragma once

#include "tl-cursor.h"
#include "tl-source.h"

/* Streams the records of one size that lie between two offsets of a measured source. Nothing else
 * may read the source meanwhile. */
typedef struct
{
  TlCursor cursor; /* the caller reads exactly one record from it after each tl_slice_next() */
  TlSource *source;
  guint64 offset_bytes; /* of the cursor's end */
  guint64 end_bytes;
  gsize record_bytes;
  gboolean big_endian;
  GError *error;
} TlSlice;

TlSlice tl_slice_make (TlSource *source,
                       guint64 begin_bytes,
                       guint64 end_bytes,
                       gsize record_bytes,
                       gboolean big_endian);
gboolean tl_slice_refill (TlSlice *self);

/* Fails if reading did. */
gboolean tl_slice_finish (TlSlice *self, GError **error);

/* Whether there is another whole record. */
static inline gboolean
tl_slice_next (TlSlice *self)
{
  return G_LIKELY (tl_cursor_get_remaining (&self->cursor) >= self->record_bytes)
         || tl_slice_refill (self);
}

/* Of the next byte. After the last record it is below `end_bytes` if the slice was cut. */
static inline guint64
tl_slice_get_offset (const TlSlice *self)
{
  return self->offset_bytes - tl_cursor_get_remaining (&self->cursor);
}
