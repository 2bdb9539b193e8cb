#include "tl-source.h"

#include "tl-archive.h"
#include "tl-fast-gzip.h"
#include "tl-scope.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Small enough to stay in the processor's cache between being read and being parsed. */
#define BLOCK_BYTES ((gsize) 64 << 10)

/* ISA-L copies the first 64 KiB of each piece that it inflates, so pieces grow to this. */
#define INFLATED_BLOCK_BYTES ((gsize) 256 << 10)
#define GZIP_WINDOW_BITS (15 + 16)
#define MAGIC_BYTES 10
#define MARK_BYTES 256

/* A file may expand to the greater of these. Real traces stay below 50 times. */
#define FREE_EXPANSION_BYTES ((guint64) 256 << 20)
#define MOST_EXPANSION 300

typedef struct
{
  z_stream stream;
  gboolean between_members;
  TlFastGzip *fast;    /* until it gives up */
  guint64 given_bytes; /* by `fast`; zlib then passes over these */
  guint8 input[BLOCK_BYTES];
} Inflater;

struct _TlSource
{
  char *path;
  char *name;
  int fd;
  guint64 file_bytes; /* when it was opened */
  guint64 read_bytes;
  guint64 counted_bytes; /* as progress */
  TlProgress *progress;
  GCancellable *cancellable;

  Inflater *inflater;
  TlArchive *archive; /* instead, for anything but a single layer of gzip */
  guint8 *archive_input;
  guint64 expanded_bytes;
  const char *damage;
  gboolean ended;
  gboolean line_was_cut;

  guint8 *buffer; /* has a byte beyond `capacity`, for a line's NUL */
  gsize capacity;
  gsize start;
  gsize end;
  guint64 offset;
};

static inline gboolean
is_compressed (const TlSource *self)
{
  return self->inflater != NULL || self->archive != NULL;
}

static void
count_progress (TlSource *self, guint64 offset)
{
  if (offset > self->counted_bytes)
    tl_progress_advance (self->progress, offset - self->counted_bytes);
  self->counted_bytes = MAX (self->counted_bytes, offset);
}

static gssize
read_file (TlSource *self, guint8 *into, gsize size_bytes, GError **error)
{
  gssize n_read;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return -1;

  do
    n_read = read (self->fd, into, size_bytes);
  while (n_read < 0 && errno == EINTR);

  if (n_read < 0 || (n_read == 0 && self->read_bytes < self->file_bytes))
    {
      tl_source_fail (self, error, TL_ERROR_UNREADABLE, "%s",
                      n_read < 0 ? g_strerror (errno)
                                 : _ ("The file became shorter while it was being read"));
      return -1;
    }

  self->read_bytes += (guint64) n_read;
  count_progress (self, self->read_bytes);
  return n_read;
}

/* Between the members of a gzip file: skips the zeros that tapes and some copiers pad with. */
static void
begin_member (Inflater *inflater)
{
  z_stream *stream = &inflater->stream;

  for (; stream->avail_in > 0 && *stream->next_in == 0; stream->avail_in--)
    stream->next_in++;

  if (stream->avail_in > 0)
    {
      inflateReset (stream);
      inflater->between_members = FALSE;
    }
}

static gssize
read_with_zlib (TlSource *self, guint8 *into, gsize size_bytes, GError **error)
{
  Inflater *inflater = self->inflater;
  z_stream *stream = &inflater->stream;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return -1;

  stream->next_out = into;
  stream->avail_out = (uInt) size_bytes;

  while (stream->avail_out == size_bytes && self->damage == NULL)
    {
      gboolean at_end = FALSE;
      int status;

      if (stream->avail_in == 0)
        {
          gssize n_read = read_file (self, inflater->input, BLOCK_BYTES, error);

          if (n_read < 0)
            return -1;
          at_end = n_read == 0;
          stream->next_in = inflater->input;
          stream->avail_in = (uInt) n_read;
        }

      if (inflater->between_members)
        begin_member (inflater);
      if (inflater->between_members && at_end)
        break;
      if (inflater->between_members)
        continue;

      status = inflate (stream, Z_NO_FLUSH);
      if (status == Z_STREAM_END)
        inflater->between_members = TRUE;
      else if (status == Z_BUF_ERROR)
        self->damage = _ ("The gzip stream is cut off");
      else if (status != Z_OK)
        self->damage = _ ("The gzip stream is corrupt; what came before the fault is shown");
    }

  return (gssize) (size_bytes - stream->avail_out);
}

static gssize
read_inflated (TlSource *self, guint8 *into, gsize size_bytes, GError **error)
{
  Inflater *inflater = self->inflater;
  guint64 offset = 0;
  gssize n_read;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return -1;

  n_read =
      inflater->fast != NULL ? tl_fast_gzip_read (inflater->fast, into, size_bytes, &offset) : -1;
  count_progress (self, offset);
  if (n_read >= 0)
    {
      inflater->given_bytes += (guint64) n_read;
      return n_read;
    }

  g_clear_pointer (&inflater->fast, g_free);
  for (; inflater->given_bytes > 0; inflater->given_bytes -= (guint64) n_read)
    {
      n_read = read_with_zlib (self, into, (gsize) MIN (size_bytes, inflater->given_bytes), error);
      if (n_read <= 0)
        return n_read;
    }

  return read_with_zlib (self, into, size_bytes, error);
}

static const guint8 *
feed_archive (gpointer user_data, gsize *size_bytes, GError **error)
{
  TlSource *self = user_data;
  gssize n_read = read_file (self, self->archive_input, BLOCK_BYTES, error);

  *size_bytes = (gsize) MAX (n_read, 0);
  return n_read >= 0 ? self->archive_input : NULL;
}

/* Returns 0, or -1 on an error. */
static gssize
end_archive (TlSource *self, GError **error)
{
  gboolean is_damaged;

  if (!tl_archive_check (self->archive, &is_damaged, error))
    return -1;

  if (is_damaged)
    self->damage = _ ("The compressed data is cut off or corrupt");
  return 0;
}

static gssize
read_archive (TlSource *self, guint8 *into, gsize size_bytes, GError **error)
{
  gsize n_read;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return -1;

  /* A read that meets damage gives nothing, so each is kept short. */
  n_read = tl_archive_read (self->archive, into, MIN (size_bytes, BLOCK_BYTES));
  return n_read > 0 ? (gssize) n_read : end_archive (self, error);
}

static gssize
read_expanded (TlSource *self, guint8 *into, gsize size_bytes, GError **error)
{
  gssize n_read =
      (self->archive != NULL ? read_archive : read_inflated) (self, into, size_bytes, error);

  self->expanded_bytes += (guint64) MAX (n_read, 0);
  return n_read < 0 || tl_source_check_expansion (self, self->expanded_bytes, error) ? n_read : -1;
}

static gboolean
make_room (TlSource *self, gsize wanted_bytes, GError **error)
{
  memmove (self->buffer, self->buffer + self->start, self->end - self->start);
  self->end -= self->start;
  self->start = 0;

  if (self->inflater != NULL && self->offset >= INFLATED_BLOCK_BYTES)
    wanted_bytes = MAX (wanted_bytes, INFLATED_BLOCK_BYTES);
  if (wanted_bytes > self->capacity)
    {
      gsize capacity = MAX (wanted_bytes, self->capacity * 2);
      guint8 *buffer = g_try_realloc (self->buffer, capacity + 1);

      if (buffer == NULL)
        return tl_error_no_memory (error);
      self->buffer = buffer;
      self->capacity = capacity;
    }

  return TRUE;
}

static void
free_inflater (Inflater *inflater)
{
  inflateEnd (&inflater->stream);
  g_free (inflater->fast);
  g_free (inflater);
}

static gboolean
is_gzip (const guint8 *head, gsize head_bytes)
{
  return head_bytes >= 2 && head[0] == 0x1f && head[1] == 0x8b;
}

static gboolean
open_archive (TlSource *self, GError **error)
{
  TlMember member;

  g_clear_pointer (&self->inflater, free_inflater);
  lseek (self->fd, 0, SEEK_SET);
  self->read_bytes = self->expanded_bytes = self->end = 0;
  self->damage = NULL;

  self->archive_input = g_malloc (BLOCK_BYTES);
  self->archive = tl_archive_new (TL_ARCHIVE_STREAM, feed_archive, self, error);
  if (self->archive == NULL)
    {
      tl_prefix_error_with_path (error, self->path);
      return FALSE;
    }

  self->ended = !tl_archive_next (self->archive, &member);
  return !self->ended || end_archive (self, error) == 0;
}

/* Some profilers write gzip under a name that does not say so, and then it gets gzipped again. */
static gboolean
detect_compression (TlSource *self, GError **error)
{
  guint8 magic[MAGIC_BYTES];
  gssize n_read = pread (self->fd, magic, sizeof magic, 0);
  gsize head_bytes = (gsize) MAX (n_read, 0);
  const guint8 *head;

  if (tl_archive_sniff_stream (magic, head_bytes))
    return open_archive (self, error);
  if (!is_gzip (magic, head_bytes))
    return TRUE;

  self->inflater = g_new0 (Inflater, 1);
  self->inflater->fast = tl_fast_gzip_new (self->fd);
  if (inflateInit2 (&self->inflater->stream, GZIP_WINDOW_BITS) != Z_OK)
    return tl_error_no_memory (error);

  head = tl_source_peek (self, MAGIC_BYTES, &head_bytes, error);
  if (head == NULL)
    return FALSE;
  return !(is_gzip (head, head_bytes) || tl_archive_sniff_stream (head, head_bytes))
         || open_archive (self, error);
}

TlSource *
tl_source_open (const char *path, TlProgress *progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlSource) self = g_new0 (TlSource, 1);
  struct stat status;

  self->path = g_strdup (path);
  self->name = g_filename_display_basename (path);
  self->progress = progress;
  self->cancellable = cancellable;
  self->capacity = BLOCK_BYTES;
  self->buffer = g_malloc (BLOCK_BYTES + 1);

  tl_scope_note_path (path);

  /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
  self->fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (self->fd < 0 || fstat (self->fd, &status) != 0)
    {
      tl_source_fail (self, error, TL_ERROR_UNREADABLE, "%s", g_strerror (errno));
      return NULL;
    }

  if (!S_ISREG (status.st_mode))
    {
      tl_source_fail (self, error, TL_ERROR_UNREADABLE, _ ("This is not a regular file"));
      return NULL;
    }

  self->file_bytes = (guint64) status.st_size;
  return detect_compression (self, error) ? g_steal_pointer (&self) : NULL;
}

void
tl_source_free (TlSource *self)
{
  g_clear_pointer (&self->inflater, free_inflater);
  g_clear_pointer (&self->archive, tl_archive_free);
  if (self->fd >= 0)
    close (self->fd);

  g_free (self->archive_input);
  g_free (self->buffer);
  g_free (self->path);
  g_free (self->name);
  g_free (self);
}

const char *
tl_source_get_name (const TlSource *self)
{
  return self->name;
}

guint64
tl_source_get_offset (const TlSource *self)
{
  return self->offset;
}

const guint8 *
tl_source_peek (TlSource *self, gsize wanted_bytes, gsize *available_bytes, GError **error)
{
  if (self->end - self->start < wanted_bytes && !self->ended
      && !make_room (self, wanted_bytes, error))
    return NULL;

  while (self->end - self->start < wanted_bytes && !self->ended)
    {
      gssize n_read = (is_compressed (self) ? read_expanded : read_file) (
          self, self->buffer + self->end, self->capacity - self->end, error);

      if (n_read < 0)
        return NULL;
      self->ended = n_read == 0;
      self->end += (gsize) n_read;
    }

  *available_bytes = self->end - self->start;
  return self->buffer + self->start;
}

void
tl_source_skip (TlSource *self, gsize size_bytes)
{
  g_assert (size_bytes <= self->end - self->start);

  self->start += size_bytes;
  self->offset += size_bytes;
}

gboolean
tl_source_measure (TlSource *self, guint64 *size_bytes, GError **error)
{
  gsize available = self->end;

  g_assert (self->offset == 0);

  while (is_compressed (self) && !self->ended)
    if (tl_source_peek (self, available + 1, &available, error) == NULL)
      return FALSE;

  *size_bytes = is_compressed (self) ? available : self->file_bytes;
  return TRUE;
}

const guint8 *
tl_source_peek_at (TlSource *self,
                   guint64 offset_bytes,
                   gsize wanted_bytes,
                   gsize *available_bytes,
                   GError **error)
{
  guint64 size_bytes = is_compressed (self) ? self->end : self->file_bytes;
  guint64 buffer_offset = self->offset - self->start;

  self->offset = MIN (offset_bytes, size_bytes);
  if (self->offset >= buffer_offset && self->offset - buffer_offset <= self->end)
    {
      self->start = (gsize) (self->offset - buffer_offset);
    }
  else
    {
      lseek (self->fd, (off_t) self->offset, SEEK_SET);
      self->read_bytes = self->offset;
      self->start = self->end = 0;
      self->ended = FALSE;
    }

  return tl_source_peek (self, (gsize) MIN (wanted_bytes, size_bytes - self->offset),
                         available_bytes, error);
}

static TlSourceMark
make_mark (const TlSource *self, guint64 offset_bytes)
{
  guint8 bytes[2][MARK_BYTES] = { 0 };
  gssize size_bytes = (gssize) MIN (offset_bytes, MARK_BYTES);

  if (is_compressed (self) || pread (self->fd, bytes[0], (gsize) size_bytes, 0) != size_bytes
      || pread (self->fd, bytes[1], (gsize) size_bytes, (off_t) offset_bytes - size_bytes)
             != size_bytes)
    return (TlSourceMark){ 0 };

  return (TlSourceMark){ offset_bytes, (guint32) crc32 (0, (const Bytef *) bytes, sizeof bytes) };
}

TlSourceMark
tl_source_mark (const TlSource *self)
{
  return make_mark (self, self->offset);
}

gboolean
tl_source_resume (TlSource *self, TlSourceMark mark)
{
  TlSourceMark now = make_mark (self, mark.offset_bytes);

  if (now.offset_bytes == 0 || now.checksum != mark.checksum)
    return FALSE;

  lseek (self->fd, (off_t) mark.offset_bytes, SEEK_SET);
  self->offset = self->read_bytes = mark.offset_bytes;
  self->start = self->end = 0;
  self->ended = FALSE;
  return TRUE;
}

const guint8 *
tl_source_peek_all (TlSource *self, gsize *size_bytes, GError **error)
{
  guint64 measured;

  return tl_source_measure (self, &measured, error)
             ? tl_source_peek_at (self, 0, G_MAXSIZE - 1, size_bytes, error)
             : NULL;
}

gboolean
tl_source_read_line (TlSource *self, char **line, GError **error)
{
  gboolean is_first = self->offset == 0;
  gsize length = 0, available;
  const guint8 *bytes, *newline = NULL;

  do
    {
      if (length > TL_LONGEST_LINE_BYTES)
        return tl_source_fail (self, error, TL_ERROR_LIMIT,
                               _ ("The line at byte %llu is longer than the limit of 16 MiB"),
                               (unsigned long long) self->offset);

      bytes = tl_source_peek (self, length + 1, &available, error);
      if (bytes == NULL)
        return FALSE;
      if (available == length)
        break;

      newline = memchr (bytes + length, '\n', available - length);
      length = newline != NULL ? (gsize) (newline - bytes) : available;
    }
  while (newline == NULL);

  *line = available > 0 ? (char *) self->buffer + self->start : NULL;
  if (*line == NULL)
    return TRUE;

  self->line_was_cut = newline == NULL;
  tl_source_skip (self, length + (newline != NULL));
  (*line)[length > 0 && (*line)[length - 1] == '\r' ? length - 1 : length] = '\0';
  if (is_first && g_str_has_prefix (*line, "\xEF\xBB\xBF"))
    *line += 3;
  return TRUE;
}

gboolean
tl_source_line_was_cut (const TlSource *self)
{
  return self->line_was_cut;
}

const char *
tl_source_get_damage (const TlSource *self)
{
  return self->damage;
}

gboolean
tl_source_check_expansion (const TlSource *self, guint64 expanded_bytes, GError **error)
{
  return expanded_bytes <= FREE_EXPANSION_BYTES
         || expanded_bytes / MOST_EXPANSION <= self->file_bytes
         || tl_source_fail (self, error, TL_ERROR_LIMIT,
                            _ ("The file expands to more than the limit of 300 times its size. If "
                               "it is a real trace, unpack it first"));
}

void
tl_source_report_damage (const TlSource *self, TlBuilder *builder)
{
  if (self->damage == NULL)
    return;

  tl_builder_warn (builder, self->name, TL_NO_OFFSET, self->damage);
  tl_builder_mark_incomplete (builder);
}

gboolean
tl_source_fail (const TlSource *self, GError **error, TlError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (TL_ERROR, (int) code, format, arguments));
  va_end (arguments);

  tl_prefix_error_with_path (error, self->path);
  return FALSE;
}

void
tl_prefix_error_with_path (GError **error, const char *path)
{
  g_autofree char *shown = g_filename_display_name (path);

  g_prefix_error (error, "%s: ", shown);
}
