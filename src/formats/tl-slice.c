#include "tl-slice.h"

TlSlice
tl_slice_make (TlSource *source,
               guint64 begin_bytes,
               guint64 end_bytes,
               gsize record_bytes,
               gboolean big_endian)
{
  return (TlSlice){ tl_cursor_make ((const guint8 *) "", 0, big_endian),
                    source,
                    begin_bytes,
                    MAX (begin_bytes, end_bytes),
                    record_bytes,
                    big_endian,
                    NULL };
}

gboolean
tl_slice_refill (TlSlice *self)
{
  guint64 offset_bytes = tl_slice_get_offset (self);
  const guint8 *bytes;
  gsize size_bytes;

  if (self->error != NULL || self->end_bytes - offset_bytes < self->record_bytes)
    return FALSE;

  bytes =
      tl_source_peek_at (self->source, offset_bytes, self->record_bytes, &size_bytes, &self->error);
  if (bytes == NULL)
    return FALSE;

  size_bytes = (gsize) MIN (size_bytes, self->end_bytes - offset_bytes);
  self->cursor = tl_cursor_make (bytes, size_bytes, self->big_endian);
  self->offset_bytes = offset_bytes + size_bytes;
  return size_bytes >= self->record_bytes;
}

gboolean
tl_slice_finish (TlSlice *self, GError **error)
{
  if (self->error == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}
