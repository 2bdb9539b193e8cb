/* Time in a run-time system or the profiler, and tasks that cost more to launch than to run. */

#include "tl-costs.h"
#include "tl-rules.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

#define LEAST_SHARE_OF_BUSY 0.2
#define LEAST_SHARE_OF_RUN 0.1
#define LEAST_TASKS 100
#define LEAST_SHARE_OF_TASKS 0.1

typedef struct
{
  const TlSurvey *survey;
  TlSums *counts;
  double total;
} Tasks;

static void
count_tasks (guint32 context, double count, double time_ns, gpointer user_data)
{
  Tasks *tasks = user_data;
  TlCharge charge = tasks->survey->charges[context];

  if (charge.activity == TL_ACTIVITY_WORK
      && tl_trace_get_context_frame (tasks->survey->trace, context)->edge == TL_EDGE_LAUNCHED)
    {
      tl_sums_add (tasks->counts, charge.function, count);
      tasks->total += count;
    }
}

/* The overhead is taken to be the same for every task. */
static void
find_small_tasks (TlSurvey *survey, const TlSums *times, double overhead_ns)
{
  g_autoptr (TlSums) counts =
      tl_sums_new (tl_symbols_get_n_functions (tl_trace_get_symbols (survey->trace)));
  Tasks tasks = { survey, counts, 0 };
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_series (survey->trace, TL_SERIES_LANE, TL_NONE, &n_lanes);

  for (gsize i = 0; i < n_lanes; i++)
    if (tl_filter_accepts_track (&survey->filter, lanes[i].track))
      tl_costs_visit_lane (&lanes[i], &survey->filter, count_tasks, &tasks);

  for (guint i = 0; i < counts->keys->len; i++)
    {
      TlSum count = tl_sums_get (counts, i);
      double each_ns = overhead_ns / tasks.total, mean_ns = times->values[count.key] / count.value;
      g_autofree char *name = NULL;

      if (count.value < MAX (LEAST_TASKS, LEAST_SHARE_OF_TASKS * tasks.total) || mean_ns >= each_ns)
        continue;

      name = tl_survey_quote (survey, count.key);
      tl_survey_report (survey, TL_FINDING_SMALL_TASKS, count.key, each_ns * count.value,
                        /* Translators: a number of at least 100, a function, three durations. */
                        g_strdup_printf (_ ("The %s tasks of %s run for %s each, but cost the "
                                            "run-time system about %s each, %s in all."),
                                         tl_format_count (count.value).text, name,
                                         tl_format_duration (mean_ns).text,
                                         tl_format_duration (each_ns).text,
                                         tl_format_duration (each_ns * count.value).text));
    }
}

void
tl_find_overhead (TlSurvey *survey)
{
  g_autoptr (TlSums) by_track = tl_sums_new (tl_trace_get_n_tracks (survey->trace));
  g_autoptr (GArray) tracks = NULL;
  g_autofree char *name = NULL;
  TlSums *times = survey->profile.functions;
  double overhead_ns = 0, total_ns = 0;
  TlSum worst = { 0 };

  for (guint32 track = 0; track < tl_trace_get_n_tracks (survey->trace); track++)
    {
      tl_sums_add (by_track, track, survey->tracks[track].activities[TL_ACTIVITY_OVERHEAD]);
      overhead_ns += survey->tracks[track].activities[TL_ACTIVITY_OVERHEAD];
      total_ns += survey->tracks[track].total_ns;
    }
  if (overhead_ns < LEAST_SHARE_OF_BUSY * total_ns
      || overhead_ns < LEAST_SHARE_OF_RUN * survey->run_ns)
    return;

  tl_profile_reset (&survey->profile);
  for (gsize i = 0; i < survey->shares.length; i++)
    {
      const TlShare *share = &tl_vector_at (&survey->shares, TlShare, i);
      TlRole role = tl_trace_get_function (survey->trace, share->function)->role;

      tl_sums_add (times, share->function, share->time_ns);
      if (share->function != TL_ROOT && times->values[share->function] > worst.value
          && (role == TL_ROLE_RUNTIME
              || (role == TL_ROLE_LIBRARY && tl_trace_has_launches (survey->trace))))
        worst = (TlSum){ share->function, times->values[share->function] };
    }

  name = tl_survey_quote (survey, worst.key);
  tracks = tl_survey_choose_tracks (by_track, 1.0 / 3);
  g_array_append_vals (
      tl_survey_report (survey, TL_FINDING_OVERHEAD, worst.key, overhead_ns,
                        /* Translators: a duration, a percentage, a function. */
                        g_strdup_printf (_ ("The run-time system and the profiler take %s, %d%% of "
                                            "all recorded time, with the largest part in %s."),
                                         tl_format_duration (overhead_ns).text,
                                         tl_percent (overhead_ns, total_ns), name))
          ->tracks,
      tracks->data, tracks->len);

  if (tl_trace_has_launches (survey->trace))
    find_small_tasks (survey, times, overhead_ns);
}
