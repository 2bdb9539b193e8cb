#include "tl-unpack.h"

#include "tl-archive.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define BLOCK_BYTES ((gsize) 64 << 10)
#define MOST_ENTRIES 250000
#define MOST_DEPTH 64

typedef struct
{
  TlSource *source;
  const char *folder;
  TlUnpacked *outcome;
  GCancellable *cancellable;
  TlArchive *archive;
  guint8 *block;
  guint64 written_bytes;
  guint n_entries; /* members, and the folders that their names imply */
} Unpacker;

static const guint8 *
take_bytes (gpointer source, gsize *size_bytes, GError **error)
{
  const guint8 *bytes = tl_source_peek (source, 1, size_bytes, error);

  if (bytes != NULL)
    tl_source_skip (source, *size_bytes);
  return bytes;
}

/* Where a member belongs, or NULL if its name leads anywhere else. An absolute name is taken as
 * relative, as tar does. */
static char *
dup_place (const Unpacker *self, const char *name)
{
  g_auto (GStrv) parts = g_strsplit (name != NULL ? name : "", "/", MOST_DEPTH + 1);
  g_autoptr (GString) path = g_string_new (self->folder);

  if (g_strv_length (parts) > MOST_DEPTH || g_strv_contains ((const char *const *) parts, ".."))
    return NULL;

  for (char **part = parts; *part != NULL; part++)
    if (**part != '\0' && !g_str_equal (*part, "."))
      g_string_append_printf (path, "/%s", *part);
  return path->len > strlen (self->folder) ? g_strdup (path->str) : NULL;
}

/* A name that the file system refuses costs only that member; a full disk ends it all. */
static gboolean
note_failure (Unpacker *self, int code, GError **error)
{
  g_autofree char *shown = g_filename_display_name (self->folder);

  if (code == ENAMETOOLONG || code == ENOTDIR || code == EISDIR || code == EEXIST || code == ENOENT
      || code == EILSEQ || code == EINVAL || code == EPERM)
    {
      self->outcome->n_skipped++;
      return TRUE;
    }

  return tl_source_fail (self->source, error, TL_ERROR_UNREADABLE,
                         _ ("The archive cannot be unpacked into %s: %s"), shown,
                         g_strerror (code));
}

static void
make_parents (Unpacker *self, char *path)
{
  for (char *slash = path + strlen (self->folder); (slash = strchr (slash + 1, '/')) != NULL;)
    {
      *slash = '\0';
      self->n_entries += g_mkdir (path, 0700) == 0;
      *slash = '/';
    }
}

static gboolean
write_all (int fd, const guint8 *bytes, gsize size_bytes)
{
  while (size_bytes > 0)
    {
      gssize n_written = write (fd, bytes, size_bytes);

      if (n_written < 0 && errno != EINTR)
        return FALSE;
      bytes += MAX (n_written, 0);
      size_bytes -= (gsize) MAX (n_written, 0);
    }

  return TRUE;
}

static gboolean
copy_data (Unpacker *self, int fd, GError **error)
{
  for (gsize n_read; (n_read = tl_archive_read (self->archive, self->block, BLOCK_BYTES)) > 0;)
    {
      self->written_bytes += n_read;
      if (!tl_source_check_expansion (self->source, self->written_bytes, error)
          || g_cancellable_set_error_if_cancelled (self->cancellable, error))
        return FALSE;
      if (!write_all (fd, self->block, n_read))
        return note_failure (self, errno, error);
    }

  return TRUE;
}

static gboolean
write_file (Unpacker *self, const char *path, GError **error)
{
  int fd = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  gboolean succeeded;

  if (fd < 0)
    return note_failure (self, errno, error);

  succeeded = copy_data (self, fd, error);
  return close (fd) != 0 && succeeded ? note_failure (self, errno, error) : succeeded;
}

/* A later member replaces one of the same name. */
static gboolean
write_member (Unpacker *self, const TlMember *member, GError **error)
{
  g_autofree char *path = dup_place (self, member->name);
  g_autofree char *original =
      member->kind == TL_MEMBER_HARD_LINK ? dup_place (self, member->original) : NULL;

  if (member->kind == TL_MEMBER_ENCRYPTED)
    return tl_source_fail (self->source, error, TL_ERROR_UNSUPPORTED,
                           _ ("The archive is encrypted. Unpack it first"));
  if (member->kind == TL_MEMBER_FOLDER || (path != NULL && g_strcmp0 (path, original) == 0))
    return TRUE;
  if (path == NULL || (member->kind != TL_MEMBER_FILE && original == NULL))
    {
      self->outcome->n_skipped++;
      return TRUE;
    }

  make_parents (self, path);
  g_unlink (path);
  if (original == NULL)
    return write_file (self, path, error);
  return link (original, path) == 0 || note_failure (self, errno, error);
}

gboolean
tl_unpack (TlSource *source,
           const char *folder,
           TlUnpacked *outcome,
           GCancellable *cancellable,
           GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (TlArchive) archive = tl_archive_new (TL_ARCHIVE_FILES, take_bytes, source, &failure);
  g_autofree guint8 *block = g_malloc (BLOCK_BYTES);
  Unpacker self = { source, folder, outcome, cancellable, archive, block, 0, 0 };
  gsize size_bytes = 1;

  *outcome = (TlUnpacked){ 0 };
  if (archive == NULL)
    return tl_source_fail (source, error, (TlError) failure->code, "%s", failure->message);

  for (TlMember member; tl_archive_next (archive, &member);)
    {
      if (++self.n_entries > MOST_ENTRIES)
        return tl_source_fail (
            source, error, TL_ERROR_LIMIT,
            _ ("The archive has more than the limit of 250,000 files. Unpack it first"));
      if (!write_member (&self, &member, error))
        return FALSE;
    }

  if (!tl_archive_check (archive, &outcome->is_damaged, error))
    return FALSE;

  /* A compressed stream's checksum comes after the last member. */
  while (!outcome->is_damaged && size_bytes > 0)
    if (take_bytes (source, &size_bytes, error) == NULL)
      return FALSE;

  outcome->is_damaged |= tl_source_get_damage (source) != NULL;
  return TRUE;
}
