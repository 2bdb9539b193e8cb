/* Finding which traces some files and folders hold. */

#include "tl-format.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

typedef struct
{
  GPtrArray *inputs;
  GHashTable *claimed; /* the files of `inputs`, so that thousands of one run are probed once */
  guint n_found;       /* counts a trace again each time that it is found */
  GCancellable *cancellable;
} Search;

static void
add_input (Search *search, TlInput *input)
{
  search->n_found++;
  for (guint i = 0; i < search->inputs->len; i++)
    if (tl_input_equal (g_ptr_array_index (search->inputs, i), input))
      return;

  g_ptr_array_add (search->inputs, tl_input_ref (input));
  for (guint i = 0; i < input->files->len; i++)
    g_hash_table_add (search->claimed, g_ptr_array_index (input->files, i));
}

static char *
dup_format_titles (void)
{
  GString *titles = g_string_new (NULL);

  for (guint i = 0; tl_formats[i] != NULL; i++)
    g_string_append_printf (titles, "%s%s", i > 0 ? ", " : "", _ (tl_formats[i]->title));
  return g_string_free (titles, FALSE);
}

static gboolean
probe_file (Search *search, const char *path, gboolean in_scan, GError **error)
{
  g_autoptr (TlSource) source = NULL;
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = tl_dup_plain_name (path);
  g_autofree char *titles = NULL;
  TlProbe probe = { path, folder, name, NULL, 0, in_scan };

  if (g_hash_table_contains (search->claimed, path))
    {
      search->n_found++;
      return TRUE;
    }

  source = tl_source_open (path, NULL, search->cancellable, error);
  if (source == NULL)
    return FALSE;
  probe.head = tl_source_peek (source, TL_PROBE_BYTES, &probe.head_bytes, error);
  if (probe.head == NULL)
    return FALSE;
  probe.head_bytes = MIN (probe.head_bytes, TL_PROBE_BYTES);

  for (guint i = 0; tl_formats[i] != NULL; i++)
    {
      g_autoptr (TlInput) input =
          in_scan && tl_formats[i]->scan != NULL ? NULL : tl_formats[i]->claim (&probe);

      if (input != NULL)
        {
          add_input (search, input);
          return TRUE;
        }
    }

  if (probe.head_bytes == 0)
    return tl_source_fail (
        source, error, TL_ERROR_INCOMPLETE,
        _ ("The file is empty. The program may have ended before its profiler wrote anything"));

  titles = dup_format_titles ();
  return tl_source_fail (source, error, TL_ERROR_NOT_A_TRACE,
                         _ ("This is not a trace in a format that Traceloom reads (%s)"), titles);
}

static void
scan_folder (Search *search, const TlFolder *folder)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_input_unref);

  for (guint i = 0; tl_formats[i] != NULL; i++)
    if (tl_formats[i]->scan != NULL)
      tl_formats[i]->scan (folder, inputs);

  for (guint i = 0; i < inputs->len; i++)
    add_input (search, g_ptr_array_index (inputs, i));

  for (guint i = 0; i < folder->names->len && !g_cancellable_is_cancelled (search->cancellable);
       i++)
    {
      g_autofree char *path =
          g_build_filename (folder->path, g_ptr_array_index (folder->names, i), NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        probe_file (search, path, TRUE, NULL);
    }
}

static void
scan_subfolders (Search *search, const TlFolder *folder)
{
  for (guint i = 0; i < folder->names->len && !g_cancellable_is_cancelled (search->cancellable);
       i++)
    {
      g_autofree char *path =
          g_build_filename (folder->path, g_ptr_array_index (folder->names, i), NULL);
      g_autoptr (TlFolder) subfolder = tl_folder_list (path, NULL);

      if (subfolder != NULL)
        scan_folder (search, subfolder);
    }
}

static gboolean
search_folder (Search *search, const char *path, GError **error)
{
  g_autoptr (TlFolder) folder = tl_folder_list (path, error);
  g_autofree char *titles = NULL;
  guint n_before = search->n_found;

  if (folder == NULL)
    return FALSE;

  scan_folder (search, folder);
  if (search->n_found == n_before)
    scan_subfolders (search, folder);
  if (g_cancellable_set_error_if_cancelled (search->cancellable, error))
    return FALSE;
  if (search->n_found > n_before)
    return TRUE;

  titles = dup_format_titles ();
  g_set_error (error, TL_ERROR, TL_ERROR_NOT_A_TRACE,
               _ ("This folder holds no trace in a format that Traceloom reads (%s)"), titles);
  tl_prefix_error_with_path (error, path);
  return FALSE;
}

/* A file's companions lie beside the file, not beside a link to it. */
static char *
resolve_path (const char *path)
{
  char *real = realpath (path, NULL);
  char *resolved = real != NULL ? g_strdup (real) : g_canonicalize_filename (path, NULL);

  free (real);
  return resolved;
}

static void
locate_in_thread (GTask *task, gpointer source, gpointer paths, GCancellable *cancellable)
{
  g_task_return_pointer (task, tl_locate (paths, cancellable), (GDestroyNotify) tl_found_free);
}

void
tl_found_free (TlFound *self)
{
  g_ptr_array_unref (self->inputs);
  g_ptr_array_unref (self->errors);
  g_free (self);
}

TlFound *
tl_locate (const char *const *paths, GCancellable *cancellable)
{
  TlFound *found = g_new (TlFound, 1);
  g_autoptr (GHashTable) claimed = g_hash_table_new (g_str_hash, g_str_equal);
  Search search = { g_ptr_array_new_with_free_func ((GDestroyNotify) tl_input_unref), claimed, 0,
                    cancellable };

  *found =
      (TlFound){ search.inputs, g_ptr_array_new_with_free_func ((GDestroyNotify) g_error_free) };
  for (; *paths != NULL; paths++)
    {
      g_autofree char *path = resolve_path (*paths);
      GError *error = NULL;

      if (!(g_file_test (path, G_FILE_TEST_IS_DIR) ? search_folder (&search, path, &error)
                                                   : probe_file (&search, path, FALSE, &error)))
        g_ptr_array_add (found->errors, error);
    }

  return found;
}

void
tl_locate_async (const char *const *paths,
                 GCancellable *cancellable,
                 GAsyncReadyCallback callback,
                 gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);

  g_task_set_task_data (task, g_strdupv ((char **) paths), (GDestroyNotify) g_strfreev);
  g_task_run_in_thread (task, locate_in_thread);
}

TlFound *
tl_locate_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
