#include "tl-index-file.h"

#include "tl-build-id.h"
#include "tl-crc.h"
#include "tl-error.h"
#include "tl-source.h"
#include "tl-trace-codec.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define MAGIC "TLINDEX"
#define MANIFEST_TYPE "(s" TL_SOURCES_TYPE ")"

/* Its translation tells the language of a trace's texts. */
#define LANGUAGE_PROBE "(no call path)"

G_STATIC_ASSERT (sizeof (TlIndexHeader) % 8 == 0);

struct _TlIndexFile
{
  char *path;
  int fd;
  guint64 stamp;
  TlIndexHeader header;
  GMappedFile *mapping;
  GVariant *manifest;
};

/* These libraries change what readers make of the same files. */
static TlIndexHeader
make_header (const char *key)
{
  TlIndexHeader header = { .magic = MAGIC };

  g_snprintf (header.build, sizeof header.build, "%.24s %d %s", TL_BUILD_ID, G_BYTE_ORDER,
              ""
#ifdef HAVE_DEMANGLER
              "c"
#endif
#ifdef HAVE_LIBDW
              "d"
#endif
#ifdef HAVE_YAML
              "y"
#endif
  );
  memcpy (header.key, key, sizeof header.key);
  return header;
}

static gboolean
fail (GError **error, const char *path, TlError code, const char *cause)
{
  g_set_error_literal (error, TL_ERROR, code, cause);
  tl_prefix_error_with_path (error, path);
  return FALSE;
}

static gboolean
fail_for_system (GError **error, const char *path, int code)
{
  return fail (error, path, TL_ERROR_UNREADABLE, g_strerror (code));
}

static gboolean
fail_as_damaged (const TlIndexFile *self, GError **error)
{
  return fail (error, self->path, TL_ERROR_DAMAGED, _ ("The index is damaged"));
}

static gboolean
check_crc (const TlIndexFile *self,
           guint64 offset_bytes,
           guint64 end_bytes,
           guint32 expected,
           TlProgress *progress,
           GError **error)
{
  guint32 crc;

  tl_progress_expect (progress, end_bytes - offset_bytes);
  if (!tl_crc_of_file (self->fd, offset_bytes, end_bytes - offset_bytes, progress, &crc))
    return fail_for_system (error, self->path, errno);
  return crc == expected || fail_as_damaged (self, error);
}

static gboolean
read_header (TlIndexFile *self, const char *key, GError **error)
{
  TlIndexHeader *header = &self->header, expected = make_header (key);
  GStatBuf status;

  if (fstat (self->fd, &status) != 0)
    return fail_for_system (error, self->path, errno);
  self->stamp = tl_file_stamp (&status);

  if (!S_ISREG (status.st_mode) || read (self->fd, header, sizeof *header) != sizeof *header
      || memcmp (header->magic, expected.magic, sizeof header->magic) != 0)
    return fail_as_damaged (self, error);

  if (memcmp (header->build, expected.build, sizeof header->build) != 0)
    return fail (error, self->path, TL_ERROR_UNSUPPORTED,
                 _ ("The index was made by another release or build of Traceloom"));

  if (memcmp (header->key, expected.key, sizeof header->key) != 0
      || header->size_bytes != (guint64) status.st_size
      || header->catalogue_offset >= header->size_bytes
      || header->manifest_offset > header->catalogue_offset
      || header->manifest_offset < sizeof *header || header->manifest_offset % 8 != 0
      || header->manifest_bytes > header->catalogue_offset - header->manifest_offset
      || header->manifest_bytes + 8 <= header->catalogue_offset - header->manifest_offset)
    return fail_as_damaged (self, error);

  return check_crc (self, header->manifest_offset, header->size_bytes, header->tail_crc, NULL,
                    error);
}

/* English texts can be translated as they are read, but no others. */
static gboolean
read_manifest (TlIndexFile *self, GError **error)
{
  const char *language;

  self->mapping = g_mapped_file_new_from_fd (self->fd, FALSE, NULL);
  if (self->mapping == NULL)
    return fail_for_system (error, self->path, ENOMEM);
  if (g_mapped_file_get_length (self->mapping) != self->header.size_bytes)
    return fail_as_damaged (self, error);

  self->manifest = g_variant_ref_sink (g_variant_new_from_data (
      G_VARIANT_TYPE (MANIFEST_TYPE),
      g_mapped_file_get_contents (self->mapping) + self->header.manifest_offset,
      self->header.manifest_bytes, FALSE, NULL, NULL));
  if (!g_variant_is_normal_form (self->manifest))
    return fail_as_damaged (self, error);

  g_variant_get_child (self->manifest, 0, "&s", &language);
  return g_str_equal (language, LANGUAGE_PROBE) || g_str_equal (language, _ (LANGUAGE_PROBE))
         || fail (error, self->path, TL_ERROR_UNSUPPORTED,
                  _ ("The index was made in another language"));
}

static void
clear_file (gpointer data)
{
  TlIndexFile *self = data;

  g_clear_pointer (&self->manifest, g_variant_unref);
  g_clear_pointer (&self->mapping, g_mapped_file_unref);
  close (self->fd);
  g_free (self->path);
}

TlIndexFile *
tl_index_file_open (const char *path, const char *key, GError **error)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  g_autoptr (TlIndexFile) self = NULL;

  if (fd < 0)
    {
      if (errno != ENOENT && errno != ENOTDIR)
        fail_for_system (error, path, errno);
      return NULL;
    }

  self = g_atomic_rc_box_new0 (TlIndexFile);
  self->path = g_strdup (path);
  self->fd = fd;
  flock (fd, LOCK_SH | LOCK_NB);
  return read_header (self, key, error) && read_manifest (self, error) ? g_steal_pointer (&self)
                                                                       : NULL;
}

void
tl_index_file_unref (TlIndexFile *self)
{
  g_atomic_rc_box_release_full (self, clear_file);
}

guint64
tl_index_file_get_stamp (const TlIndexFile *self)
{
  return self->stamp;
}

TlSources *
tl_index_file_dup_sources (const TlIndexFile *self, const char *base)
{
  g_autoptr (GVariant) list = g_variant_get_child_value (self->manifest, 1);

  return tl_sources_new_from_variant (base, list);
}

TlTrace *
tl_index_file_decode (TlIndexFile *self, gboolean is_trusted, TlProgress *progress, GError **error)
{
  const TlIndexHeader *header = &self->header;
  g_autoptr (GBytes) bytes = g_bytes_new_with_free_func (
      g_mapped_file_get_contents (self->mapping), header->size_bytes,
      (GDestroyNotify) tl_index_file_unref, g_atomic_rc_box_acquire (self));
  TlTrace *trace;

  if (!is_trusted
      && !check_crc (self, sizeof *header, header->manifest_offset, header->data_crc, progress,
                     error))
    return NULL;

  trace = tl_trace_decode (bytes, header->catalogue_offset, is_trusted);
  if (trace == NULL)
    fail_as_damaged (self, error);
  return trace;
}

/* Gives the name that it chose, or leaves the file nameless. */
static TlSpill *
open_spill (const char *path, char **chosen, GError **error)
{
  g_autofree char *name = g_strconcat (path, ".XXXXXX", NULL);
  int fd = g_mkstemp_full (name, O_RDWR | O_CLOEXEC, 0666);

  if (fd < 0)
    {
      fail_for_system (error, path, errno);
      return NULL;
    }

  flock (fd, LOCK_SH);
  if (chosen != NULL)
    *chosen = g_steal_pointer (&name);
  else
    g_unlink (name);
  return tl_spill_new (fd);
}

TlIndexDraft *
tl_index_draft_new (const char *path, GError **error)
{
  g_autoptr (TlIndexDraft) self = g_new0 (TlIndexDraft, 1);

  self->path = g_strdup (path);
  self->lasting = open_spill (path, &self->draft_path, error);
  self->scratch = self->lasting != NULL ? open_spill (path, NULL, error) : NULL;
  if (self->scratch == NULL)
    return NULL;

  if (tl_spill_append (self->lasting, &(TlIndexHeader){ 0 }, sizeof (TlIndexHeader), NULL))
    return g_steal_pointer (&self);

  fail_for_system (error, path, tl_spill_get_failure (self->lasting));
  return NULL;
}

void
tl_index_draft_free (TlIndexDraft *self)
{
  if (self->draft_path != NULL)
    g_unlink (self->draft_path);
  g_clear_pointer (&self->lasting, tl_spill_unref);
  g_clear_pointer (&self->scratch, tl_spill_unref);
  g_free (self->draft_path);
  g_free (self->path);
  g_free (self);
}

static gboolean
append_tail (TlSpill *file, TlTrace *trace, const TlSources *sources, TlIndexHeader *header)
{
  g_autoptr (GVariant) manifest = g_variant_ref_sink (g_variant_new (
      "(s@" TL_SOURCES_TYPE ")", _ (LANGUAGE_PROBE), tl_sources_to_variant (sources)));
  g_autoptr (GBytes) catalogue = tl_trace_encode (trace, file);

  header->manifest_bytes = g_variant_get_size (manifest);
  return catalogue != NULL
         && tl_spill_append (file, g_variant_get_data (manifest), header->manifest_bytes,
                             &header->manifest_offset)
         && tl_spill_append (file, g_bytes_get_data (catalogue, NULL), g_bytes_get_size (catalogue),
                             &header->catalogue_offset);
}

gboolean
tl_index_draft_commit (TlIndexDraft *self,
                       TlTrace *trace,
                       const char *key,
                       const TlSources *sources,
                       TlProgress *progress,
                       guint64 *stamp,
                       GError **error)
{
  TlIndexHeader header = make_header (key);
  TlSpill *file = self->lasting;
  int fd = tl_spill_get_fd (file);
  GStatBuf status;

  g_clear_pointer (&self->scratch, tl_spill_unref);
  if (tl_spill_get_failure (file) != 0 || !append_tail (file, trace, sources, &header))
    return tl_spill_get_failure (file) != 0
               ? fail_for_system (error, self->path, tl_spill_get_failure (file))
               : fail (error, self->path, TL_ERROR_LIMIT, _ ("This trace cannot be indexed"));

  header.size_bytes = tl_spill_get_length (file);
  tl_progress_expect (progress, header.size_bytes);
  if (!tl_crc_of_file (fd, sizeof header, header.manifest_offset - sizeof header, progress,
                       &header.data_crc)
      || !tl_crc_of_file (fd, header.manifest_offset, header.size_bytes - header.manifest_offset,
                          progress, &header.tail_crc)
      || !tl_spill_rewrite (file, &header, sizeof header, 0) || fdatasync (fd) != 0
      || g_rename (self->draft_path, self->path) != 0 || fstat (fd, &status) != 0)
    return fail_for_system (error, self->path, errno);

  g_clear_pointer (&self->draft_path, g_free);
  *stamp = tl_file_stamp (&status);
  return TRUE;
}
