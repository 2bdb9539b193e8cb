#include "tl-threads.h"

#include "tl-error.h"
#include "tl-sort.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const TlSeries *series;
  guint64 first; /* the rows that reach into the range */
  guint64 end;
  guint64 next;
  guint8 *is_taken; /* from `first` on */
  guint64 n_left;
  TlPoint open;
} Lane;

typedef struct
{
  TlExporter *exporter;
  TlTrace *trace;
  const TlFilter *filter;
  TlThreads *threads;
  guint32 *thread_of_track; /* its first, or TL_NONE */
  GArray *extras;           /* by thread: a TlVector of the events that are no spans */
  gint64 origin_ns;
  guint64 n_moved;
  gboolean has_room;
} Maker;

/* An event that is still to be put between the spans. */
typedef struct
{
  TlEvent event;
  guint32 depth; /* of the span that it lies in */
} Extra;

static void
clear_thread (gpointer data)
{
  g_free (((TlExportThread *) data)->name);
  tl_vector_clear (&((TlExportThread *) data)->events);
}

static guint32
add_thread (Maker *self, const char *name, guint layer)
{
  TlExportThread thread = { layer > 0 ? g_strdup_printf ("%s (%u)", name, layer + 1)
                                      : g_strdup (name),
                            self->threads->processes->len - 1,
                            { 0 } };

  g_array_set_size (self->extras, self->extras->len + 1);
  return g_array_append_val (self->threads->threads, thread)->len - 1;
}

static void
push (Maker *self, TlVector *events, TlEvent event)
{
  TlEvent *slot = tl_vector_push (events, TlEvent);

  if (slot != NULL)
    *slot = event;
  self->has_room &= slot != NULL;
}

static void
push_span (Maker *self, TlVector *events, TlPoint span, TlEventKind kind)
{
  gint64 begin_ns = MAX (span.time_ns, self->filter->begin_ns),
         end_ns = MIN (span.time_ns + span.value, self->filter->end_ns);
  guint32 function = tl_trace_get_context_function (self->trace, span.context)->namesake;

  self->threads->is_entered[function] = TRUE;
  push (self, events,
        (TlEvent){ (kind == TL_EVENT_ENTER ? begin_ns : end_ns) - self->origin_ns,
                   end_ns - begin_ns, function, kind });
}

/* Takes the lane's next span that `parent` called, or with no parent its next. */
static gboolean
take_span (const Maker *self, Lane *lane, const TlPoint *parent)
{
  for (; lane->next < lane->end; lane->next++)
    {
      TlPoint span;

      if (lane->is_taken[lane->next - lane->first])
        continue;

      span = tl_series_get (lane->series, lane->next);
      if (parent != NULL
          && (span.time_ns < parent->time_ns
              || span.time_ns + span.value > parent->time_ns + parent->value
              || tl_trace_get_contexts (self->trace)[span.context].parent != parent->context
              || tl_trace_get_context_frame (self->trace, span.context)->edge == TL_EDGE_LAUNCHED))
        {
          /* One that starts as the parent ends may belong to the next. */
          if (span.time_ns >= parent->time_ns + parent->value)
            return FALSE;
          continue;
        }

      lane->is_taken[lane->next++ - lane->first] = TRUE;
      lane->n_left--;
      lane->open = span;
      return TRUE;
    }

  return FALSE;
}

/* Writes what is left of the first lane, with all that it called. */
static void
walk_layer (Maker *self, Lane *lanes, gsize n_lanes, TlVector *events)
{
  gsize depth = 0, n_reached = 0;

  while (self->has_room)
    {
      if (depth == n_reached && depth < n_lanes)
        lanes[n_reached].next = lanes[n_reached].first, n_reached++;

      if (depth < n_lanes
          && take_span (self, &lanes[depth], depth > 0 ? &lanes[depth - 1].open : NULL))
        push_span (self, events, lanes[depth++].open, TL_EVENT_ENTER);
      else if (depth > 0)
        push_span (self, events, lanes[--depth].open, TL_EVENT_LEAVE);
      else
        break;
    }
}

static Lane
make_lane (Maker *self, const TlSeries *series)
{
  Lane lane = { .series = series,
                .first = tl_series_search (series, self->filter->begin_ns),
                .end = tl_series_search (series, self->filter->end_ns) };
  TlPoint before =
      lane.first > 0 ? tl_series_get (series, lane.first - 1) : (TlPoint){ .time_ns = TL_TIME_MIN };

  lane.first -= before.time_ns + before.value > self->filter->begin_ns
                && self->filter->end_ns > self->filter->begin_ns;
  lane.n_left = lane.end - lane.first;
  lane.is_taken = g_try_malloc0 ((gsize) lane.n_left + 1);
  self->has_room &= lane.is_taken != NULL;
  return lane;
}

static void
add_track (Maker *self, guint32 track)
{
  gsize n_lanes;
  const TlSeries *series = tl_trace_get_series (self->trace, TL_SERIES_LANE, track, &n_lanes);
  const TlTrack *own = tl_trace_get_track (self->trace, track);
  g_autofree Lane *lanes = g_new (Lane, n_lanes + 1);
  guint n_layers = 0;

  if (n_lanes == 0 && own->kind != TL_TRACK_THREAD)
    return;

  self->thread_of_track[track] = add_thread (self, own->name, 0);
  for (gsize i = 0; i < n_lanes; i++)
    lanes[i] = make_lane (self, &series[i]);

  for (gsize i = 0;
       i < n_lanes && self->has_room && !g_cancellable_is_cancelled (self->exporter->cancellable);
       i++)
    if (lanes[i].n_left > 0)
      {
        guint32 thread =
            n_layers > 0 ? add_thread (self, own->name, n_layers) : self->thread_of_track[track];
        TlVector *events = &g_array_index (self->threads->threads, TlExportThread, thread).events;

        walk_layer (self, lanes + i, n_lanes - i, events);
        self->n_moved += n_layers++ > 0 ? events->length / 2 : 0;
      }

  for (gsize i = 0; i < n_lanes; i++)
    g_free (lanes[i].is_taken);
}

/* Recursion follows the track tree, which is only a few levels deep. */
static void
add_tracks (Maker *self, guint32 track)
{
  if (tl_filter_accepts_track (self->filter, track))
    add_track (self, track);
  for (guint32 child = tl_trace_get_track (self->trace, track)->first_child; child != TL_NONE;
       child = tl_trace_get_track (self->trace, child)->next_sibling)
    add_tracks (self, child);
}

static void
add_processes (Maker *self)
{
  TlThreads *threads = self->threads;

  for (guint32 track = tl_trace_get_first_track (self->trace); track != TL_NONE;
       track = tl_trace_get_track (self->trace, track)->next_sibling)
    {
      guint n_before = threads->threads->len;

      g_ptr_array_add (threads->processes,
                       (gpointer) tl_trace_get_track (self->trace, track)->name);
      add_tracks (self, track);
      if (threads->threads->len == n_before)
        g_ptr_array_set_size (threads->processes, (int) threads->processes->len - 1);
      else if (self->thread_of_track[track] == TL_NONE)
        self->thread_of_track[track] = n_before;
    }

  if (threads->threads->len == 0)
    {
      g_ptr_array_add (threads->processes, (gpointer) "Process");
      add_thread (self, "Thread", 0);
    }
}

static void
add_extra (Maker *self, guint32 thread, TlEvent event, gint64 depth)
{
  Extra *extra = tl_vector_push (&g_array_index (self->extras, TlVector, thread), Extra);

  event.time_ns -= self->origin_ns;
  if (extra != NULL)
    *extra = (Extra){ event, (guint32) depth };
  self->has_room &= extra != NULL;
}

static void
add_messages (Maker *self)
{
  const TlColumn *messages = tl_trace_get_messages (self->trace);
  guint64 end = tl_column_search (messages, TL_MESSAGE_SEND_NS, self->filter->end_ns), n_lost = 0,
          n_written = 0;

  for (guint64 row = tl_column_search (messages, TL_MESSAGE_SEND_NS, self->filter->begin_ns);
       row < end; row++)
    {
      gint64 fields[TL_N_MESSAGE_FIELDS];
      guint32 from, to;

      for (guint field = 0; field < TL_N_MESSAGE_FIELDS; field++)
        fields[field] = tl_column_get (messages, row, field);
      if (!tl_filter_accepts_track (self->filter, (guint32) fields[TL_MESSAGE_SEND_TRACK]))
        continue;

      from = self->thread_of_track[fields[TL_MESSAGE_SEND_TRACK]];
      to = self->thread_of_track[fields[TL_MESSAGE_RECEIVE_TRACK]];
      if (from == TL_NONE || to == TL_NONE || fields[TL_MESSAGE_RECEIVE_NS] < self->filter->begin_ns
          || fields[TL_MESSAGE_RECEIVE_NS] >= self->filter->end_ns)
        {
          n_lost++;
          continue;
        }

      add_extra (self, from,
                 (TlEvent){ fields[TL_MESSAGE_SEND_NS], (gint64) row, to, TL_EVENT_SEND },
                 fields[TL_MESSAGE_SEND_LANE] + 1);
      add_extra (self, to,
                 (TlEvent){ fields[TL_MESSAGE_RECEIVE_NS], (gint64) row, from, TL_EVENT_RECEIVE },
                 fields[TL_MESSAGE_RECEIVE_LANE] + 1);
      n_written++;
    }

  tl_exporter_lose (self->exporter, n_lost,
                    _ ("Messages left out, since an end is on no thread or outside the selection"));
  tl_exporter_lose (self->exporter,
                    tl_trace_get_message_unit (self->trace) != TL_UNIT_BYTES ? n_written : 0,
                    _ ("Messages whose number of elements is given as bytes"));
}

static void
add_counters (Maker *self)
{
  g_autoptr (GHashTable) ids = g_hash_table_new (NULL, NULL);
  gsize n_series;
  const TlSeries *series = tl_trace_get_series (self->trace, TL_SERIES_COUNTER, TL_NONE, &n_series);

  for (gsize i = 0; i < n_series; i++)
    {
      guint32 thread = self->thread_of_track[series[i].track];
      guint64 end = tl_filter_accepts_track (self->filter, series[i].track)
                        ? tl_series_search (&series[i], self->filter->end_ns)
                        : 0;

      if (thread == TL_NONE)
        thread = self->thread_of_track[tl_trace_get_process (self->trace, series[i].track)];
      if (!g_hash_table_contains (ids, series[i].name))
        {
          g_hash_table_insert (ids, (gpointer) series[i].name,
                               GUINT_TO_POINTER (self->threads->counters->len));
          g_ptr_array_add (self->threads->counters, (gpointer) series[i].name);
        }

      for (guint64 row = tl_series_search (&series[i], self->filter->begin_ns); row < end; row++)
        {
          TlPoint point = tl_series_get (&series[i], row);

          add_extra (self, thread != TL_NONE ? thread : 0,
                     (TlEvent){ point.time_ns,
                                tl_column_pack_real (tl_series_unpack (&series[i], point.value)),
                                GPOINTER_TO_UINT (g_hash_table_lookup (ids, series[i].name)),
                                TL_EVENT_READING },
                     0);
        }
    }
}

/* Clocks are coarse, so at one time an extra waits for the span that it lies in. */
static void
merge_extras (Maker *self, TlVector *events, const TlVector *extras)
{
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, extras->length + 1);
  g_auto (TlVector) spans = *events;
  gsize next = 0, depth = 0;

  *events = (TlVector){ 0 };
  for (gsize i = 0; order != NULL && i < extras->length; i++)
    order[i] = (TlSortEntry){ tl_vector_at (extras, Extra, i).event.time_ns, (gint64) i };
  self->has_room &= order != NULL && tl_sort (order, extras->length, NULL, NULL);

  for (gsize i = 0; self->has_room && i <= spans.length; i++)
    {
      const TlEvent *span = i < spans.length ? &tl_vector_at (&spans, TlEvent, i) : NULL;

      for (; next < extras->length; next++)
        {
          const Extra *extra = &tl_vector_at (extras, Extra, order[next].value);

          if (span != NULL
              && (extra->event.time_ns > span->time_ns
                  || (extra->event.time_ns == span->time_ns && depth < extra->depth)))
            break;
          push (self, events, extra->event);
        }

      if (span != NULL)
        {
          depth += span->kind == TL_EVENT_ENTER ? 1 : (gsize) -1;
          push (self, events, *span);
        }
    }
}

static guint64
count_points (const Maker *self, TlSeriesKind kind)
{
  gsize n_series;
  const TlSeries *series = tl_trace_get_series (self->trace, kind, TL_NONE, &n_series);
  guint64 count = 0;

  for (gsize i = 0; i < n_series; i++)
    if (tl_filter_accepts_track (self->filter, series[i].track))
      count += tl_series_search (&series[i], self->filter->end_ns)
               - tl_series_search (&series[i], self->filter->begin_ns);
  return count;
}

static void
report_losses (const Maker *self)
{
  guint64 n_metrics = 0;
  gsize n_tallies;

  for (guint id = 0; id < tl_trace_get_n_metrics (self->trace); id++)
    n_metrics += tl_trace_get_metric (self->trace, id)->source == TL_METRIC_STORED
                 && !(tl_trace_get_metric (self->trace, id)->flags & TL_METRIC_EMPTY);
  tl_trace_get_tallies (self->trace, &n_tallies);

  tl_exporter_lose (self->exporter, self->n_moved,
                    _ ("Spans put on further threads, since they overlap others"));
  tl_exporter_lose (self->exporter, count_points (self, TL_SERIES_WAITS),
                    _ ("Waits left out, whose time now counts as running"));
  tl_exporter_lose (self->exporter, count_points (self, TL_SERIES_BOXES),
                    _ ("Copies, instances, instants and asynchronous spans left out"));
  tl_exporter_lose (self->exporter, count_points (self, TL_SERIES_BIRTHS),
                    _ ("Allocations left out; folded stacks can carry their bytes"));
  tl_exporter_lose (self->exporter, count_points (self, TL_SERIES_SAMPLES),
                    _ ("Samples left out; folded stacks can carry their time"));
  tl_exporter_lose (self->exporter, n_metrics,
                    _ ("Metrics with no times left out; folded stacks can carry each"));
  tl_exporter_lose (self->exporter, n_tallies, _ ("Counters’ statistics with no times left out"));
  tl_exporter_lose (self->exporter, tl_trace_get_items (self->trace)->n_rows,
                    _ ("Items of the whole trace whose details are left out"));
}

TlThreads *
tl_threads_new (TlExporter *exporter)
{
  TlTrace *trace = exporter->trace;
  g_autoptr (TlThreads) threads = g_new (TlThreads, 1);
  g_autofree guint32 *thread_of_track = g_new (guint32, tl_trace_get_n_tracks (trace) + 1);
  g_autoptr (GArray) extras = g_array_new (FALSE, TRUE, sizeof (TlVector));
  Maker self = { exporter,
                 trace,
                 exporter->filter,
                 threads,
                 thread_of_track,
                 extras,
                 tl_trace_get_begin_ns (trace),
                 0,
                 TRUE };

  *threads =
      (TlThreads){ g_array_new (FALSE, FALSE, sizeof (TlExportThread)), g_ptr_array_new (),
                   g_ptr_array_new (),
                   g_new0 (guint8, tl_symbols_get_n_functions (tl_trace_get_symbols (trace))), 0 };
  g_array_set_clear_func (threads->threads, clear_thread);
  g_array_set_clear_func (extras, (GDestroyNotify) tl_vector_clear);
  for (guint32 track = 0; track < tl_trace_get_n_tracks (trace); track++)
    thread_of_track[track] = TL_NONE;

  add_processes (&self);
  add_counters (&self);
  if (!exporter->options->omits_messages)
    add_messages (&self);

  for (guint i = 0; i < extras->len; i++)
    {
      TlVector *events = &g_array_index (threads->threads, TlExportThread, i).events;

      if (g_array_index (extras, TlVector, i).length > 0)
        merge_extras (&self, events, &g_array_index (extras, TlVector, i));
      threads->n_events += events->length;
    }

  report_losses (&self);
  tl_progress_expect (exporter->progress, threads->n_events);
  return self.has_room || tl_error_no_memory (&exporter->error) ? g_steal_pointer (&threads) : NULL;
}

void
tl_threads_free (TlThreads *self)
{
  g_array_unref (self->threads);
  g_ptr_array_unref (self->processes);
  g_ptr_array_unref (self->counters);
  g_free (self->is_entered);
  g_free (self);
}
