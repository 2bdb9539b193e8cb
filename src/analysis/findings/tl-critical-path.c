#include "tl-rules.h"

/* The communicating track that works last. Shutting down waits for everyone, so it does not count.
 */
static guint32
find_last_track (const TlSurvey *survey, const TlWaits *waits, gint64 *end_ns)
{
  guint32 last = TL_NONE;
  gint64 last_work_ns = TL_TIME_MIN;

  for (guint32 track = 0; track < tl_trace_get_n_tracks (survey->trace); track++)
    {
      gsize n_series;
      const TlSeries *series =
          tl_trace_get_series (survey->trace, survey->profile.kind, track, &n_series);
      gint64 work_ns = TL_TIME_MAX, track_end_ns = TL_TIME_MIN;

      if (waits->starts[track] == waits->starts[track + 1])
        continue;

      for (gsize i = 0; i < n_series; i++)
        {
          guint64 end_row = tl_series_search (&series[i], survey->range.end_ns);
          TlPoint span = end_row > 0 ? tl_series_get (&series[i], end_row - 1)
                                     : (TlPoint){ TL_TIME_MIN, 0, TL_ROOT };

          track_end_ns = MAX (track_end_ns, span.time_ns + span.value);
          if (survey->charges[span.context].activity == TL_ACTIVITY_START_UP
              && span.time_ns
                     >= tl_vector_at (&waits->calls, TlCall, waits->starts[track + 1] - 1).end_ns)
            work_ns = MIN (work_ns, span.time_ns);
        }

      if (MIN (work_ns, track_end_ns) > last_work_ns)
        {
          last = track;
          last_work_ns = MIN (work_ns, track_end_ns);
          *end_ns = MIN (track_end_ns, survey->range.end_ns);
        }
    }

  return last;
}

static gint64
get_track_begin (const TlSurvey *survey, guint32 track, gint64 before_ns)
{
  gsize n_series;
  const TlSeries *series =
      tl_trace_get_series (survey->trace, survey->profile.kind, track, &n_series);

  for (gsize i = 0; i < n_series; i++)
    before_ns = MIN (before_ns, tl_series_get_time (&series[i], 0));
  return MAX (before_ns, survey->range.begin_ns);
}

/* Each step ends before the one after it, so waits that blame each other cannot trap the walk. */
static void
walk_waits (TlSurvey *survey, const TlWaits *waits, TlVector *steps)
{
  const TlCall *calls = waits->calls.data;
  g_autofree gsize *cursors = g_new0 (gsize, tl_trace_get_n_tracks (survey->trace) + 1);
  gint64 end_ns = 0;

  for (guint32 track = find_last_track (survey, waits, &end_ns); track != TL_NONE;)
    {
      gsize first = waits->starts[track],
            i = tl_waits_search (waits, track, end_ns, cursors[track]);
      TlPathStep *step = tl_vector_push (steps, TlPathStep);

      if (step == NULL)
        {
          survey->failed = TRUE;
          return;
        }

      while (i > first && !(tl_call_waited (&calls[i - 1]) && calls[i - 1].cause_ns < end_ns))
        i--;

      cursors[track] = i;
      *step =
          (TlPathStep){ i > first ? calls[i - 1].cause_ns : get_track_begin (survey, track, end_ns),
                        end_ns, track, TL_NONE };
      end_ns = step->begin_ns;
      track = i > first ? calls[i - 1].cause_track : TL_NONE;
    }
}

/* Groups the steps by track, so that each track is read once. */
static void
profile_steps (TlSurvey *survey, const TlVector *steps)
{
  guint32 n_tracks = tl_trace_get_n_tracks (survey->trace);
  const TlPathStep *all = steps->data;
  g_autofree gsize *ends = g_new0 (gsize, n_tracks + 1);
  g_autofree TlStretch *stretches = g_try_new (TlStretch, steps->length + 1);
  double rest_ns = 0;

  survey->failed |= stretches == NULL;
  if (stretches == NULL)
    return;

  for (gsize i = 0; i < steps->length; i++)
    ends[all[i].track + 1]++;
  for (guint32 track = 0; track < n_tracks; track++)
    ends[track + 1] += ends[track];
  for (gsize i = steps->length; i-- > 0;)
    {
      stretches[ends[all[i].track]++] = (TlStretch){ all[i].begin_ns, all[i].end_ns };
      rest_ns += (double) (all[i].end_ns - all[i].begin_ns);
    }

  for (gsize track = 0, first = 0; track < n_tracks && !tl_survey_has_stopped (survey);
       first = ends[track++])
    rest_ns -= tl_profile_add_track (&survey->profile, (guint32) track, stretches + first,
                                     ends[track] - first, 1);
  tl_profile_add (&survey->profile, TL_ROOT, MAX (rest_ns, 0));
}

TlCriticalPath *
tl_critical_path_new (TlSurvey *survey, const TlWaits *waits)
{
  g_auto (TlVector) steps = { 0 };
  TlCriticalPath *self;
  TlPathStep *all;

  tl_profile_reset (&survey->profile);
  survey->profile.wants_work = FALSE;
  tl_critical_graph_walk (survey, &steps);
  if (steps.length == 0)
    {
      gboolean has_waits = FALSE;

      for (gsize i = 0; i < waits->calls.length && !has_waits; i++)
        has_waits = tl_call_waited (&tl_vector_at (&waits->calls, TlCall, i));
      if (has_waits)
        walk_waits (survey, waits, &steps);
      profile_steps (survey, &steps);
    }

  survey->profile.wants_work = TRUE;
  if (steps.length < 2)
    return NULL;

  all = steps.data;
  self = g_new0 (TlCriticalPath, 1);
  self->functions = tl_sums_rank (survey->profile.functions);
  self->length_ns = (double) (all[0].end_ns - all[steps.length - 1].begin_ns);
  for (gsize i = 1; i < steps.length; i++)
    self->between_ns += (double) (all[i - 1].begin_ns - all[i].end_ns);

  for (gsize i = 0; i < steps.length / 2; i++)
    {
      TlPathStep step = all[i];

      all[i] = all[steps.length - 1 - i];
      all[steps.length - 1 - i] = step;
    }

  self->steps = steps;
  steps = (TlVector){ 0 };
  return self;
}

void
tl_critical_path_free (TlCriticalPath *self)
{
  tl_vector_clear (&self->steps);
  g_array_unref (self->functions);
  g_free (self);
}

gsize
tl_critical_path_search (const TlCriticalPath *self, gint64 time_ns)
{
  gsize low = 0, high = self->steps.length;

  while (low < high)
    {
      gsize middle = low + (high - low) / 2;

      if (tl_critical_path_get_step (self, middle)->end_ns <= time_ns)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}
