#include "tl-index-key.h"

#include "tl-sources.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Less than this loads in about half a second. */
#define LARGE_BYTES ((guint64) 128 << 20)
#define USUAL_GZIP_RATIO 4

#define HEAD_BYTES 4096

static void
add_text (GChecksum *digest, const char *text)
{
  g_checksum_update (digest, (const guchar *) text, (gssize) strlen (text) + 1);
}

static void
add_path (GChecksum *digest, const char *path, const char *base)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  add_text (digest, tl_path_skip_base (absolute, base));
}

static void
add_head (GChecksum *digest, const char *path)
{
  int fd = g_file_test (path, G_FILE_TEST_IS_REGULAR)
               ? open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
               : -1;
  guchar head[HEAD_BYTES];
  gssize size_bytes;

  if (fd < 0)
    return;

  size_bytes = read (fd, head, sizeof head);
  g_checksum_update (digest, head, MAX (size_bytes, 0));
  close (fd);
}

static TlIndexName
get_name (const GChecksum *digest)
{
  g_autoptr (GChecksum) closed = g_checksum_copy (digest);
  TlIndexName name;

  g_strlcpy (name.text, g_checksum_get_string (closed), sizeof name.text);
  return name;
}

static void
add_options (GChecksum *digest, const TlInput *input, const char *base)
{
  add_text (digest, "/nodes");
  if (input->nodes != NULL)
    g_checksum_update (digest, (const guchar *) input->nodes->data,
                       (gssize) (input->nodes->len * sizeof (guint64)));

  add_text (digest, "/symbols");
  for (char **folder = input->symbol_folders; folder != NULL && *folder != NULL; folder++)
    add_path (digest, *folder, base);

  add_text (digest, "/definitions");
  if (input->definitions != NULL)
    add_path (digest, input->definitions, base);
}

void
tl_index_key_init (TlIndexKey *self, const TlInput *input)
{
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_SHA256);
  g_autoptr (GChecksum) local = NULL;
  guint64 total_bytes = 0;

  self->base = g_file_test (input->path, G_FILE_TEST_IS_DIR) ? g_strdup (input->path)
                                                             : g_path_get_dirname (input->path);
  add_text (digest, tl_path_skip_base (input->path, self->base));
  for (guint i = 0; i < input->files->len; i++)
    add_text (digest, tl_path_skip_base (g_ptr_array_index (input->files, i), self->base));
  add_options (digest, input, self->base);
  self->key = get_name (digest);

  local = g_checksum_copy (digest);
  add_text (local, self->base);
  self->local = get_name (local);

  for (guint i = 0; i < input->files->len; i++)
    {
      const char *path = g_ptr_array_index (input->files, i);
      GStatBuf status;
      guint64 size_bytes = g_stat (path, &status) == 0 ? (guint64) status.st_size : 0;

      g_checksum_update (digest, (const guchar *) &size_bytes, sizeof size_bytes);
      total_bytes += size_bytes * (g_str_has_suffix (path, ".gz") ? USUAL_GZIP_RATIO : 1);
    }

  add_head (digest, g_ptr_array_index (input->files, 0));
  self->portable = get_name (digest);
  self->is_large = total_bytes >= LARGE_BYTES;
}

void
tl_index_key_clear (TlIndexKey *self)
{
  g_clear_pointer (&self->base, g_free);
}
