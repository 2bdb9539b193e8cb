/* Processors, threads and devices that have nothing to do. */

#include "tl-rules.h"
#include "tl-sort.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* A track is idle if it is busy for less than this share of the run. */
#define IDLE_BELOW 0.5

/* Threads sleep by design, so they count only beside one that is at least this busy. */
#define LEAST_BUSY_THREAD 0.8

/* The function to blame takes at least this share of what runs during the longest pause. */
#define LEAST_BLAMED_SHARE 0.3

typedef struct
{
  double covered_ns;
  TlStretch longest_pause;
} Union;

static void
collect_busy_times (TlSurvey *survey, guint32 track, TlVector *entries)
{
  gsize n_series;
  const TlSeries *series = tl_trace_get_series (survey->trace, TL_SERIES_BUSY, track, &n_series);
  guint64 row, end_row;

  if (n_series == 0)
    series = tl_trace_get_series (survey->trace, survey->profile.kind, track, &n_series);
  if (n_series == 0)
    return;

  tl_stretch_find_rows (survey->range, series, &row, &end_row);
  survey->failed |= !tl_vector_reserve (entries, sizeof (TlSortEntry), MAX (end_row, row) - row);
  for (; row < end_row && !survey->failed; row++)
    {
      TlPoint point = tl_series_get (series, row);

      if (point.value > 0 && survey->charges[point.context].activity <= TL_ACTIVITY_OVERHEAD)
        tl_vector_at (entries, TlSortEntry, entries->length++) =
            (TlSortEntry){ point.time_ns, MIN (point.time_ns + point.value, survey->range.end_ns) };
    }
}

static Union
unite (TlSurvey *survey, const GArray *tracks)
{
  g_auto (TlVector) entries = { 0 };
  Union result = { 0 };
  gint64 reached_ns = survey->range.begin_ns;

  for (guint i = 0; i < tracks->len; i++)
    collect_busy_times (survey, g_array_index (tracks, guint32, i), &entries);
  survey->failed |= !tl_sort (entries.data, entries.length, NULL, NULL);

  for (gsize i = 0; i <= entries.length; i++)
    {
      TlSortEntry busy = i < entries.length
                             ? tl_vector_at (&entries, TlSortEntry, i)
                             : (TlSortEntry){ survey->range.end_ns, survey->range.end_ns };

      if (busy.key - reached_ns > result.longest_pause.end_ns - result.longest_pause.begin_ns)
        result.longest_pause = (TlStretch){ reached_ns, busy.key };
      result.covered_ns += (double) MAX (busy.value - MAX (busy.key, reached_ns), 0);
      reached_ns = MAX (reached_ns, busy.value);
    }

  return result;
}

/* One span around the whole run says nothing of what runs. */
static gboolean
is_featureless (const TlSurvey *survey, guint32 track)
{
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_series (survey->trace, TL_SERIES_LANE, track, &n_lanes);

  return n_lanes > 0 && tl_series_get_length (lanes) == 1
         && survey->tracks[track].total_ns > 0.98 * survey->run_ns
         && (n_lanes == 1 || tl_trace_has_launches (survey->trace));
}

/* What mostly runs elsewhere during a pause, or TL_ROOT. */
static guint32
find_culprit (TlSurvey *survey, const GArray *idle, TlStretch pause)
{
  guint32 n_tracks = tl_trace_get_n_tracks (survey->trace);
  g_autofree guint8 *is_idle = g_new0 (guint8, n_tracks);
  TlProfile *profile = &survey->profile;
  TlSum greatest;

  for (guint i = 0; i < idle->len; i++)
    is_idle[g_array_index (idle, guint32, i)] = TRUE;

  tl_profile_reset (profile);
  for (guint32 track = 0; track < n_tracks; track++)
    if (!is_idle[track] && tl_trace_get_track (survey->trace, track)->kind == TL_TRACK_THREAD
        && !is_featureless (survey, track))
      tl_profile_add_track (profile, track, &pause, 1, 1);

  greatest = tl_sums_find_greatest (profile->functions);
  return greatest.value >= LEAST_BLAMED_SHARE
                               * MAX (profile->activities[TL_ACTIVITY_WORK]
                                          + profile->activities[TL_ACTIVITY_OVERHEAD],
                                      (double) (pause.end_ns - pause.begin_ns))
             ? greatest.key
             : TL_ROOT;
}

static void
report (TlSurvey *survey, const GArray *tracks, double idle_ns, double capacity_ns)
{
  TlStretch pause = unite (survey, tracks).longest_pause;
  g_autofree char *names = tl_survey_name_tracks (survey, tracks), *code = NULL;
  guint32 function;
  TlFinding *finding;

  /* Many short pauses are best seen together. */
  if ((double) (pause.end_ns - pause.begin_ns) < survey->run_ns / 10)
    pause = survey->range;

  function = find_culprit (survey, tracks, pause);
  code = tl_survey_quote (survey, function);
  finding = tl_survey_report (
      survey, TL_FINDING_IDLE, function, idle_ns,
      function != TL_ROOT
          /* Translators: some tracks, a percentage, a duration, a function. */
          ? g_strdup_printf (
              _ ("Nothing runs on %s for %d%% of the time, %s in all, while %s runs elsewhere."),
              names, tl_percent (idle_ns, capacity_ns), tl_format_duration (idle_ns).text, code)
          : g_strdup_printf (_ ("Nothing runs on %s for %d%% of the time, %s in all."), names,
                             tl_percent (idle_ns, capacity_ns), tl_format_duration (idle_ns).text));
  g_array_append_vals (finding->tracks, tracks->data, tracks->len);
  finding->begin_ns = pause.begin_ns;
  finding->end_ns = pause.end_ns;
}

typedef struct
{
  GArray *tracks;
  double idle_ns;
  double capacity_ns;
} Idlers;

/* Formats without devices name a GPU's streams as threads. A row such as "Main: samples" is no
 * device: it holds more about a thread. */
static gboolean
is_stream (const TlTrack *track)
{
  return track->kind == TL_TRACK_DEVICE
             ? strstr (track->name, ": ") == NULL
             : track->kind == TL_TRACK_THREAD
                   && g_ascii_strncasecmp (track->name, "stream ", 7) == 0;
}

/* The streams of one device are idle only when all are. */
static void
add_devices (TlSurvey *survey, guint32 first, Idlers *idlers)
{
  g_autoptr (GArray) streams = g_array_new (FALSE, FALSE, sizeof (guint32));
  double busy_ns;

  for (guint32 track = first; track != TL_NONE;
       track = tl_trace_get_track (survey->trace, track)->next_sibling)
    if (is_stream (tl_trace_get_track (survey->trace, track)) && survey->tracks[track].total_ns > 0)
      g_array_append_val (streams, track);
  if (streams->len == 0)
    return;

  busy_ns = unite (survey, streams).covered_ns;
  if (busy_ns < IDLE_BELOW * survey->run_ns)
    {
      g_array_append_vals (idlers->tracks, streams->data, streams->len);
      idlers->idle_ns += survey->run_ns - busy_ns;
      idlers->capacity_ns += survey->run_ns;
    }
}

/* Processors that serve the run-time system are meant to have time to spare, and a first thread
 * often only waits for the others. Time in communication is not idle: other rules explain it. */
static void
add_threads (TlSurvey *survey, guint32 first, gboolean are_processors, Idlers *idlers)
{
  TlTrace *trace = survey->trace;
  guint32 busiest = first;
  double named_ns = 0, overhead_ns = 0;

  for (guint32 track = first; track != TL_NONE;
       track = tl_trace_get_track (trace, track)->next_sibling)
    {
      named_ns += survey->tracks[track].named_ns;
      overhead_ns += survey->tracks[track].activities[TL_ACTIVITY_OVERHEAD];
      if (survey->tracks[track].named_ns > survey->tracks[busiest].named_ns)
        busiest = track;
    }
  if (are_processors ? named_ns <= overhead_ns / 10
                     : survey->tracks[busiest].named_ns < LEAST_BUSY_THREAD * survey->run_ns)
    return;

  for (guint32 track = first; track != TL_NONE;
       track = tl_trace_get_track (trace, track)->next_sibling)
    {
      const TlTrackTime *time = &survey->tracks[track];
      double busy_ns = time->total_ns - time->activities[TL_ACTIVITY_BLOCKED];

      if (tl_trace_get_track (trace, track)->kind == TL_TRACK_THREAD
          && !is_stream (tl_trace_get_track (trace, track)) && busy_ns < IDLE_BELOW * survey->run_ns
          && tl_filter_accepts_track (&survey->filter, track)
          && (are_processors
              || (time->named_ns >= survey->run_ns / 100 && track != first
                  && tl_survey_are_alike (survey, track, busiest))))
        {
          g_array_append_val (idlers->tracks, track);
          idlers->idle_ns += survey->run_ns - busy_ns;
          idlers->capacity_ns += survey->run_ns;
        }
    }
}

void
tl_find_idle (TlSurvey *survey)
{
  g_autoptr (GArray) device_tracks = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) thread_tracks = g_array_new (FALSE, FALSE, sizeof (guint32));
  Idlers devices = { device_tracks, 0, 0 }, threads = { thread_tracks, 0, 0 };

  for (guint32 id = 0;
       id < tl_trace_get_n_tracks (survey->trace) && !tl_survey_has_stopped (survey); id++)
    {
      const TlTrack *parent = tl_trace_get_track (survey->trace, id);

      if (parent->first_child != TL_NONE)
        {
          add_devices (survey, parent->first_child, &devices);
          add_threads (survey, parent->first_child, parent->kind == TL_TRACK_GROUP, &threads);
        }
    }

  if (device_tracks->len > 0)
    report (survey, device_tracks, devices.idle_ns, devices.capacity_ns);
  if (thread_tracks->len > 0)
    report (survey, thread_tracks, threads.idle_ns, threads.capacity_ns);
}
