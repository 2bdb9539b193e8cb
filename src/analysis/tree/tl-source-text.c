#define _POSIX_C_SOURCE 200809L

#include "tl-source-text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_BYTES (2 << 20)
#define LONGEST_LINE 1000
#define MOST_FOLDER_LEVELS 32

static char *
tidy (const char *bytes, gsize size_bytes)
{
  g_autofree char *valid = g_utf8_make_valid (bytes, (gssize) size_bytes);
  GString *text = g_string_sized_new (size_bytes);
  guint column = 0;

  /* A text widget would break lines at more than newlines, and number them differently. */
  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      column = character == '\n' ? 0 : column + 1;
      if (column <= LONGEST_LINE && character != '\r' && character != 0x2028 && character != 0x2029)
        g_string_append_unichar (text, column < LONGEST_LINE ? character : 0x2026);
    }

  return g_string_free (text, FALSE);
}

/* Returns why not, or NULL. The file is looked at before it is opened, since opening a device can
 * have effects. */
static const char *
read_file (const char *path, char **text)
{
  g_autofree char *bytes = NULL;
  gsize size_bytes = 0;
  gssize n_read = 1;
  struct stat status;
  int fd, code;

  if (stat (path, &status) != 0)
    return errno == ENOENT || errno == ENOTDIR ? "" : g_strerror (errno);
  if (!S_ISREG (status.st_mode))
    return _ ("Not a regular file");
  if (status.st_size > LARGEST_BYTES)
    return _ ("Larger than 2 MiB");

  fd = open (path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (fd < 0)
    return g_strerror (errno);

  bytes = g_malloc ((gsize) status.st_size + 1);
  while (size_bytes < (gsize) status.st_size
         && (n_read = read (fd, bytes + size_bytes, (gsize) status.st_size - size_bytes)) > 0)
    size_bytes += (gsize) n_read;
  code = errno;
  close (fd);

  if (n_read < 0)
    return g_strerror (code);
  if (memchr (bytes, '\0', size_bytes) != NULL)
    return _ ("Not a text file");

  *text = tidy (bytes, size_bytes);
  return NULL;
}

static void
try_path (TlSourceText *self, const char *folder, const char *name)
{
  g_autofree char *joined = g_build_filename (folder, name, NULL);
  g_autofree char *path = g_canonicalize_filename (joined, NULL);
  g_autofree char *shown = g_filename_display_name (path);
  const char *reason;

  if (self->text != NULL
      || g_ptr_array_find_with_equal_func (self->tried, shown, g_str_equal, NULL))
    return;

  reason = read_file (path, &self->text);
  if (reason == NULL)
    self->path = g_steal_pointer (&path);
  else
    g_ptr_array_add (self->tried, *reason != '\0' ? g_strdup_printf ("%s (%s)", shown, reason)
                                                  : g_steal_pointer (&shown));
}

static void
try_endings (TlSourceText *self, const char *folder, const char *name)
{
  for (guint level = 0; name != NULL && level < MOST_FOLDER_LEVELS; level++)
    {
      try_path (self, folder, name);
      name = strchr (name + strspn (name, "/"), '/');
    }
}

TlSourceText *
tl_source_text_new (const char *name, const char *trace_path, const char *const *folders)
{
  TlSourceText *self = g_new0 (TlSourceText, 1);
  g_autofree char *base = g_path_get_basename (name);
  g_autofree char *home = trace_path == NULL ? NULL
                          : g_file_test (trace_path, G_FILE_TEST_IS_DIR)
                              ? g_strdup (trace_path)
                              : g_path_get_dirname (trace_path);
  g_autofree char *copies = home != NULL ? g_build_filename (home, "src", NULL) : NULL;

  self->tried = g_ptr_array_new_with_free_func (g_free);
  if (home != NULL)
    try_path (self, g_path_is_absolute (name) ? copies : home, name);
  for (; folders != NULL && *folders != NULL; folders++)
    try_endings (self, *folders, name);
  if (g_path_is_absolute (name))
    try_path (self, "/", name);
  if (home != NULL)
    try_path (self, home, base);
  return self;
}

void
tl_source_text_free (TlSourceText *self)
{
  g_free (self->path);
  g_free (self->text);
  g_ptr_array_unref (self->tried);
  g_free (self);
}
