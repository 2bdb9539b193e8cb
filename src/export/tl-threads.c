#include "tl-threads.h"

#include "tl-error.h"
#include "tl-sort.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  TlExporter *exporter;
  TlTrace *trace;
  const TlFilter *filter;
  TlThreads *threads;
  guint64 n_moved;
  gboolean has_room;
} Maker;

static void
clear_thread (gpointer data)
{
  TlExportThread *thread = data;

  g_free (thread->name);
  g_array_unref (thread->counters);
  tl_vector_clear (&thread->ends);
}

static void
clear_lane (gpointer data)
{
  g_clear_pointer (&((TlWalkedLane *) data)->layers, g_free);
}

static guint32
add_thread (Maker *self, const char *name, guint32 layer)
{
  TlExportThread thread = { .name = layer > 1 ? g_strdup_printf ("%s (%u)", name, layer)
                                              : g_strdup (name),
                            .process = self->threads->processes->len - 1,
                            .counters = g_array_new (FALSE, FALSE, sizeof (TlExportCounter)) };

  return g_array_append_val (self->threads->threads, thread)->len - 1;
}

static void
count_event (Maker *self, TlExportThread *thread, gint64 time_ns)
{
  thread->n_events++;
  self->threads->has_nanoseconds |= tl_threads_place (self->threads, time_ns) % 1000 != 0;
}

static void
claim_spans (Maker *self, TlExportThread *thread)
{
  g_auto (TlSpanWalk) walk = thread->spans;
  TlPoint span;
  gboolean is_entry;

  walk.claims = TRUE;
  while (tl_span_walk_next (&walk, &span, &is_entry)
         && (!is_entry || tl_exporter_step (self->exporter)))
    {
      self->threads
          ->is_entered[tl_trace_get_context_function (self->trace, span.context)->namesake] = TRUE;
      count_event (self, thread, span.time_ns + (is_entry ? 0 : span.value));
    }
}

static void
add_track (Maker *self, guint32 track)
{
  gsize n_lanes;
  const TlSeries *series = tl_trace_get_series (self->trace, TL_SERIES_LANE, track, &n_lanes);
  const TlTrack *own = tl_trace_get_track (self->trace, track);
  GArray *lanes;
  guint32 layer = 0;

  if (n_lanes == 0 && own->kind != TL_TRACK_THREAD)
    return;

  lanes = g_array_sized_new (FALSE, FALSE, sizeof (TlWalkedLane), (guint) n_lanes);
  g_array_set_clear_func (lanes, clear_lane);
  g_ptr_array_add (self->threads->lanes, lanes);
  self->threads->thread_of_track[track] = add_thread (self, own->name, 1);
  for (gsize i = 0; i < n_lanes; i++)
    {
      TlWalkedLane lane = tl_walked_lane_make (&series[i], self->filter);

      self->has_room &= lane.layers != NULL;
      g_array_append_val (lanes, lane);
    }

  for (gsize i = 0; i < n_lanes && self->has_room && self->exporter->error == NULL; i++)
    if (g_array_index (lanes, TlWalkedLane, i).n_unclaimed > 0)
      {
        guint32 index = ++layer > 1 ? add_thread (self, own->name, layer)
                                    : self->threads->thread_of_track[track];
        TlExportThread *thread = tl_threads_get (self->threads, index);

        thread->spans = (TlSpanWalk){ self->trace, &g_array_index (lanes, TlWalkedLane, i),
                                      n_lanes - i, .layer = layer };
        claim_spans (self, thread);
        self->n_moved += layer > 1 ? thread->n_events / 2 : 0;
      }

  for (gsize i = 0; layer <= 1 && i < n_lanes; i++)
    clear_lane (&g_array_index (lanes, TlWalkedLane, i));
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
      else if (threads->thread_of_track[track] == TL_NONE)
        threads->thread_of_track[track] = n_before;
    }

  if (threads->threads->len == 0)
    {
      g_ptr_array_add (threads->processes, (gpointer) "Process");
      add_thread (self, "Thread", 1);
    }
}

static void
add_end (Maker *self, guint32 index, gint64 time_ns, guint64 code)
{
  TlExportThread *thread = tl_threads_get (self->threads, index);
  TlSortEntry *end = tl_vector_push (&thread->ends, TlSortEntry);

  if (end != NULL)
    *end = (TlSortEntry){ tl_threads_place (self->threads, time_ns), (gint64) code };
  self->has_room &= end != NULL;
  count_event (self, thread, time_ns);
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

      from = self->threads->thread_of_track[fields[TL_MESSAGE_SEND_TRACK]];
      to = self->threads->thread_of_track[fields[TL_MESSAGE_RECEIVE_TRACK]];
      if (from == TL_NONE || to == TL_NONE || fields[TL_MESSAGE_RECEIVE_NS] < self->filter->begin_ns
          || fields[TL_MESSAGE_RECEIVE_NS] >= self->filter->end_ns)
        {
          n_lost++;
          continue;
        }

      add_end (self, from, fields[TL_MESSAGE_SEND_NS], 2 * row);
      add_end (self, to, fields[TL_MESSAGE_RECEIVE_NS], 2 * row + 1);
      n_written++;
    }

  for (guint i = 0; i < self->threads->threads->len; i++)
    {
      const TlVector *ends = &tl_threads_get (self->threads, i)->ends;

      self->has_room &= tl_sort (ends->data, ends->length, NULL, NULL);
    }

  tl_exporter_lose (self->exporter, n_lost,
                    _ ("Messages left out, since an end is on no thread or outside the selection"));
  tl_exporter_lose (self->exporter,
                    tl_trace_get_message_unit (self->trace) != TL_UNIT_BYTES ? n_written : 0,
                    _ ("Messages whose number of elements is given as bytes"));
}

/* One that is on no thread goes to the first of its process. */
static void
add_counter (Maker *self, const TlSeries *series, guint32 id)
{
  const guint32 *thread_of_track = self->threads->thread_of_track;
  guint32 index = thread_of_track[series->track] != TL_NONE
                      ? thread_of_track[series->track]
                      : thread_of_track[tl_trace_get_process (self->trace, series->track)];
  TlExportThread *thread = tl_threads_get (self->threads, index != TL_NONE ? index : 0);
  TlExportCounter counter = { series, id, tl_series_search (series, self->filter->begin_ns),
                              tl_series_search (series, self->filter->end_ns) };

  g_array_append_val (thread->counters, counter);
  for (guint64 row = counter.first; row < counter.end; row++)
    count_event (self, thread, tl_series_get (series, row).time_ns);
}

static void
add_counters (Maker *self)
{
  g_autoptr (GHashTable) ids = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *names = self->threads->counters;
  gsize n_series;
  const TlSeries *series = tl_trace_get_series (self->trace, TL_SERIES_COUNTER, TL_NONE, &n_series);

  for (gsize i = 0; i < n_series; i++)
    if (tl_filter_accepts_track (self->filter, series[i].track))
      {
        if (!g_hash_table_contains (ids, series[i].name))
          {
            g_hash_table_insert (ids, (gpointer) series[i].name, GUINT_TO_POINTER (names->len));
            g_ptr_array_add (names, (gpointer) series[i].name);
          }
        add_counter (self, &series[i],
                     GPOINTER_TO_UINT (g_hash_table_lookup (ids, series[i].name)));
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
  guint64 n_metrics = 0, n_charged = 0;
  gsize n_tallies;

  for (guint id = 0; id < tl_trace_get_n_metrics (self->trace); id++)
    {
      const TlMetric *metric = tl_trace_get_metric (self->trace, id);

      if (metric->flags & (TL_METRIC_EMPTY | TL_METRIC_AUXILIARY | TL_METRIC_INTERNAL))
        continue;
      n_metrics += metric->source == TL_METRIC_STORED || metric->source == TL_METRIC_STATED;
      n_charged += metric->source == TL_METRIC_CHARGED;
    }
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
  tl_exporter_lose (self->exporter, n_charged,
                    _ ("Metrics of calls left out; folded stacks can carry each"));
  tl_exporter_lose (self->exporter, n_tallies, _ ("Counters’ statistics with no times left out"));
  tl_exporter_lose (self->exporter, tl_trace_get_items (self->trace)->n_rows,
                    _ ("Items of the whole trace whose details are left out"));
}

TlThreads *
tl_threads_new (TlExporter *exporter)
{
  TlTrace *trace = exporter->trace;
  g_autoptr (TlThreads) threads = g_new (TlThreads, 1);
  Maker self = { exporter, trace, exporter->filter, threads, 0, TRUE };
  guint64 n_spans = count_points (&self, TL_SERIES_LANE);

  *threads = (TlThreads){
    .trace = trace,
    .filter = exporter->filter,
    .threads = g_array_new (FALSE, FALSE, sizeof (TlExportThread)),
    .processes = g_ptr_array_new (),
    .counters = g_ptr_array_new (),
    .thread_of_track = g_new (guint32, tl_trace_get_n_tracks (trace) + 1),
    .is_entered = g_new0 (guint8, tl_symbols_get_n_functions (tl_trace_get_symbols (trace))),
    .lanes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref),
  };
  g_array_set_clear_func (threads->threads, clear_thread);
  for (guint32 track = 0; track < tl_trace_get_n_tracks (trace); track++)
    threads->thread_of_track[track] = TL_NONE;

  /* A span is a step here, and two when it is written. */
  tl_progress_expect (exporter->progress, 3 * n_spans + count_points (&self, TL_SERIES_COUNTER));
  add_processes (&self);
  add_counters (&self);
  if (!exporter->options->omits_messages)
    add_messages (&self);
  for (guint i = 0; i < threads->threads->len; i++)
    tl_progress_expect (exporter->progress, tl_threads_get (threads, i)->ends.length);

  report_losses (&self);
  return exporter->error == NULL && (self.has_room || tl_error_no_memory (&exporter->error))
             ? g_steal_pointer (&threads)
             : NULL;
}

void
tl_threads_free (TlThreads *self)
{
  g_array_unref (self->threads);
  g_ptr_array_unref (self->processes);
  g_ptr_array_unref (self->counters);
  g_ptr_array_unref (self->lanes);
  g_free (self->thread_of_track);
  g_free (self->is_entered);
  g_free (self);
}
