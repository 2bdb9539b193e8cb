#pragma once

#include <glib.h>
#include <string.h>

/* Reads integers and strings from untrusted bytes. A read past the end gives zero and sets
 * `overrun`, which stays set: decode a whole record, then check once before using it. */
typedef struct
{
  const guint8 *next;
  const guint8 *end;
  gboolean swap; /* the bytes are not in this machine's order */
  gboolean overrun;
} TlCursor;

static inline TlCursor
tl_cursor_make (const guint8 *bytes, gsize size_bytes, gboolean big_endian)
{
  return (TlCursor){ bytes, bytes + size_bytes,
                     (big_endian != FALSE) != (G_BYTE_ORDER == G_BIG_ENDIAN), FALSE };
}

static inline gsize
tl_cursor_get_remaining (const TlCursor *self)
{
  return (gsize) (self->end - self->next);
}

/* Steps over bytes and returns them, or NULL. */
static inline const guint8 *
tl_cursor_take (TlCursor *self, gsize size_bytes)
{
  if (G_UNLIKELY (size_bytes > tl_cursor_get_remaining (self)))
    {
      self->next = self->end;
      self->overrun = TRUE;
      return NULL;
    }

  self->next += size_bytes;
  return self->next - size_bytes;
}

static inline void
tl_cursor_copy (TlCursor *self, gpointer into, gsize size_bytes)
{
  const guint8 *bytes = tl_cursor_take (self, size_bytes);

  if (G_LIKELY (bytes != NULL))
    memcpy (into, bytes, size_bytes);
}

static inline guint8
tl_cursor_read_u8 (TlCursor *self)
{
  guint8 value = 0;

  tl_cursor_copy (self, &value, sizeof value);
  return value;
}

static inline guint16
tl_cursor_read_u16 (TlCursor *self)
{
  guint16 value = 0;

  tl_cursor_copy (self, &value, sizeof value);
  return self->swap ? GUINT16_SWAP_LE_BE (value) : value;
}

static inline guint32
tl_cursor_read_u32 (TlCursor *self)
{
  guint32 value = 0;

  tl_cursor_copy (self, &value, sizeof value);
  return self->swap ? GUINT32_SWAP_LE_BE (value) : value;
}

static inline guint64
tl_cursor_read_u64 (TlCursor *self)
{
  guint64 value = 0;

  tl_cursor_copy (self, &value, sizeof value);
  return self->swap ? GUINT64_SWAP_LE_BE (value) : value;
}

static inline double
tl_cursor_read_f64 (TlCursor *self)
{
  guint64 bits = tl_cursor_read_u64 (self);
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

/* Returns the bytes up to a NUL, in place; they need not be UTF-8. */
static inline const char *
tl_cursor_read_string (TlCursor *self)
{
  const guint8 *nul = memchr (self->next, 0, tl_cursor_get_remaining (self));
  const guint8 *text =
      tl_cursor_take (self, nul != NULL ? (gsize) (nul - self->next) + 1 : G_MAXSIZE);

  return text != NULL ? (const char *) text : "";
}
