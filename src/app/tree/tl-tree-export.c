#include "tl-tree-export.h"

#include "tl-save.h"
#include "tl-tree-csv.h"

#include <glib/gi18n.h>

/* The worker fills in `text`. */
typedef struct
{
  TlTreeQuestion *question;
  GArray *columns; /* for a file the ids of metrics, and else TlValueColumns */
  GFile *file;
  GBytes *text;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->question, tl_tree_question_free);
  g_clear_pointer (&job->columns, g_array_unref);
  g_clear_object (&job->file);
  g_clear_pointer (&job->text, g_bytes_unref);
  g_free (job);
}

static GBytes *
write_rows (const Job *request, const TlTreeAnswer *answer)
{
  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream (&text, &length);
  gboolean has_failed;

  if (stream == NULL)
    return NULL;

  if (request->file != NULL)
    tl_tree_rows_write_csv (answer->rows, request->columns, stream);
  else
    tl_tree_rows_write_text (answer->rows, answer->row, request->columns, stream);

  has_failed = ferror (stream) != 0;
  if (fclose (stream) == 0 && !has_failed)
    return g_bytes_new_take (text, length);

  free (text);
  return NULL;
}

/* The rows on screen belong to the main thread, so this makes them again. */
static gpointer
run (TlTrace *trace,
     const TlFilter *filter,
     gconstpointer data,
     GCancellable *cancellable,
     GError **error)
{
  const Job *request = data;
  g_autoptr (TlTreeAnswer) answer =
      tl_tree_answer_new (request->question, filter, cancellable, error);
  Job job = { .text = answer != NULL ? write_rows (request, answer) : NULL };

  if (answer != NULL && job.text == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, g_strerror (ENOMEM));
  if (job.text == NULL)
    return NULL;

  g_set_object (&job.file, request->file);
  return g_memdup2 (&job, sizeof job);
}

static void
deliver (gpointer widget, gpointer result, const GError *error)
{
  Job *job = result;

  if (job == NULL)
    {
      tl_toast (widget, error->message);
      return;
    }

  /* A memory stream ends its text with a NUL. */
  if (job->file != NULL)
    tl_save_bytes (widget, job->file, job->text);
  else if (g_bytes_get_size (job->text) > 0)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), g_bytes_get_data (job->text, NULL));
  free_job (job);
}

const TlQueryKind tl_tree_export_query = { run, deliver, free_job, free_job };

static GArray *
list_value_columns (TlTreeColumns *columns)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (TlValueColumn));

  for (guint i = 0; i < tl_tree_columns_get_length (columns); i++)
    {
      const TlTreeColumn *column = tl_tree_columns_get (columns, i);
      TlValueColumn value = { column->metric, column->is_exclusive };

      if (tl_tree_column_has_values (column) && column->width > 0)
        g_array_append_val (list, value);
    }

  return list;
}

void
tl_tree_export (TlQuery *query, TlTreeState *state, GFile *file)
{
  TlTreeColumns *columns = tl_tree_state_get_columns (state);
  Job job = { .question = tl_tree_question_copy (tl_tree_state_get_question (state)),
              .columns = file != NULL ? tl_tree_columns_list_metrics (columns)
                                      : list_value_columns (columns) };

  /* A flame graph has no rows, and the user may have changed to it while choosing the file. */
  if (job.question->order.direction == TL_MERGED)
    {
      job.question->order.direction = TL_TOP_DOWN;
      job.question->centre = TL_NONE;
      g_clear_pointer (&job.question->root, tl_tree_pick_unref);
      g_clear_pointer (&job.question->from, tl_tree_pick_unref);
    }

  job.question->aim = TL_AIM_NONE;
  g_set_object (&job.file, file);
  tl_query_ask (query, g_memdup2 (&job, sizeof job));
}
