#include "tl-timeline-queries.h"

typedef struct
{
  TlAxis axis;
  guint n_bins;
  GBytes *subject; /* the folded tracks, or the flags of the contexts that are searched for */
} Request;

struct _TlTimelineQueries
{
  GtkWidget *view;
  TlDocument *document;

  TlQuery *waiting_query;
  TlWaiting *waiting;
  gint64 waiting_begin_ns;
  gint64 waiting_end_ns;

  TlQuery *shares_query;
  TlShares *shares;
  Request shares_asked;

  TlQuery *hits_query;
  TlHits *hits;
  Request hits_asked;
};

static void
free_request (gpointer request)
{
  g_bytes_unref (((Request *) request)->subject);
  g_free (request);
}

static gpointer
measure_waiting (TlTrace *trace,
                 const TlFilter *filter,
                 gconstpointer request,
                 GCancellable *cancellable,
                 GError **error)
{
  return tl_waiting_new (trace, filter, cancellable);
}

static void
on_waiting (gpointer owner, gpointer result, const GError *error)
{
  TlTimelineQueries *self = owner;

  g_free (self->waiting);
  self->waiting = result;
  gtk_widget_queue_draw (self->view);
}

static gpointer
measure_shares (TlTrace *trace,
                const TlFilter *filter,
                gconstpointer data,
                GCancellable *cancellable,
                GError **error)
{
  const Request *request = data;
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (guint32));

  g_array_append_vals (tracks, g_bytes_get_data (request->subject, NULL),
                       (guint) (g_bytes_get_size (request->subject) / sizeof (guint32)));
  return tl_shares_new (trace, tracks, request->axis.begin_ns, request->axis.end_ns,
                        request->n_bins, cancellable);
}

static void
on_shares (gpointer owner, gpointer result, const GError *error)
{
  TlTimelineQueries *self = owner;

  g_clear_pointer (&self->shares, tl_shares_free);
  self->shares = result;
  gtk_widget_queue_draw (self->view);
}

static gpointer
find_hits (TlTrace *trace,
           const TlFilter *filter,
           gconstpointer data,
           GCancellable *cancellable,
           GError **error)
{
  const Request *request = data;

  return tl_hits_new (trace, request->subject, &request->axis, cancellable);
}

static void
on_hits (gpointer owner, gpointer result, const GError *error)
{
  TlTimelineQueries *self = owner;

  g_clear_pointer (&self->hits, tl_hits_free);
  self->hits = result;
  gtk_widget_queue_draw (self->view);
}

static const TlQueryKind waiting_kind = { measure_waiting, on_waiting, NULL, g_free };
static const TlQueryKind shares_kind = { measure_shares, on_shares, free_request,
                                         (GDestroyNotify) tl_shares_free };
static const TlQueryKind hits_kind = { find_hits, on_hits, free_request,
                                       (GDestroyNotify) tl_hits_free };

static void
ask_if_new (TlQuery *query, Request *asked, Request request)
{
  if (asked->subject != NULL && tl_axis_equal (&asked->axis, &request.axis)
      && (asked->subject == request.subject || g_bytes_equal (asked->subject, request.subject)))
    return;

  g_bytes_ref (request.subject);
  g_clear_pointer (&asked->subject, g_bytes_unref);
  *asked = request;
  g_bytes_ref (request.subject);
  tl_query_ask (query, g_memdup2 (&request, sizeof request));
}

TlTimelineQueries *
tl_timeline_queries_new (GtkWidget *view, TlDocument *document)
{
  TlTimelineQueries *self = g_new0 (TlTimelineQueries, 1);

  self->view = view;
  self->document = document;
  self->waiting_query = tl_query_new (&waiting_kind, document, self);
  self->shares_query = tl_query_new (&shares_kind, document, self);
  self->hits_query = tl_query_new (&hits_kind, document, self);
  return self;
}

void
tl_timeline_queries_free (TlTimelineQueries *self)
{
  tl_query_free (self->waiting_query);
  tl_query_free (self->shares_query);
  tl_query_free (self->hits_query);
  g_free (self->waiting);
  g_clear_pointer (&self->shares, tl_shares_free);
  g_clear_pointer (&self->hits, tl_hits_free);
  g_clear_pointer (&self->shares_asked.subject, g_bytes_unref);
  g_clear_pointer (&self->hits_asked.subject, g_bytes_unref);
  g_free (self);
}

void
tl_timeline_queries_fill (const TlTimelineQueries *self, TlTimelineScene *scene)
{
  scene->waiting = self->waiting;
  scene->shares = self->shares;
  scene->hits = tl_selection_get_highlight (tl_document_get_selection (self->document)) != NULL
                    ? self->hits
                    : NULL;
}

void
tl_timeline_queries_update (TlTimelineQueries *self, const TlTimelineScene *scene)
{
  const TlHighlight *highlight =
      tl_selection_get_highlight (tl_document_get_selection (self->document));
  guint n_bins;
  g_autoptr (GArray) folded = tl_timeline_list_folded (scene, &n_bins);
  g_autoptr (GBytes) tracks = g_bytes_new (folded->data, folded->len * sizeof (guint32));

  if (scene->filter->begin_ns != self->waiting_begin_ns
      || scene->filter->end_ns != self->waiting_end_ns)
    {
      self->waiting_begin_ns = scene->filter->begin_ns;
      self->waiting_end_ns = scene->filter->end_ns;
      tl_query_ask (self->waiting_query, NULL);
    }

  if (folded->len > 0)
    ask_if_new (self->shares_query, &self->shares_asked, (Request){ scene->axis, n_bins, tracks });

  if (highlight != NULL)
    {
      ask_if_new (self->hits_query, &self->hits_asked,
                  (Request){ scene->axis, 0, highlight->contexts });
    }
  else
    {
      g_clear_pointer (&self->hits, tl_hits_free);
      g_clear_pointer (&self->hits_asked.subject, g_bytes_unref);
    }
}
