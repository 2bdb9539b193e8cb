/* Chooses the writer, and puts its output in place. */

#include "tl-export-private.h"

#include "tl-error.h"
#include "tl-folder.h"
#include "tl-source.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FLUSHED_BYTES ((gsize) 64 << 10)
#define STEPS_AT_ONCE 1024

static void
fail (TlExporter *self, const char *cause)
{
  if (self->error == NULL)
    g_set_error_literal (&self->error, G_IO_ERROR, G_IO_ERROR_FAILED, cause);
}

static void
flush (TlExporter *self)
{
  if (self->text->len > 0 && self->error == NULL
      && gzfwrite (self->text->str, self->text->len, 1, self->file) != 1)
    fail (self, g_strerror (errno));
  g_string_truncate (self->text, 0);
}

static void
write_text (TlExporter *self, int fd)
{
  self->file =
      fd >= 0 ? gzdopen (fd, g_str_has_suffix (self->options->path, ".gz") ? "w" : "wT") : NULL;
  if (self->file == NULL)
    {
      fail (self, g_strerror (errno));
      return;
    }

  (self->options->format == TL_EXPORT_CHROME_JSON ? tl_write_chrome_json
   : self->options->format == TL_EXPORT_VTF3      ? tl_write_vtf3
                                                  : tl_write_folded) (self);
  flush (self);
  if (gzclose (self->file) != Z_OK)
    fail (self, g_strerror (errno));
}

static gboolean
has_succeeded (TlExporter *self)
{
  return self->error == NULL
         && !g_cancellable_set_error_if_cancelled (self->cancellable, &self->error);
}

/* A device or pipe cannot be replaced, and is written to. */
static void
export_file (TlExporter *self, const char *path)
{
  g_autofree char *draft = g_strconcat (path, ".XXXXXX", NULL);
  GStatBuf status;
  gboolean exists = g_stat (path, &status) == 0;
  int fd;

  if (exists && !S_ISREG (status.st_mode))
    {
      write_text (self, open (path, O_WRONLY | O_CLOEXEC));
      return;
    }

  fd = g_mkstemp_full (draft, O_WRONLY | O_CLOEXEC, exists ? (int) (status.st_mode & 0777) : 0666);
  if (fd < 0)
    {
      fail (self, g_strerror (errno));
      return;
    }

  /* Without syncing, a crash could leave an empty file in place of the old one. */
  write_text (self, fcntl (fd, F_DUPFD_CLOEXEC, 0));
  if (has_succeeded (self) && exists && g_fsync (fd) != 0)
    fail (self, g_strerror (errno));
  if (close (fd) != 0 || (self->error == NULL && g_rename (draft, path) != 0))
    fail (self, g_strerror (errno));
  if (self->error != NULL)
    g_unlink (draft);
}

/* Lists an archive's files and then its folders. Returns FALSE if the folder holds anything else.
 */
static gboolean
list_archive (const char *path, gboolean is_top, GPtrArray *paths)
{
  g_autoptr (GDir) folder =
      g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open (path, 0, NULL);
  gboolean is_archive = folder != NULL;
  guint32 number;

  for (const char *name; is_archive && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *inside = g_build_filename (path, name, NULL);

      if (is_top && g_str_equal (name, "traces"))
        is_archive = list_archive (inside, FALSE, paths);
      else if (is_top ? g_str_equal (name, "traces.otf2") || g_str_equal (name, "traces.def")
                      : tl_match_numbered_name (name, "#.evt", &number)
                            || tl_match_numbered_name (name, "#.def", &number))
        g_ptr_array_add (paths, g_steal_pointer (&inside));
      else
        is_archive = FALSE;
    }

  g_ptr_array_add (paths, g_strdup (path));
  return is_archive;
}

static gboolean
is_archive (const char *path)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  return list_archive (path, TRUE, paths);
}

static void
remove_archive (const char *path)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  gboolean is_removable = list_archive (path, TRUE, paths);

  for (guint i = 0; is_removable && i < paths->len; i++)
    g_remove (paths->pdata[i]);
}

static void
export_folder (TlExporter *self, const char *path)
{
  g_autofree char *draft = g_strconcat (path, ".XXXXXX", NULL), *old = NULL;
  gboolean exists = g_file_test (path, G_FILE_TEST_EXISTS);

  if (exists && !is_archive (path))
    fail (self, _ ("This exists, and is neither an empty folder nor one that holds only an "
                   "exported archive"));
  else if (g_mkdtemp_full (draft, 0777) == NULL)
    fail (self, g_strerror (errno));
  if (self->error != NULL)
    return;

  old = g_strconcat (draft, ".old", NULL);
  tl_write_otf2 (self, draft);
  if (has_succeeded (self)
      && ((exists && g_rename (path, old) != 0) || g_rename (draft, path) != 0))
    {
      fail (self, g_strerror (errno));
      g_rename (old, path);
    }

  remove_archive (self->error != NULL ? draft : old);
}

/* A link stays, and what it points to is replaced. */
static char *
dup_real_path (const char *path)
{
  char *target = realpath (path, NULL);
  char *copy = target != NULL ? g_strdup (target) : g_canonicalize_filename (path, NULL);

  free (target);
  return copy;
}

static gboolean
is_at_or_in (const char *file, const char *path)
{
  g_autofree char *real = file != NULL ? dup_real_path (file) : NULL;

  return real != NULL && g_str_has_prefix (real, path)
         && (real[strlen (path)] == '\0' || real[strlen (path)] == '/');
}

gboolean
tl_export_check_path (const char *path, const TlInput *source, GError **error)
{
  g_autofree char *real = dup_real_path (path);
  gboolean is_trace = source != NULL && is_at_or_in (source->definitions, real);

  for (guint i = 0; source != NULL && !is_trace && i < source->files->len; i++)
    is_trace = is_at_or_in (source->files->pdata[i], real);
  if (!is_trace)
    return TRUE;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                       _ ("The output would replace the trace itself"));
  tl_prefix_error_with_path (error, path);
  return FALSE;
}

gboolean
tl_exporter_step (TlExporter *self)
{
  if (self->text->len >= FLUSHED_BYTES)
    flush (self);
  if (++self->n_steps % STEPS_AT_ONCE != 0)
    return self->error == NULL;

  tl_progress_advance (self->progress, STEPS_AT_ONCE);
  return has_succeeded (self);
}

void
tl_exporter_lose (TlExporter *self, guint64 count, const char *what)
{
  if (count > 0)
    g_array_append_vals (self->losses, &(TlLoss){ what, count }, 1);
}

gboolean
tl_export_parse_format (const char *name, TlExportFormat *format)
{
  static const char *const names[TL_N_EXPORT_FORMATS] = { "chrome-json", "otf2", "vtf3", "folded" };

  for (*format = 0; *format < TL_N_EXPORT_FORMATS; ++*format)
    if (g_strcmp0 (name, names[*format]) == 0)
      return TRUE;
  return FALSE;
}

GArray *
tl_export (TlTrace *trace,
           const TlFilter *filter,
           const TlExportOptions *options,
           TlProgress *progress,
           GCancellable *cancellable,
           GError **error)
{
  g_autoptr (GArray) losses = g_array_new (FALSE, FALSE, sizeof (TlLoss));
  g_autoptr (GString) text = g_string_new (NULL);
  TlExporter self = { .trace = trace,
                      .filter = filter,
                      .options = options,
                      .progress = progress,
                      .cancellable = cancellable,
                      .losses = losses,
                      .text = text };
  g_autofree char *path = dup_real_path (options->path);

  (options->format == TL_EXPORT_OTF2 ? export_folder : export_file) (&self, path);

  if (self.error != NULL)
    {
      tl_prefix_error_with_path (&self.error, options->path);
      g_propagate_error (error, self.error);
      return NULL;
    }

  return g_steal_pointer (&losses);
}
