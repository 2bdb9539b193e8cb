#include "tl-query.h"

#include <errno.h>

typedef struct
{
  const TlQueryKind *kind;
  TlQuery *query; /* NULL once that is freed; only the main thread reads it */
  TlTrace *trace;
  TlFilter filter;
  gpointer request;
  GCancellable *cancellable;
} Job;

struct _TlQuery
{
  const TlQueryKind *kind;
  TlDocument *document;
  gpointer owner;
  Job *running;
  Job *next;
};

static void
free_job (Job *job)
{
  if (job->request != NULL)
    job->kind->free_request (job->request);

  g_object_unref (job->trace);
  g_object_unref (job->cancellable);
  tl_filter_clear (&job->filter);
  g_free (job);
}

static void
run_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;
  gpointer result = job->kind->run (job->trace, &job->filter, job->request, cancellable, &error);

  if (result != NULL)
    g_task_return_pointer (task, result, job->kind->free_result);
  else if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_CANCELLED, "%s", g_strerror (ECANCELED));
}

static void start (TlQuery *self, Job *job);

static void
on_finished (GObject *source, GAsyncResult *task, gpointer data)
{
  g_autoptr (GError) error = NULL;
  gpointer result = g_task_propagate_pointer (G_TASK (task), &error);
  TlQuery *self = ((Job *) data)->query;

  /* A job that was superseded or disowned is cancelled, and so has no result. */
  free_job (data);
  if (self == NULL)
    return;

  if (self->next != NULL)
    {
      start (self, g_steal_pointer (&self->next));
      return;
    }

  self->running = NULL;
  tl_document_release (self->document);
  self->kind->done (self->owner, result, error);
}

static void
start (TlQuery *self, Job *job)
{
  g_autoptr (GTask) task = g_task_new (NULL, job->cancellable, on_finished, job);

  self->running = job;
  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, run_in_thread);
}

TlQuery *
tl_query_new (const TlQueryKind *kind, TlDocument *document, gpointer owner)
{
  TlQuery *self = g_new (TlQuery, 1);

  *self = (TlQuery){ kind, g_object_ref (document), owner, NULL, NULL };
  return self;
}

void
tl_query_free (TlQuery *self)
{
  if (self->running != NULL)
    {
      self->running->query = NULL;
      g_cancellable_cancel (self->running->cancellable);
      tl_document_release (self->document);
    }

  g_clear_pointer (&self->next, free_job);
  g_object_unref (self->document);
  g_free (self);
}

void
tl_query_ask (TlQuery *self, gpointer request)
{
  Job *job = g_new (Job, 1);

  *job = (Job){ self->kind,
                self,
                g_object_ref (tl_document_get_trace (self->document)),
                tl_filter_copy (tl_document_get_filter (self->document)),
                request,
                g_cancellable_new () };

  if (self->running == NULL)
    {
      tl_document_hold (self->document);
      start (self, job);
      return;
    }

  g_cancellable_cancel (self->running->cancellable);
  g_clear_pointer (&self->next, free_job);
  self->next = job;
}

gboolean
tl_query_is_running (const TlQuery *self)
{
  return self->running != NULL;
}
