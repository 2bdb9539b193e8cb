#include "tl-tau-files.h"

#include "tl-tau-records.h"
#include "tl-tau.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define METRIC_FOLDER_PREFIX "MULTI__"

static gboolean
is_named (const char *name, const char *pattern)
{
  guint32 numbers[3];

  return tl_match_numbered_name (name, pattern, numbers);
}

static gboolean
head_has (const TlProbe *probe, const char *word)
{
  return g_strstr_len ((const char *) probe->head, (gssize) MIN (probe->head_bytes, 64), word)
         != NULL;
}

/* X.trc for X.edf and the reverse. */
static char *
swap_suffix (const char *name, const char *from, const char *to)
{
  gsize stem = strlen (name) - (g_str_has_suffix (name, from) ? strlen (from) : 0);

  return g_strdup_printf ("%.*s%s", (int) stem, name, to);
}

static TlInput *
find_unmerged (const TlFolder *folder)
{
  return tl_input_new_take_files (&tl_tau_format, folder->path,
                                  tl_folder_find_numbered (folder, TL_TAU_RECORDS_PATTERN));
}

static TlInput *
find_merged (const char *folder, const char *name)
{
  g_autofree char *path = tl_find_file (folder, name);

  return path != NULL ? tl_input_new_for_file (&tl_tau_format, path) : NULL;
}

static TlInput *
find_metric_folders (const TlFolder *folder)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < folder->names->len; i++)
    {
      const char *name = g_ptr_array_index (folder->names, i);
      g_autofree char *path = g_build_filename (folder->path, name, NULL);
      g_autoptr (TlFolder) metric =
          g_str_has_prefix (name, METRIC_FOLDER_PREFIX) ? tl_folder_list (path, NULL) : NULL;

      if (metric != NULL)
        g_ptr_array_extend_and_steal (files,
                                      tl_folder_find_numbered (metric, TL_TAU_PROFILE_PATTERN));
    }

  return tl_input_new_take_files (&tl_tau_profile_format, folder->path, files);
}

static TlInput *
find_profiles (const TlFolder *folder)
{
  g_autofree char *name = g_path_get_basename (folder->path);
  g_autofree char *above = g_path_get_dirname (folder->path);
  g_autoptr (TlFolder) run =
      g_str_has_prefix (name, METRIC_FOLDER_PREFIX) ? tl_folder_list (above, NULL) : NULL;
  TlInput *input = run != NULL ? find_metric_folders (run) : NULL;

  if (input == NULL)
    input = tl_input_new_take_files (&tl_tau_profile_format, folder->path,
                                     tl_folder_find_numbered (folder, TL_TAU_PROFILE_PATTERN));
  return input != NULL ? input : find_metric_folders (folder);
}

/* If the records do not exist, the input names the file that should, and reading says so. */
static TlInput *
claim_edf (const TlProbe *probe)
{
  g_autofree char *name = NULL, *path = NULL;
  TlInput *input;
  guint32 node;

  if (tl_match_numbered_name (probe->name, TL_TAU_EDF_PATTERN, &node))
    name = g_strdup_printf ("tautrace.%u.0.0.trc", node);
  else
    name = swap_suffix (probe->name, ".edf", ".trc");

  input = find_merged (probe->folder, name);
  path = g_build_filename (probe->folder, name, NULL);
  return input != NULL ? input : tl_input_new_for_file (&tl_tau_format, path);
}

TlInput *
tl_input_new_for_tau (const char *records, const char *definitions)
{
  g_autofree char *path = g_canonicalize_filename (records, NULL);
  TlInput *input = tl_input_new_for_file (&tl_tau_format, path);

  input->definitions = g_canonicalize_filename (definitions, NULL);
  return input;
}

TlInput *
tl_tau_claim (const TlProbe *probe)
{
  gboolean is_unmerged =
      is_named (probe->name, TL_TAU_RECORDS_PATTERN) || is_named (probe->name, TL_TAU_EDF_PATTERN);
  gboolean is_profile = is_named (probe->name, TL_TAU_PROFILE_PATTERN);
  g_autoptr (TlFolder) folder =
      is_unmerged || is_profile ? tl_folder_list (probe->folder, NULL) : NULL;
  TlInput *input = folder == NULL ? NULL
                   : is_unmerged  ? find_unmerged (folder)
                                  : find_profiles (folder);

  if (input != NULL)
    return input;
  if (head_has (probe, " dynamic_trace_events"))
    return claim_edf (probe);
  if (head_has (probe, " templated_functions"))
    return tl_input_new_for_file (&tl_tau_profile_format, probe->path);
  if (tl_tau_records_sniff (probe->head, probe->head_bytes))
    return tl_input_new_for_file (&tl_tau_format, probe->path);
  return NULL;
}

/* tau_merge can give its output any name. */
static void
scan_renamed (const TlFolder *folder, GPtrArray *inputs)
{
  for (guint i = 0; i < folder->names->len; i++)
    {
      g_autofree char *name = tl_dup_plain_name (g_ptr_array_index (folder->names, i));
      g_autofree char *edf = NULL;
      g_autoptr (TlInput) input =
          g_str_has_suffix (name, ".trc") ? find_merged (folder->path, name) : NULL;

      edf = input != NULL ? tl_tau_find_edf (input->path, NULL) : NULL;
      if (edf != NULL)
        g_ptr_array_add (inputs, g_steal_pointer (&input));
    }
}

/* A merged file may be left from an earlier run, so the kinds are never read together. */
void
tl_tau_scan (const TlFolder *folder, GPtrArray *inputs)
{
  TlInput *input = find_unmerged (folder);

  if (input == NULL)
    input = find_merged (folder->path, "tau.trc");
  if (input == NULL)
    input = find_profiles (folder);

  if (input != NULL)
    g_ptr_array_add (inputs, input);
  else
    scan_renamed (folder, inputs);
}

char *
tl_tau_find_edf (const char *records_path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (records_path);
  g_autofree char *name = tl_dup_plain_name (records_path);
  guint32 numbers[3];
  gboolean is_unmerged = tl_match_numbered_name (name, TL_TAU_RECORDS_PATTERN, numbers);
  g_autofree char *wanted = is_unmerged ? g_strdup_printf ("events.%u.edf", numbers[0])
                                        : swap_suffix (name, ".trc", ".edf");
  g_autofree char *shown = g_filename_display_name (wanted);
  char *path = tl_find_file (folder, wanted);

  if (path == NULL && !is_unmerged)
    path = tl_find_file (folder, "tau.edf");
  if (path != NULL)
    return path;

  if (is_unmerged || g_str_equal (wanted, "tau.edf"))
    g_set_error (error, TL_ERROR, TL_ERROR_INCOMPLETE,
                 _ ("These TAU records mean nothing without %s, which is not in the same folder"),
                 shown);
  else
    g_set_error (error, TL_ERROR, TL_ERROR_INCOMPLETE,
                 _ ("These TAU records mean nothing without %s or tau.edf, and neither is in the "
                    "same folder"),
                 shown);
  tl_prefix_error_with_path (error, records_path);
  return NULL;
}
