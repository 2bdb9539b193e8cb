#include "tl-folder.h"

#include "tl-scope.h"
#include "tl-source.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#define MOST_NUMBERS 4

static const char *const compressed_endings[] = { ".gz", ".xz", ".zst", ".bz2" };

/* Orders runs of digits by value, so that rank 2 comes before rank 10. Unlike collation, it does
 * not depend on the locale. */
static int
compare_names (gconstpointer a, gconstpointer b)
{
  const char *left = *(const char *const *) a, *right = *(const char *const *) b;

  for (; *left != '\0' || *right != '\0'; left++, right++)
    {
      gsize left_digits = strspn (left, "0123456789"), right_digits = strspn (right, "0123456789");

      if (left_digits > 0 && right_digits > 0 && left_digits != right_digits)
        return TL_COMPARE (left_digits, right_digits);
      if (*left != *right)
        return TL_COMPARE ((guchar) *left, (guchar) *right);
    }

  return 0;
}

TlFolder *
tl_folder_list (const char *path, GError **error)
{
  DIR *directory;
  const struct dirent *entry;
  TlFolder *self;

  tl_scope_note_path (path);
  directory = opendir (path);
  if (directory == NULL)
    {
      g_set_error_literal (error, TL_ERROR, TL_ERROR_UNREADABLE, g_strerror (errno));
      tl_prefix_error_with_path (error, path);
      return NULL;
    }

  self = g_new (TlFolder, 1);
  *self = (TlFolder){ g_strdup (path), g_ptr_array_new_with_free_func (g_free) };
  while ((entry = readdir (directory)) != NULL)
    if (entry->d_name[0] != '.')
      g_ptr_array_add (self->names, g_strdup (entry->d_name));

  closedir (directory);
  g_ptr_array_sort (self->names, compare_names);
  return self;
}

void
tl_folder_free (TlFolder *self)
{
  g_free (self->path);
  g_ptr_array_unref (self->names);
  g_free (self);
}

char *
tl_dup_plain_name (const char *path)
{
  char *name = g_path_get_basename (path);

  for (guint i = G_N_ELEMENTS (compressed_endings); i-- > 0;)
    if (g_str_has_suffix (name, compressed_endings[i]))
      name[strlen (name) - strlen (compressed_endings[i])] = '\0';
  return name;
}

char *
tl_find_file (const char *folder, const char *name)
{
  g_autofree char *plain = g_build_filename (folder, name, NULL);

  tl_scope_note_path (plain);
  if (g_file_test (plain, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&plain);

  for (guint i = 0; i < G_N_ELEMENTS (compressed_endings); i++)
    {
      g_autofree char *packed = g_strconcat (plain, compressed_endings[i], NULL);

      tl_scope_note_path (packed);
      if (g_file_test (packed, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&packed);
    }

  return NULL;
}

gboolean
tl_match_numbered_name (const char *name, const char *pattern, guint32 *numbers)
{
  for (; *pattern != '\0'; pattern++)
    {
      guint64 number = 0;

      if (*pattern != '#')
        {
          if (*name++ != *pattern)
            return FALSE;
          continue;
        }

      if (!g_ascii_isdigit (*name))
        return FALSE;
      for (; g_ascii_isdigit (*name); name++)
        {
          number = number * 10 + (guint) (*name - '0');
          if (number > G_MAXINT32)
            return FALSE;
        }
      *numbers++ = (guint32) number;
    }

  return *name == '\0';
}

GPtrArray *
tl_folder_find_numbered (const TlFolder *self, const char *pattern)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->names->len; i++)
    {
      const char *name = g_ptr_array_index (self->names, i);
      g_autofree char *plain = tl_dup_plain_name (name);
      guint32 numbers[MOST_NUMBERS];

      if (tl_match_numbered_name (plain, pattern, numbers)
          && g_hash_table_add (seen, g_steal_pointer (&plain)))
        g_ptr_array_add (paths, g_build_filename (self->path, name, NULL));
    }

  return paths;
}
