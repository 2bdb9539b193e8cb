#include "tl-archive-cache.h"
#include "tl-format.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

static void
expect_files (const TlInput *input, TlProgress *progress)
{
  guint64 total_bytes = 0;

  for (guint i = 0; i < input->files->len; i++)
    {
      GStatBuf status;

      if (g_stat (g_ptr_array_index (input->files, i), &status) == 0)
        total_bytes += (guint64) status.st_size;
    }

  tl_progress_expect (progress, total_bytes);
}

static TlTrace *
run_reader (TlInput *input, TlLoad *load, GError **error)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  g_autoptr (GError) failure = NULL;
  TlTrace *trace = NULL;

  tl_builder_set_format (builder, input->format->id, tl_input_get_format_title (input));
  tl_archive_cache_describe (input->path, builder);
  if ((load->line_func != NULL ? input->format->dump : input->format->read) (input, load, builder,
                                                                             &failure))
    trace = tl_builder_finish (builder, &failure);

  if (trace != NULL && input->nodes != NULL && load->line_func == NULL
      && tl_trace_get_n_tracks (trace) == 0)
    {
      g_clear_object (&trace);
      g_set_error_literal (&failure, TL_ERROR, TL_ERROR_INCOMPLETE,
                           _ ("The trace has none of the chosen nodes"));
      tl_prefix_error_with_path (&failure, input->path);
    }

  /* The one error that does not come from a file, and so names none. */
  if (g_error_matches (failure, TL_ERROR, TL_ERROR_NO_MEMORY))
    tl_prefix_error_with_path (&failure, input->path);
  if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return trace;
}

TlTrace *
tl_trace_load (TlInput *input, TlProgress *progress, GCancellable *cancellable, GError **error)
{
  if (progress != NULL)
    expect_files (input, progress);

  return run_reader (input,
                     &(TlLoad){ .progress = progress,
                                .cancellable = cancellable,
                                .definitions = input->definitions },
                     error);
}

TlTrace *
tl_trace_load_again (TlInput *input, TlTail *tail, GCancellable *cancellable, GError **error)
{
  return run_reader (
      input,
      &(TlLoad){ .cancellable = cancellable, .definitions = input->definitions, .tail = tail },
      error);
}

TlTrace *
tl_trace_dump (TlInput *input,
               TlLineFunc func,
               gpointer user_data,
               GCancellable *cancellable,
               GError **error)
{
  return run_reader (
      input, &(TlLoad){ NULL, cancellable, func, user_data, input->definitions, NULL }, error);
}
