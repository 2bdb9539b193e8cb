#include "tl-otf2-check.h"

#include "tl-scope.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <otf2/otf2.h>

#define CHUNK_HEADER_BYTES 18
#define LARGEST_ANCHOR_BYTES ((gsize) 1 << 20)
#define MOST_ATTRIBUTES 1024
#define BIG_ENDIAN_MARK 0x23
#define LITTLE_ENDIAN_MARK 0x42

/* First bytes of records. The last two only in files of events. */
enum
{
  END_OF_CHUNK = 0,
  END_OF_FILE = 2,
  CHUNK_HEADER = 3,
  TIME = 5,
  ATTRIBUTES = 6,
};

typedef struct
{
  const guint8 *next;
  const guint8 *end;
  gboolean is_big_endian;
} Bytes;

/* The fields of the records that have a string or an array, up to its end. A letter is a byte, a
 * packed number, a string, a value after its type, or a map of ids. What follows B or N is repeated
 * as often as that byte or number says. */
#define ARRAYS [10] = "ns", [18] = "nnbNn", [20] = "nBn", [31] = "nnnBn", [32] = "nnBn"
static const char *const layouts[][256] = {
  [TL_OTF2_GLOBAL_FILE] = { [8] = "bnnbnBbv", ARRAYS },
  [TL_OTF2_LOCAL_FILE] = { [5] = "bm", ARRAYS },
  [TL_OTF2_EVENT_FILE] = { [ATTRIBUTES] = "Nnv", [31] = "nBbn", [83] = "nNn" },
};

/* Events that are one packed number, with no length before it. */
static const guint8 is_bare[256] = {
  [12] = 1, [13] = 1, [16] = 1, [17] = 1, [20] = 1, [21] = 1, [24] = 1, [28] = 1, [29] = 1, [30] = 1
};

static inline gboolean
skip (Bytes *self, guint64 size_bytes)
{
  if (size_bytes > (guint64) (self->end - self->next))
    return FALSE;

  self->next += size_bytes;
  return TRUE;
}

static gboolean
read_fixed (Bytes *self, guint size_bytes, guint64 *number)
{
  const guint8 *start = self->next;

  *number = 0;
  if (!skip (self, size_bytes))
    return FALSE;

  for (guint i = 0; i < size_bytes; i++)
    *number = *number << 8 | start[self->is_big_endian ? i : size_bytes - 1 - i];
  return TRUE;
}

/* A byte says how many follow; 255 stands for the greatest number. */
static inline gboolean
skip_packed (Bytes *self)
{
  return skip (self, 1)
         && (self->next[-1] <= 8 ? skip (self, self->next[-1]) : self->next[-1] == G_MAXUINT8);
}

static gboolean
read_packed (Bytes *self, guint64 *number)
{
  Bytes digits = *self;

  *number = G_MAXUINT64;
  return skip_packed (self)
         && (*digits.next++ == G_MAXUINT8 || read_fixed (&digits, digits.next[-1], number));
}

static gboolean
skip_string (Bytes *self)
{
  const guint8 *end = memchr (self->next, '\0', (gsize) (self->end - self->next));

  return end != NULL && skip (self, (guint64) (end + 1 - self->next));
}

static gboolean
skip_value (Bytes *self)
{
  static const guint8 fixed_bytes[256] = {
    [OTF2_TYPE_UINT8] = 1, [OTF2_TYPE_INT8] = 1,  [OTF2_TYPE_UINT16] = 2,
    [OTF2_TYPE_INT16] = 2, [OTF2_TYPE_FLOAT] = 4, [OTF2_TYPE_DOUBLE] = 8,
  };

  return skip (self, 1)
         && (fixed_bytes[self->next[-1]] > 0 ? skip (self, fixed_bytes[self->next[-1]])
                                             : skip_packed (self));
}

/* Writers keep a sparse map sorted. The library would take quadratic time to sort it. */
static gboolean
skip_map (Bytes *self)
{
  guint64 count, mode, id, previous = 0;

  if (!read_packed (self, &count) || !read_fixed (self, 1, &mode))
    return FALSE;

  for (guint64 i = 0; i < count; i++, previous = id)
    {
      id = i;
      if ((mode != OTF2_ID_MAP_DENSE && !read_packed (self, &id)) || id < previous
          || !skip_packed (self))
        return FALSE;
    }

  return TRUE;
}

static gboolean
skip_field (Bytes *self, char field)
{
  return field == 'n'   ? skip_packed (self)
         : field == 'b' ? skip (self, 1)
         : field == 'v' ? skip_value (self)
         : field == 's' ? skip_string (self)
                        : skip_map (self);
}

static gboolean
has_layout (Bytes record, const char *layout, guint64 most_elements)
{
  guint64 count;

  for (; g_ascii_islower (*layout); layout++)
    if (!skip_field (&record, *layout))
      return FALSE;
  if (*layout == '\0')
    return TRUE;
  if (!(*layout == 'B' ? read_fixed (&record, 1, &count) : read_packed (&record, &count))
      || count > most_elements)
    return FALSE;

  for (guint64 i = 0; i < count; i++)
    for (const char *field = layout + 1; *field != '\0'; field++)
      if (!skip_field (&record, *field))
        return FALSE;
  return TRUE;
}

/* With the record's first byte just read. A length of 255 is followed by the true one. */
static gboolean
skip_record (Bytes *self, TlOtf2FileKind kind)
{
  guint type = self->next[-1];
  guint64 size_bytes;

  if (type <= (kind == TL_OTF2_EVENT_FILE ? TIME : TIME - 1) || !read_fixed (self, 1, &size_bytes)
      || (size_bytes == G_MAXUINT8 && !read_fixed (self, 8, &size_bytes))
      || !skip (self, size_bytes))
    return FALSE;

  return layouts[kind][type] == NULL
         || has_layout ((Bytes){ self->next - size_bytes, self->next, self->is_big_endian },
                        layouts[kind][type], type == ATTRIBUTES ? MOST_ATTRIBUTES : G_MAXUINT32);
}

static gboolean
read_byte_order (Bytes *self)
{
  if (!skip (self, 2) || self->next[-2] != CHUNK_HEADER)
    return FALSE;

  self->is_big_endian = self->next[-1] == BIG_ENDIAN_MARK;
  return self->is_big_endian || self->next[-1] == LITTLE_ENDIAN_MARK;
}

/* Returns the byte that ends the chunk, or -1 with `chunk` at a record that is not sound. */
static int
walk_chunk (Bytes *chunk, TlOtf2FileKind kind, guint64 *n_records)
{
  Bytes bytes = *chunk;
  gboolean has_events = kind == TL_OTF2_EVENT_FILE, has_attributes = FALSE;

  if (!read_byte_order (&bytes) || !skip (&bytes, CHUNK_HEADER_BYTES - 2))
    return -1;

  for (;;)
    {
      guint type;

      chunk->next = bytes.next;
      if (!skip (&bytes, 1) || (has_events && bytes.next[-1] == TIME && !skip (&bytes, 9)))
        return -1;

      type = bytes.next[-1];
      if (type == END_OF_CHUNK || type == END_OF_FILE)
        return (int) type;
      if (has_events && is_bare[type]
              ? !skip_packed (&bytes)
              : (has_attributes && type == ATTRIBUTES) || !skip_record (&bytes, kind))
        return -1;

      has_attributes = has_events && type == ATTRIBUTES;
      *n_records += !has_attributes;
    }
}

/* Only a regular file: a named pipe would never open. */
static FILE *
open_file (const char *path, guint64 *size_bytes)
{
  GStatBuf status;

  tl_scope_note_path (path);
  errno = EINVAL;
  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return NULL;

  *size_bytes = (guint64) status.st_size;
  return g_fopen (path, "rbe");
}

static gboolean
is_chunk_size (guint64 size_bytes)
{
  return size_bytes >= OTF2_CHUNK_SIZE_MIN && size_bytes <= OTF2_CHUNK_SIZE_MAX;
}

/* `storage` is the substrate and the compression. */
static gboolean
walk_anchor (Bytes *self, TlOtf2Anchor *anchor, guint64 storage[2])
{
  guint64 revision, n_properties = 0;

  if (!read_byte_order (self) || !skip (self, 5) || memcmp (self->next - 5, "OTF2", 5) != 0
      || !read_fixed (self, 1, &revision) || revision == 0 || !skip (self, 4)
      || !read_fixed (self, 8, &anchor->event_chunk_bytes)
      || !is_chunk_size (anchor->event_chunk_bytes)
      || !read_fixed (self, 8, &anchor->definition_chunk_bytes)
      || !is_chunk_size (anchor->definition_chunk_bytes) || !read_fixed (self, 1, &storage[0])
      || !read_fixed (self, 1, &storage[1]) || !skip (self, 16) || !skip_string (self)
      || !skip_string (self) || !skip_string (self)
      || (revision > 1 && !read_fixed (self, 4, &n_properties)))
    return FALSE;

  for (guint64 i = 0; i < 2 * n_properties; i++)
    if (!skip_string (self))
      return FALSE;
  return skip (self, revision > 2   ? 16
                     : revision > 1 ? 8
                                    : 0)
         && skip (self, 1) && (revision > 3 || self->next[-1] == END_OF_FILE);
}

gboolean
tl_otf2_check_anchor (const char *path, TlOtf2Anchor *anchor, GError **error)
{
  g_autofree guint8 *start = g_malloc (LARGEST_ANCHOR_BYTES);
  guint64 size_bytes, storage[2];
  FILE *file = open_file (path, &size_bytes);
  Bytes bytes = { start, start, FALSE };

  if (file == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
      return FALSE;
    }

  bytes.end += fread (start, 1, LARGEST_ANCHOR_BYTES, file);
  fclose (file);
  if (!walk_anchor (&bytes, anchor, storage))
    g_set_error (error, TL_ERROR, TL_ERROR_DAMAGED,
                 _ ("The anchor is cut off or damaged near byte %u"), (guint) (bytes.next - start));
  else if (storage[0] != OTF2_SUBSTRATE_POSIX || storage[1] != OTF2_COMPRESSION_NONE)
    g_set_error_literal (error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                         _ ("This archive is compressed or kept in SIONlib containers. Only "
                            "archives of plain files can be read"));
  else
    return TRUE;
  return FALSE;
}

TlOtf2Soundness
tl_otf2_check_file (const char *path,
                    TlOtf2FileKind kind,
                    const TlOtf2Anchor *anchor,
                    GCancellable *cancellable)
{
  guint64 chunk_bytes =
      kind == TL_OTF2_EVENT_FILE ? anchor->event_chunk_bytes : anchor->definition_chunk_bytes;
  TlOtf2Soundness found = { 0 };
  FILE *file = open_file (path, &found.size_bytes);
  gsize buffer_bytes = (gsize) MIN (chunk_bytes, found.size_bytes + 1);
  g_autofree guint8 *buffer = g_try_malloc (buffer_bytes);
  int ending = END_OF_CHUNK;

  if (file == NULL)
    return found;

  found.exists = TRUE;
  for (guint64 offset_bytes = 0;
       buffer != NULL && ending == END_OF_CHUNK && !g_cancellable_is_cancelled (cancellable);
       offset_bytes += chunk_bytes)
    {
      Bytes chunk = { buffer, buffer + fread (buffer, 1, buffer_bytes, file), FALSE };

      ending = walk_chunk (&chunk, kind, &found.n_records);
      found.fault_offset_bytes =
          ending == END_OF_FILE
              ? TL_NO_OFFSET
              : MIN (offset_bytes + (guint64) (chunk.next - buffer), found.size_bytes);
    }

  fclose (file);
  return found;
}
