#include "tl-sources.h"

#include "tl-crc.h"
#include "tl-index-cache.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

typedef enum
{
  ABSENT,
  REGULAR,
  FOLDER,
  OTHER,
} Kind;

typedef struct
{
  guint64 kind;
  guint64 size;  /* bytes of a file, or names in a folder */
  guint64 stamp; /* of a file's inode and times, or of a folder's names */
} Look;

typedef struct
{
  char *name;
  Look look;
  gboolean has_crc;
  guint32 crc;
} Source;

struct _TlSources
{
  char *base;
  GMutex lock;
  GArray *sources;
  GHashTable *names;
};

static void
clear_source (gpointer data)
{
  g_free (((Source *) data)->name);
}

/* The order of the names does not count. Hidden files, which readers pass over, and indexes do not
 * count either. */
static Look
look_at_folder (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  Look look = { folder != NULL ? FOLDER : OTHER, 0, 0 };

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (name[0] != '.' && !tl_index_cache_owns_name (name))
      {
        guint64 hash = (guint64) tl_crc_add (0, name, strlen (name)) << 32 | g_str_hash (name);

        look.size++;
        look.stamp += (hash ^ hash >> 29) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
      }

  return look;
}

static Look
look_at (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0)
    return (Look){ ABSENT, 0, 0 };
  if (S_ISDIR (status.st_mode))
    return look_at_folder (path);
  if (!S_ISREG (status.st_mode))
    return (Look){ OTHER, 0, 0 };
  return (Look){ REGULAR, (guint64) status.st_size, tl_file_stamp (&status) };
}

static char *
dup_path (const TlSources *self, const Source *source)
{
  return g_path_is_absolute (source->name) ? g_strdup (source->name)
                                           : g_build_filename (self->base, source->name, NULL);
}

static gboolean
read_crc (const TlSources *self, const Source *source, TlProgress *progress, guint32 *crc)
{
  g_autofree char *path = dup_path (self, source);
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  gboolean succeeded = fd >= 0 && tl_crc_of_file (fd, 0, source->look.size, progress, crc);

  if (fd >= 0)
    close (fd);
  return succeeded;
}

TlSources *
tl_sources_new (const char *base)
{
  TlSources *self = g_new0 (TlSources, 1);

  self->base = g_strdup (base);
  self->sources = g_array_new (FALSE, FALSE, sizeof (Source));
  self->names = g_hash_table_new (g_str_hash, g_str_equal);
  g_array_set_clear_func (self->sources, clear_source);
  g_mutex_init (&self->lock);
  return self;
}

TlSources *
tl_sources_new_from_variant (const char *base, GVariant *list)
{
  TlSources *self = tl_sources_new (base);
  GVariantIter iter;
  Source source;
  guint32 kind;

  g_variant_iter_init (&iter, list);
  while (g_variant_iter_next (&iter, "(^ayuttmu)", &source.name, &kind, &source.look.size,
                              &source.look.stamp, &source.has_crc, &source.crc))
    {
      source.look.kind = kind;
      g_array_append_val (self->sources, source);
    }

  return self;
}

void
tl_sources_free (TlSources *self)
{
  g_hash_table_unref (self->names);
  g_array_unref (self->sources);
  g_mutex_clear (&self->lock);
  g_free (self->base);
  g_free (self);
}

void
tl_sources_add (TlSources *self, const char *path)
{
  g_autofree char *here = g_path_is_absolute (path) ? NULL : g_get_current_dir ();
  g_autofree char *absolute = here != NULL ? g_build_filename (here, path, NULL) : g_strdup (path);
  const char *name = tl_path_skip_base (absolute, self->base);

  g_mutex_lock (&self->lock);
  if (!g_hash_table_contains (self->names, name))
    {
      Source source = { .name = g_strdup (name), .look = look_at (absolute) };

      g_hash_table_add (self->names, source.name);
      g_array_append_val (self->sources, source);
    }
  g_mutex_unlock (&self->lock);
}

void
tl_sources_add_checksums (TlSources *self, TlProgress *progress)
{
  Source *sources = (Source *) self->sources->data;

  for (guint i = 0; i < self->sources->len; i++)
    tl_progress_expect (progress, sources[i].look.kind == REGULAR ? sources[i].look.size : 0);

  for (guint i = 0; i < self->sources->len; i++)
    sources[i].has_crc =
        sources[i].look.kind == REGULAR && read_crc (self, &sources[i], progress, &sources[i].crc);
}

GVariant *
tl_sources_to_variant (const TlSources *self)
{
  GVariantBuilder list;

  g_variant_builder_init (&list, G_VARIANT_TYPE (TL_SOURCES_TYPE));
  for (guint i = 0; i < self->sources->len; i++)
    {
      const Source *source = &g_array_index (self->sources, Source, i);

      g_variant_builder_add (&list, "(^ayuttmu)", source->name, (guint32) source->look.kind,
                             source->look.size, source->look.stamp, source->has_crc, source->crc);
    }

  return g_variant_builder_end (&list);
}

char *
tl_sources_find_changed (const TlSources *self, TlProgress *progress)
{
  g_autoptr (GPtrArray) doubtful = g_ptr_array_new ();

  for (guint i = 0; i < self->sources->len; i++)
    {
      Source *source = &g_array_index (self->sources, Source, i);
      g_autofree char *path = dup_path (self, source);
      Look look = look_at (path);

      if (look.kind != source->look.kind || look.size != source->look.size
          || (look.stamp != source->look.stamp && (look.kind != REGULAR || !source->has_crc)))
        return g_steal_pointer (&path);

      if (look.stamp != source->look.stamp)
        {
          g_ptr_array_add (doubtful, source);
          tl_progress_expect (progress, look.size);
        }
    }

  for (guint i = 0; i < doubtful->len; i++)
    {
      const Source *source = g_ptr_array_index (doubtful, i);
      guint32 crc;

      if (!read_crc (self, source, progress, &crc) || crc != source->crc)
        return dup_path (self, source);
    }

  return NULL;
}

char *
tl_sources_dup_state (const TlSources *self)
{
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_MD5);

  for (guint i = 0; i < self->sources->len; i++)
    {
      g_autofree char *path = dup_path (self, &g_array_index (self->sources, Source, i));
      Look look = look_at (path);

      g_checksum_update (digest, (const guchar *) &look, sizeof look);
    }

  return g_strdup (g_checksum_get_string (digest));
}

const char *
tl_path_skip_base (const char *path, const char *base)
{
  gsize length = strlen (base);

  if (strncmp (path, base, length) != 0 || (path[length] != '/' && path[length] != '\0'))
    return path;
  return path + length + strspn (path + length, "/");
}
