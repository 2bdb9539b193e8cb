/* Finding which traces some files and folders hold. */

#include "tl-archive-cache.h"
#include "tl-archive.h"
#include "tl-format.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <string.h>

/* Below its own subfolders a folder is searched only so far, since it may be a home folder. */
#define MOST_LEVELS 4
#define MOST_DEEP_NAMES 10000

typedef struct
{
  GPtrArray *inputs;
  GHashTable *claimed; /* the files of `inputs`, so that thousands of one run are probed once */
  guint n_found;       /* counts a trace again each time that it is found */
  GCancellable *cancellable;
  GError *hint; /* about a file that a scan passed over, and that may be what the user meant */
} Search;

static gboolean search_archive (Search *search, TlSource *source, const char *path, GError **error);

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
starts_with (const TlProbe *probe, const char *text)
{
  return probe->head_bytes >= strlen (text) && memcmp (probe->head, text, strlen (text)) == 0;
}

static gboolean
is_all_zeros (const TlProbe *probe)
{
  return probe->head_bytes == TL_PROBE_BYTES && probe->head[0] == 0
         && memcmp (probe->head, probe->head + 1, probe->head_bytes - 1) == 0;
}

/* Names the cause, where a trace may have gone wrong on its way here. */
static gboolean
refuse_file (const TlProbe *probe, const TlSource *source, GError **error)
{
  g_autofree char *titles = dup_format_titles ();

  if (probe->head_bytes < TL_PROBE_BYTES && tl_source_get_damage (source) != NULL)
    return tl_source_fail (
        source, error, TL_ERROR_INCOMPLETE,
        _ ("The compressed data is cut off or corrupt so early that nothing can be read"));
  if (probe->head_bytes == 0)
    return tl_source_fail (
        source, error, TL_ERROR_INCOMPLETE,
        _ ("The file is empty. The program may have ended before its profiler wrote anything"));
  if (is_all_zeros (probe))
    return tl_source_fail (source, error, TL_ERROR_NOT_A_TRACE,
                           _ ("This is not a trace: it starts with nothing but zeros, as after a "
                              "crash or a copy that did not finish"));
  if (starts_with (probe, "\xFF\xFE") || starts_with (probe, "\xFE\xFF"))
    return tl_source_fail (source, error, TL_ERROR_NOT_A_TRACE,
                           _ ("This is text in UTF-16. If it is a trace, save it as UTF-8"));
  if (starts_with (probe, "version https://git-lfs."))
    return tl_source_fail (
        source, error, TL_ERROR_NOT_A_TRACE,
        _ ("This only stands for a file in Git LFS. Fetch that with “git lfs pull”"));

  return tl_source_fail (source, error, TL_ERROR_NOT_A_TRACE,
                         _ ("This is not a trace in a format that Traceloom reads (%s)"), titles);
}

static gboolean
probe_file (Search *search, const char *path, gboolean in_scan, GError **error)
{
  g_autoptr (TlSource) source = NULL;
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = tl_dup_plain_name (path);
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

  if (tl_archive_sniff_files (probe.head, probe.head_bytes))
    return in_scan ? tl_source_fail (
               source, error, TL_ERROR_UNSUPPORTED,
               _ ("This is an archive, which is searched only if it is opened itself"))
                   : search_archive (search, source, path, error);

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

  return refuse_file (&probe, source, error);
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
      g_autoptr (GError) error = NULL;

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR) && !probe_file (search, path, TRUE, &error)
          && search->hint == NULL
          && (g_error_matches (error, TL_ERROR, TL_ERROR_UNSUPPORTED)
              || g_error_matches (error, TL_ERROR, TL_ERROR_UNREADABLE)))
        search->hint = g_steal_pointer (&error);
    }
}

/* Scans the folders of one level, and returns the paths of all that is in those without a trace. */
static GPtrArray *
scan_level (Search *search, const GPtrArray *paths, gsize most_names)
{
  GPtrArray *below = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < paths->len && below->len < most_names
                    && !g_cancellable_is_cancelled (search->cancellable);
       i++)
    {
      g_autoptr (TlFolder) folder = tl_folder_list (paths->pdata[i], NULL);
      guint n_before = search->n_found;

      if (folder != NULL)
        scan_folder (search, folder);
      for (guint j = 0; folder != NULL && search->n_found == n_before && j < folder->names->len;
           j++)
        g_ptr_array_add (below, g_build_filename (folder->path, folder->names->pdata[j], NULL));
    }

  return below;
}

/* An archive is searched whole, and a folder down to the first level that has a trace. Returns
 * whether there is one. */
static gboolean
scan_tree (Search *search, const char *path, gboolean is_archive)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  guint n_before = search->n_found;

  g_ptr_array_add (paths, g_strdup (path));
  for (guint level = 0;
       paths->len > 0 && (is_archive || (level <= MOST_LEVELS && search->n_found == n_before));
       level++)
    {
      g_autoptr (GPtrArray) above = g_steal_pointer (&paths);

      paths = scan_level (search, above, is_archive || level <= 1 ? G_MAXSIZE : MOST_DEEP_NAMES);
    }

  return search->n_found > n_before;
}

static gboolean
refuse_tree (Search *search, const char *path, gboolean is_archive, GError **error)
{
  g_autofree char *titles = dup_format_titles ();
  g_autofree char *message = g_strdup_printf (
      is_archive ? _ ("This archive holds no trace in a format that Traceloom reads (%s)")
                 : _ ("This folder holds no trace in a format that Traceloom reads (%s)"),
      titles);

  if (search->hint != NULL && !is_archive)
    g_set_error (error, TL_ERROR, TL_ERROR_NOT_A_TRACE, "%s. %s", message, search->hint->message);
  else
    g_set_error_literal (error, TL_ERROR, TL_ERROR_NOT_A_TRACE, message);
  tl_prefix_error_with_path (error, path);
  return FALSE;
}

static gboolean
search_folder (Search *search, const char *path, GError **error)
{
  g_autoptr (TlFolder) readable = tl_folder_list (path, error);
  gboolean has_trace = readable != NULL && scan_tree (search, path, FALSE);

  return readable != NULL && !g_cancellable_set_error_if_cancelled (search->cancellable, error)
         && (has_trace || refuse_tree (search, path, FALSE, error));
}

static gboolean
search_archive (Search *search, TlSource *source, const char *path, GError **error)
{
  g_autofree char *folder = tl_archive_cache_unpack (source, path, search->cancellable, error);
  gboolean has_trace = folder != NULL && scan_tree (search, folder, TRUE), is_damaged;

  if (folder == NULL || g_cancellable_set_error_if_cancelled (search->cancellable, error))
    return FALSE;
  if (has_trace)
    return TRUE;

  is_damaged = tl_archive_cache_is_damaged (folder);
  tl_archive_cache_drop (folder);
  return is_damaged ? tl_source_fail (source, error, TL_ERROR_INCOMPLETE,
                                      _ ("The archive is cut off or corrupt before any trace"))
                    : refuse_tree (search, path, TRUE, error);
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
                    cancellable, NULL };

  *found =
      (TlFound){ search.inputs, g_ptr_array_new_with_free_func ((GDestroyNotify) g_error_free) };
  for (; *paths != NULL; paths++)
    {
      g_autofree char *path = resolve_path (*paths);
      GError *error = NULL;

      if (!(g_file_test (path, G_FILE_TEST_IS_DIR) ? search_folder (&search, path, &error)
                                                   : probe_file (&search, path, FALSE, &error)))
        g_ptr_array_add (found->errors, error);
      g_clear_error (&search.hint);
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
