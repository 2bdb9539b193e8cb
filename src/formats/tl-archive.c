#include "tl-archive.h"

#include "tl-error.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define TAR_MAGIC_OFFSET 257

#define HAS_AT(offset, magic)                                                                      \
  (head_bytes >= (offset) + sizeof (magic) - 1                                                     \
   && memcmp (head + (offset), (magic), sizeof (magic) - 1) == 0)

gboolean
tl_archive_sniff_stream (const guint8 *head, gsize head_bytes)
{
  /* xz; zstd, which pzstd starts with a frame to be skipped; bzip2. */
  return HAS_AT (0, "\3757zXZ\0") || HAS_AT (0, "\x28\xB5\x2F\xFD")
         || HAS_AT (0, "\x50\x2A\x4D\x18") || (HAS_AT (0, "BZh") && HAS_AT (4, "1AY&SY"));
}

gboolean
tl_archive_sniff_files (const guint8 *head, gsize head_bytes)
{
  return HAS_AT (0, "PK\3\4") || HAS_AT (TAR_MAGIC_OFFSET, "ustar\0")
         || HAS_AT (TAR_MAGIC_OFFSET, "ustar  \0");
}

#ifdef HAVE_ARCHIVE

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>

/* It brings libxml2 and ICU with it, and linking to it would make every start half as long again.
 * So it is loaded when a file first needs it. */
#define LIBRARY "libarchive.so.13"

#define FOR_EACH_FUNCTION(DO)                                                                      \
  DO (entry_filetype)                                                                              \
  DO (entry_hardlink)                                                                              \
  DO (entry_is_encrypted)                                                                          \
  DO (entry_pathname)                                                                              \
  DO (entry_pathname_utf8)                                                                         \
  DO (read_data)                                                                                   \
  DO (read_free)                                                                                   \
  DO (read_new)                                                                                    \
  DO (read_next_header)                                                                            \
  DO (read_open)                                                                                   \
  DO (read_support_filter_bzip2)                                                                   \
  DO (read_support_filter_gzip)                                                                    \
  DO (read_support_filter_xz)                                                                      \
  DO (read_support_filter_zstd)                                                                    \
  DO (read_support_format_empty)                                                                   \
  DO (read_support_format_raw)                                                                     \
  DO (read_support_format_tar)                                                                     \
  DO (read_support_format_zip_streamable)

#define DECLARE(name) __typeof__ (archive_##name) *(name);
#define LOOK_UP(name)                                                                              \
  is_whole &= (*(gpointer *) &lib.name = dlsym (handle, "archive_" #name)) != NULL;

static struct
{
  FOR_EACH_FUNCTION (DECLARE)
} lib;

struct _TlArchive
{
  struct archive *reader;
  TlArchiveFunc func;
  gpointer user_data;
  GError *error;
  gboolean is_damaged;
};

static gpointer
load_library (gpointer unused)
{
  gpointer handle = dlopen (LIBRARY, RTLD_NOW | RTLD_LOCAL);
  gboolean is_whole = TRUE;

  if (handle == NULL)
    return NULL;

  FOR_EACH_FUNCTION (LOOK_UP)
  return is_whole ? handle : NULL;
}

static la_ssize_t
on_read (struct archive *reader, gpointer user_data, gconstpointer *bytes)
{
  TlArchive *self = user_data;
  gsize size_bytes = 0;

  *bytes = self->error == NULL ? self->func (self->user_data, &size_bytes, &self->error) : NULL;
  return *bytes != NULL ? (la_ssize_t) size_bytes : ARCHIVE_FATAL;
}

/* For a method that it was built without, libarchive would start a program. */
static void
add_filter (struct archive *reader, int (*add) (struct archive *))
{
  struct archive *trial = lib.read_new ();

  if (trial != NULL && add (trial) == ARCHIVE_OK)
    add (reader);
  lib.read_free (trial);
}

TlArchive *
tl_archive_new (TlArchiveKind kind, TlArchiveFunc func, gpointer user_data, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  struct archive *reader;
  TlArchive *self;

  if (g_once (&once, load_library, NULL) == NULL)
    {
      g_set_error (
          error, TL_ERROR, TL_ERROR_UNSUPPORTED,
          _ ("This file is packed, and %s is not installed. Install it, or unpack the file "
             "first"),
          LIBRARY);
      return NULL;
    }

  reader = lib.read_new ();
  if (reader == NULL)
    {
      tl_error_no_memory (error);
      return NULL;
    }

  if (kind == TL_ARCHIVE_STREAM)
    {
      add_filter (reader, lib.read_support_filter_bzip2);
      add_filter (reader, lib.read_support_filter_gzip);
      add_filter (reader, lib.read_support_filter_xz);
      add_filter (reader, lib.read_support_filter_zstd);
      lib.read_support_format_empty (reader);
      lib.read_support_format_raw (reader);
    }
  else
    {
      /* A zip file's directory is at its end, which is what a cut takes first. */
      lib.read_support_format_zip_streamable (reader);
      lib.read_support_format_tar (reader);
    }

  self = g_new (TlArchive, 1);
  *self = (TlArchive){ .reader = reader, .func = func, .user_data = user_data };
  self->is_damaged = lib.read_open (reader, self, NULL, on_read, NULL) < ARCHIVE_WARN;
  return self;
}

void
tl_archive_free (TlArchive *self)
{
  lib.read_free (self->reader);
  g_clear_error (&self->error);
  g_free (self);
}

/* A warning here is about a name that the locale cannot spell. */
gboolean
tl_archive_next (TlArchive *self, TlMember *member)
{
  struct archive_entry *entry;
  int status = self->is_damaged ? ARCHIVE_FATAL : lib.read_next_header (self->reader, &entry);

  if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
    {
      self->is_damaged = status != ARCHIVE_EOF;
      return FALSE;
    }

  member->name = lib.entry_pathname (entry);
  if (member->name == NULL)
    member->name = lib.entry_pathname_utf8 (entry);
  member->original = lib.entry_hardlink (entry);
  member->kind = member->original != NULL                 ? TL_MEMBER_HARD_LINK
                 : lib.entry_is_encrypted (entry)         ? TL_MEMBER_ENCRYPTED
                 : lib.entry_filetype (entry) == AE_IFREG ? TL_MEMBER_FILE
                 : lib.entry_filetype (entry) == AE_IFDIR ? TL_MEMBER_FOLDER
                                                          : TL_MEMBER_OTHER;
  return TRUE;
}

gsize
tl_archive_read (TlArchive *self, guint8 *into, gsize size_bytes)
{
  la_ssize_t n_read = self->is_damaged ? -1 : lib.read_data (self->reader, into, size_bytes);

  self->is_damaged = n_read < 0;
  return (gsize) MAX (n_read, 0);
}

gboolean
tl_archive_check (TlArchive *self, gboolean *is_damaged, GError **error)
{
  *is_damaged = self->is_damaged;
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}

#else

TlArchive *
tl_archive_new (TlArchiveKind kind, TlArchiveFunc func, gpointer user_data, GError **error)
{
  g_set_error_literal (error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                       _ ("This file is packed, and this build lacks libarchive. Unpack it first"));
  return NULL;
}

void
tl_archive_free (TlArchive *self)
{
  g_return_if_reached ();
}

gboolean
tl_archive_next (TlArchive *self, TlMember *member)
{
  g_return_val_if_reached (FALSE);
}

gsize
tl_archive_read (TlArchive *self, guint8 *into, gsize size_bytes)
{
  g_return_val_if_reached (0);
}

gboolean
tl_archive_check (TlArchive *self, gboolean *is_damaged, GError **error)
{
  g_return_val_if_reached (FALSE);
}

#endif
