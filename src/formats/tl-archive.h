#pragma once

#include <glib.h>

/* Decodes xz, zstd, bzip2, tar and zip with libarchive. It is given bytes, and touches no file. */
typedef struct _TlArchive TlArchive;

typedef enum
{
  TL_ARCHIVE_STREAM, /* one compressed file, which is its only member */
  TL_ARCHIVE_FILES   /* tar or zip */
} TlArchiveKind;

typedef enum
{
  TL_MEMBER_FILE,
  TL_MEMBER_FOLDER,
  TL_MEMBER_HARD_LINK,
  TL_MEMBER_ENCRYPTED,
  TL_MEMBER_OTHER
} TlMemberKind;

/* The names are untrusted, may be NULL, and are valid until the next member. */
typedef struct
{
  TlMemberKind kind;
  const char *name;
  const char *original; /* of a hard link */
} TlMember;

/* Returns the next bytes, valid until the next call, and none at the end; NULL on an error. */
typedef const guint8 *(*TlArchiveFunc) (gpointer user_data, gsize *size_bytes, GError **error);

/* By their first bytes: whether a file is compressed with something other than gzip, and whether it
 * holds files. */
gboolean tl_archive_sniff_stream (const guint8 *head, gsize head_bytes);
gboolean tl_archive_sniff_files (const guint8 *head, gsize head_bytes);

/* Fails with TL_ERROR_UNSUPPORTED where there is no libarchive. No error here names the file. */
TlArchive *tl_archive_new (TlArchiveKind kind,
                           TlArchiveFunc func,
                           gpointer user_data,
                           GError **error);
void tl_archive_free (TlArchive *self);

/* These two return FALSE or 0 at the end, which comes early after damage or an error. */
gboolean tl_archive_next (TlArchive *self, TlMember *member);
gsize tl_archive_read (TlArchive *self, guint8 *into, gsize size_bytes);

/* Tells why the end came. It fails with the error of `func`, if that had one. */
gboolean tl_archive_check (TlArchive *self, gboolean *is_damaged, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlArchive, tl_archive_free)
