#include "tl-events.h"

#include "tl-merge.h"

struct _TlEvents
{
  const TlThreads *threads;
  const TlExportThread *thread;

  TlSpanWalk walk;
  gboolean has_span;
  TlEvent span; /* the next entry or exit */
  gint64 depth; /* before that */

  GArray *sources; /* to merge: the counters, and after them the ends of messages */
  guint64 *rows;   /* the next of each */
};

static void
load_span (TlEvents *self)
{
  TlPoint span;
  gboolean is_entry;
  gint64 begin_ns, end_ns;

  self->has_span = tl_span_walk_next (&self->walk, &span, &is_entry);
  if (!self->has_span)
    return;

  begin_ns = tl_threads_place (self->threads, span.time_ns);
  end_ns = tl_threads_place (self->threads, span.time_ns + span.value);
  self->span =
      (TlEvent){ is_entry ? begin_ns : end_ns, end_ns - begin_ns,
                 tl_trace_get_context_function (self->threads->trace, span.context)->namesake,
                 is_entry ? TL_EVENT_ENTER : TL_EVENT_LEAVE };
}

/* Gives a source's next event, and the depth of the span that it lies in. */
static gboolean
peek_source (const TlEvents *self, gsize source, TlEvent *event, gint64 *depth)
{
  const TlColumn *messages = tl_trace_get_messages (self->threads->trace);
  guint64 row = self->rows[source];
  TlSortEntry end;
  gboolean is_send;

  if (source < self->thread->counters->len)
    {
      const TlExportCounter *counter =
          &g_array_index (self->thread->counters, TlExportCounter, source);
      TlPoint point;

      if (counter->first + row >= counter->end)
        return FALSE;

      point = tl_series_get (counter->series, counter->first + row);
      *event = (TlEvent){ tl_threads_place (self->threads, point.time_ns),
                          tl_column_pack_real (tl_series_unpack (counter->series, point.value)),
                          counter->id, TL_EVENT_READING };
      *depth = 0;
      return TRUE;
    }

  if (row >= self->thread->ends.length)
    return FALSE;

  end = tl_vector_at (&self->thread->ends, TlSortEntry, row);
  is_send = end.value % 2 == 0;
  row = (guint64) end.value / 2;
  *event =
      (TlEvent){ end.key, (gint64) row,
                 self->threads->thread_of_track[tl_column_get (
                     messages, row, is_send ? TL_MESSAGE_RECEIVE_TRACK : TL_MESSAGE_SEND_TRACK)],
                 is_send ? TL_EVENT_SEND : TL_EVENT_RECEIVE };
  *depth =
      tl_column_get (messages, row, is_send ? TL_MESSAGE_SEND_LANE : TL_MESSAGE_RECEIVE_LANE) + 1;
  return TRUE;
}

TlEvents *
tl_events_new (const TlThreads *threads, guint thread)
{
  TlEvents *self = g_new0 (TlEvents, 1);
  TlEvent event;
  gint64 depth;

  self->threads = threads;
  self->thread = tl_threads_get (threads, thread);
  self->walk = self->thread->spans;
  self->sources = g_array_new (FALSE, FALSE, sizeof (TlSortEntry));
  self->rows = g_new0 (guint64, self->thread->counters->len + 1);

  load_span (self);
  for (gsize source = 0; source <= self->thread->counters->len; source++)
    if (peek_source (self, source, &event, &depth))
      tl_merge_add (self->sources, event.time_ns, source);
  return self;
}

void
tl_events_free (TlEvents *self)
{
  tl_span_walk_clear (&self->walk);
  g_array_unref (self->sources);
  g_free (self->rows);
  g_free (self);
}

/* Clocks are coarse, so at one time the end of a message waits for the span that it lies in. */
gboolean
tl_events_next (TlEvents *self, TlEvent *event)
{
  const TlSortEntry *first = tl_merge_peek (self->sources);
  gint64 depth;

  if (first != NULL && (!self->has_span || first->key <= self->span.time_ns)
      && peek_source (self, (gsize) first->value, event, &depth)
      && (!self->has_span || first->key < self->span.time_ns || depth <= self->depth))
    {
      TlEvent next = { 0 };
      gboolean has_more;

      self->rows[first->value]++;
      has_more = peek_source (self, (gsize) first->value, &next, &depth);
      tl_merge_advance (self->sources, has_more, next.time_ns);
      return TRUE;
    }

  if (!self->has_span)
    return FALSE;

  *event = self->span;
  self->depth += event->kind == TL_EVENT_ENTER ? 1 : -1;
  load_span (self);
  return TRUE;
}
