#include "tl-command-index.h"

#include "tl-index-job.h"

#include <unistd.h>

#define PROGRESS_INTERVAL_MS 250

static gboolean
show_progress (gpointer user_data)
{
  static const char *const verbs[TL_N_INDEX_PHASES] = { "Checking", "Reading", "Indexing" };
  TlIndexPhase phase;
  TlProgress *progress = tl_index_job_get_progress (user_data, &phase);

  fprintf (stderr, "\r%s: %3.0f%% ", verbs[phase], 100 * tl_progress_get_fraction (progress, NULL));
  return G_SOURCE_CONTINUE;
}

static void
on_done (GObject *source, GAsyncResult *result, gpointer user_data)
{
  *(GAsyncResult **) user_data = g_object_ref (result);
}

static TlTrace *
run_with_progress (TlIndexJob *job, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;
  guint timer = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, job);

  tl_index_job_run_async (job, NULL, on_done, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);

  g_source_remove (timer);
  fputs ("\r               \r", stderr);
  return tl_index_job_run_finish (job, result, error);
}

static TlExit
run_job (TlCommand *self, TlIndexUse use, const char *folder)
{
  g_autoptr (TlIndexJob) job = tl_index_job_new (self->input, use, folder);
  g_autoptr (GError) error = NULL;

  if (folder != NULL && *folder == '\0')
    return tl_fail (TL_EXIT_USAGE, "--index-dir takes a folder");

  self->trace = isatty (STDERR_FILENO) ? run_with_progress (job, &error)
                                       : tl_index_job_run (job, NULL, &error);
  if (self->trace == NULL)
    return tl_fail (TL_EXIT_UNUSABLE, "%s", error->message);

  if (tl_index_job_get_rejection (job) != NULL)
    tl_fail (TL_EXIT_DONE, "warning: %s; the trace was read anew",
             tl_index_job_get_rejection (job)->message);
  tl_print_warnings (self->trace);

  if (tl_index_job_get_failure (job) != NULL)
    return tl_fail (
        use == TL_INDEX_ALWAYS ? TL_EXIT_UNUSABLE : TL_EXIT_DONE, "%sNo index was written: %s",
        use == TL_INDEX_ALWAYS ? "" : "warning: ", tl_index_job_get_failure (job)->message);

  if (use == TL_INDEX_ALWAYS)
    {
      g_autofree char *path = g_filename_display_name (tl_index_job_get_path (job));

      tl_write_text (stdout, path);
      fputc ('\n', stdout);
    }

  return TL_EXIT_DONE;
}

TlExit
tl_command_read (TlCommand *self, const char *folder)
{
  return run_job (self, self->no_index ? TL_INDEX_NEVER : TL_INDEX_IF_LARGE, folder);
}

TlExit
tl_command_index (TlCommand *self)
{
  const GOptionEntry entries[] = {
    { "nodes", 0, 0, G_OPTION_ARG_FILENAME, &self->nodes,
      "Index what a command with this --nodes would read", "LIST" },
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->symbol_folders,
      "Likewise for --symbols; may be repeated", "DIR" },
    { 0 },
  };
  TlExit code = tl_command_parse (self, entries, FALSE);

  if (code == TL_EXIT_DONE && self->no_index)
    return tl_fail (TL_EXIT_USAGE, "With --no-index there is nothing to do");
  if (code == TL_EXIT_DONE)
    code = tl_command_locate (self);
  return code == TL_EXIT_DONE ? run_job (self, TL_INDEX_ALWAYS, self->index_folder) : code;
}
