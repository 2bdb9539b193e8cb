#include "tl-waits.h"

#include "tl-sort.h"

#include <stdlib.h>

/* How far back from a collective call's end its last partner is looked for. */
#define MOST_ARRIVALS_TRIED 64

/* One call of a collective. */
typedef struct
{
  guint32 call;
  guint32 ordinal; /* among its track's calls of that function */
  guint32 n_calls; /* of those */
} Arrival;

static gboolean
is_call (const TlSurvey *survey, guint32 context)
{
  return survey->charges[context].activity == TL_ACTIVITY_COMMUNICATION
         && (survey->charges[context].is_outermost || survey->profile.kind == TL_SERIES_SAMPLES);
}

typedef struct
{
  const TlSurvey *survey;
  gboolean has_calls;
} Probe;

static void
probe_context (guint32 context, double count, double sum, gpointer user_data)
{
  Probe *probe = user_data;

  probe->has_calls |= is_call (probe->survey, context);
}

/* Samples that follow each other in one function are one call. */
static void
add_call (TlWaits *self, TlSurvey *survey, const TlSeries *series, TlPoint point)
{
  guint32 function = survey->charges[point.context].function;
  gint64 begin_ns = MAX (point.time_ns, survey->range.begin_ns);
  gint64 end_ns = MIN (point.time_ns + point.value, survey->range.end_ns);
  TlCall *call = self->calls.length > self->starts[series->track]
                     ? &tl_vector_at (&self->calls, TlCall, self->calls.length - 1)
                     : NULL;

  if (end_ns < begin_ns)
    return;

  if (series->kind == TL_SERIES_SAMPLES && call != NULL && call->end_ns == begin_ns
      && survey->charges[call->context].function == function)
    call->end_ns = end_ns;
  else if (self->calls.length < G_MAXINT32
           && (call = tl_vector_push (&self->calls, TlCall)) != NULL)
    *call = (TlCall){ begin_ns,
                      end_ns,
                      begin_ns,
                      TL_NONE,
                      series->track,
                      point.context,
                      survey->charges[point.context].is_barrier
                          ? TL_ROLE_COLLECTIVE
                          : tl_trace_get_function (survey->trace, function)->role,
                      0 };
  else
    survey->failed = TRUE;
}

/* A chunk's sums by context say whether it is worth decoding. */
static void
collect_series (TlWaits *self, TlSurvey *survey, const TlSeries *series, TlPointBatch *batch)
{
  guint64 row, end_row;

  tl_stretch_find_rows (survey->range, series, &row, &end_row);
  while (row < end_row && !tl_survey_has_stopped (survey))
    {
      guint64 next_row = MIN ((row / TL_CHUNK_ROWS + 1) * TL_CHUNK_ROWS, end_row);
      Probe probe = { survey, FALSE };

      tl_series_sum_by_context (series, row, next_row, probe_context, &probe);
      if (probe.has_calls)
        tl_point_batch_read (batch, series, row, next_row);
      for (guint i = 0; probe.has_calls && i < batch->length; i++)
        if (is_call (survey, (guint32) batch->contexts[i]))
          add_call (
              self, survey, series,
              (TlPoint){ batch->times_ns[i], batch->values[i], (guint32) batch->contexts[i] });
      row = next_row;
    }
}

static int
compare_calls (gconstpointer a, gconstpointer b)
{
  const TlCall *left = a, *right = b;

  return left->begin_ns != right->begin_ns ? TL_COMPARE (left->begin_ns, right->begin_ns)
                                           : TL_COMPARE (left->end_ns, right->end_ns);
}

static void
collect_track (TlWaits *self, TlSurvey *survey, guint32 track, TlPointBatch *batch)
{
  gsize n_series, first = self->starts[track];
  const TlSeries *series =
      tl_trace_get_series (survey->trace, survey->profile.kind, track, &n_series);
  TlCall *calls;

  for (gsize i = 0; i < n_series; i++)
    collect_series (self, survey, &series[i], batch);

  calls = self->calls.data;
  for (gsize i = first + 1; i < self->calls.length; i++)
    if (calls[i].begin_ns < calls[i - 1].begin_ns)
      {
        qsort (calls + first, self->calls.length - first, sizeof (TlCall), compare_calls);
        break;
      }
}

static void
blame (TlCall *call, TlFindingKind kind, guint32 track, gint64 time_ns)
{
  if (MIN (time_ns, call->end_ns) > call->cause_ns && track != call->track)
    {
      call->cause_ns = MIN (time_ns, call->end_ns);
      call->cause_track = track;
      call->kind = kind;
    }
}

static TlCall *
find_call (const TlWaits *self, gsize *cursors, guint32 track, gint64 time_ns)
{
  gsize end = cursors[track] = tl_waits_search (self, track, time_ns, cursors[track]);
  TlCall *call = end > self->starts[track] ? &tl_vector_at (&self->calls, TlCall, end - 1) : NULL;

  return call != NULL && time_ns <= call->end_ns ? call : NULL;
}

/* A receiver waits if it is already in the call that gets the message when that is sent. Calls may
 * touch, so each end is looked for just inside its call. */
static void
match_message (TlWaits *self, gsize *cursors, const TlColumn *messages, guint64 row)
{
  gint64 flags = tl_column_get (messages, row, TL_MESSAGE_FLAGS);
  gint64 send_ns = tl_column_get (messages, row, TL_MESSAGE_SEND_NS);
  gint64 receive_ns = tl_column_get (messages, row, TL_MESSAGE_RECEIVE_NS);
  guint32 sender = (guint32) tl_column_get (messages, row, TL_MESSAGE_SEND_TRACK);
  guint32 receiver = (guint32) tl_column_get (messages, row, TL_MESSAGE_RECEIVE_TRACK);
  gboolean is_posted = (flags & TL_MESSAGE_POSTED) != 0;
  TlCall *receive, *send;
  gint64 ready_ns;

  if (flags & TL_MESSAGE_BOXED)
    return;

  receive = find_call (self, cursors, receiver, is_posted ? send_ns : receive_ns - 1);
  if (receive != NULL && receive->role == TL_ROLE_RECEIVE && (!is_posted || receive_ns <= send_ns))
    blame (receive, TL_FINDING_LATE_SENDER, sender, send_ns);

  ready_ns = is_posted ? receive_ns : receive != NULL ? receive->begin_ns : send_ns;
  send = ready_ns > send_ns ? find_call (self, cursors, sender, send_ns) : NULL;
  if (send != NULL && send->role == TL_ROLE_SEND && ready_ns < send->end_ns)
    blame (send, TL_FINDING_LATE_RECEIVER, receiver, ready_ns);
}

/* Traces do not say which calls are one operation. Tracks that call a collective equally often are
 * matched by count, and others by time alone. */
static void
match_collective (TlWaits *self, TlSurvey *survey, const Arrival *arrivals, gsize n_arrivals)
{
  TlCall *calls = self->calls.data;
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, n_arrivals);

  for (gsize i = 0; order != NULL && i < n_arrivals; i++)
    order[i] = (TlSortEntry){ calls[arrivals[i].call].begin_ns, (gint64) i };
  if (order == NULL || !tl_sort (order, n_arrivals, NULL, NULL))
    {
      survey->failed = TRUE;
      return;
    }

  for (gsize i = 0; i < n_arrivals; i++)
    {
      const Arrival *own = &arrivals[order[i].value];
      TlCall *call = &calls[own->call];
      gsize last = i, step = 1;

      for (; last + step < n_arrivals && order[last + step].key <= call->end_ns; step *= 2)
        last += step;
      for (; step > 0; step /= 2)
        if (last + step < n_arrivals && order[last + step].key <= call->end_ns)
          last += step;

      for (gsize j = last; j > i && last - j < MOST_ARRIVALS_TRIED && !tl_call_waited (call); j--)
        {
          const Arrival *other = &arrivals[order[j].value];

          if (other->n_calls == own->n_calls && survey->profile.kind == TL_SERIES_LANE
                      && !tl_filter_has_times (&survey->filter)
                  ? other->ordinal == own->ordinal
                  : other->ordinal == 0 || calls[other[-1].call].begin_ns < call->begin_ns)
            blame (call, TL_FINDING_COLLECTIVE_WAIT, calls[other->call].track, order[j].key);
        }
    }
}

/* The same for all calls that can meet. */
static gint64
get_operation (const TlSurvey *survey, const TlCall *call)
{
  TlCharge charge = survey->charges[call->context];

  return (gint64) tl_id_pair (
      charge.is_barrier ? tl_trace_get_process (survey->trace, call->track) + 1 : 0,
      charge.function);
}

static void
match_collectives (TlWaits *self, TlSurvey *survey)
{
  const TlCall *calls = self->calls.data;
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, self->calls.length);
  g_autofree Arrival *arrivals = g_try_new (Arrival, self->calls.length);
  gsize length = 0;

  for (gsize i = 0; order != NULL && i < self->calls.length; i++)
    if (calls[i].role == TL_ROLE_COLLECTIVE)
      order[length++] = (TlSortEntry){ get_operation (survey, &calls[i]), (gint64) i };
  if (order == NULL || arrivals == NULL || !tl_sort (order, length, NULL, NULL))
    {
      survey->failed = TRUE;
      return;
    }

  for (gsize first = 0, begin = 0, end = 0; begin < length; begin = end)
    {
      while (end < length && order[end].key == order[begin].key
             && calls[order[end].value].track == calls[order[begin].value].track)
        end++;
      for (gsize i = begin; i < end; i++)
        arrivals[i] =
            (Arrival){ (guint32) order[i].value, (guint32) (i - begin), (guint32) (end - begin) };

      if (end == length || order[end].key != order[begin].key)
        {
          match_collective (self, survey, arrivals + first, end - first);
          first = end;
        }
    }
}

TlWaits *
tl_waits_new (TlSurvey *survey)
{
  TlWaits *self = g_new0 (TlWaits, 1);
  guint32 n_tracks = tl_trace_get_n_tracks (survey->trace);
  const TlColumn *messages = tl_trace_get_messages (survey->trace);
  g_autofree TlPointBatch *batch = g_new (TlPointBatch, 1);
  g_autofree gsize *cursors = g_new0 (gsize, n_tracks + 1);

  self->starts = g_new0 (gsize, n_tracks + 1);
  for (guint32 track = 0; track < n_tracks; track++)
    {
      if (survey->is_timed && survey->tracks[track].activities[TL_ACTIVITY_COMMUNICATION] > 0)
        collect_track (self, survey, track, batch);
      self->starts[track + 1] = self->calls.length;
    }

  if (self->calls.length == 0)
    return self;

  for (guint64 row = 0; row < messages->n_rows; row++)
    if (row % TL_CHUNK_ROWS == 0 && tl_survey_has_stopped (survey))
      break;
    else
      match_message (self, cursors, messages, row);

  match_collectives (self, survey);
  return self;
}

void
tl_waits_free (TlWaits *self)
{
  tl_vector_clear (&self->calls);
  g_free (self->starts);
  g_free (self);
}

gsize
tl_waits_search (const TlWaits *self, guint32 track, gint64 time_ns, gsize near)
{
  const TlCall *calls = self->calls.data;
  gsize low = self->starts[track], high = self->starts[track + 1];

  near = CLAMP (near, low, high);
  if (near >= low + 8 && calls[near - 8].begin_ns <= time_ns)
    low = near - 8;
  if (near + 8 < high && calls[near + 8].begin_ns > time_ns)
    high = near + 8;

  while (low < high)
    {
      gsize middle = low + (high - low) / 2;

      if (calls[middle].begin_ns <= time_ns)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}
