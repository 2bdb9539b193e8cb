/* A function that takes much longer on some tracks than on the others that run it. */

#include "tl-rules.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

#define LEAST_RATIO 1.3
#define LEAST_DEVIATIONS 3
#define LEAST_SHARE_OF_RUN 0.05

/* A track that hardly runs the function has another job, unless it is then kept waiting. */
#define LEAST_SHARE_OF_WORST 0.05

static gboolean
is_peer (const TlSurvey *survey, const TlShare *share, const TlShare *worst)
{
  const TlTrackTime *time = &survey->tracks[share->track];

  return tl_trace_get_track (survey->trace, share->track)->kind
             == tl_trace_get_track (survey->trace, worst->track)->kind
         && (share->time_ns >= LEAST_SHARE_OF_WORST * worst->time_ns
             || time->total_ns - tl_track_time_get_busy (time) >= worst->time_ns / 2);
}

/* What a peer could have done in the meantime is lost only if it had nothing else to do: it was
 * blocked, or it is one of a pool and had run out of work. */
static double
get_loss (const TlSurvey *survey, const TlShare *share, const TlShare *worst)
{
  const TlTrackTime *time = &survey->tracks[share->track];
  const TlTrackTime *slow = &survey->tracks[worst->track];
  double blocked_ns =
      time->activities[TL_ACTIVITY_BLOCKED] + time->activities[TL_ACTIVITY_COMMUNICATION];

  if (tl_survey_are_alike (survey, share->track, worst->track))
    blocked_ns += MAX (slow->total_ns - time->total_ns, 0);
  return CLAMP (blocked_ns, 0, worst->time_ns - share->time_ns);
}

/* Whether a difference between two sampled times is within what chance would give. */
static gboolean
is_chance (const TlSurvey *survey, const TlShare *worst, double usual_ns)
{
  const TlSeries *samples =
      tl_trace_find_series (survey->trace, TL_SERIES_SAMPLES, worst->track, 0);
  double excess_ns = worst->time_ns - usual_ns, period_ns;
  guint64 first, end;

  if (samples == NULL || survey->profile.kind != TL_SERIES_SAMPLES)
    return FALSE;

  tl_stretch_find_rows (survey->range, samples, &first, &end);
  period_ns = survey->tracks[worst->track].total_ns / (double) MAX (end - first, 1);
  return excess_ns * excess_ns
         < LEAST_DEVIATIONS * LEAST_DEVIATIONS * period_ns * (worst->time_ns + usual_ns);
}

/* What only a few of a pool ever run is a job of their own, and no work that was shared out. */
static gboolean
is_shared (const TlSurvey *survey, const TlShare *worst, gsize n_shares)
{
  gsize n_alike = 0;

  for (guint32 track = 0; track < tl_trace_get_n_tracks (survey->trace); track++)
    n_alike +=
        survey->tracks[track].total_ns > 0 && tl_survey_are_alike (survey, track, worst->track);
  return 2 * n_shares >= n_alike;
}

static void
examine (TlSurvey *survey, const TlShare *shares, gsize n_shares)
{
  g_autoptr (GArray) peers = g_array_new (FALSE, FALSE, sizeof (TlShare));
  g_autoptr (GArray) slow = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree char *function = NULL, *tracks = NULL;
  double usual_ns, lost_ns = 0;
  char ratio[32];
  TlFinding *finding;

  for (gsize i = 0; i < n_shares; i++)
    if (i == 0 || is_peer (survey, &shares[i], shares))
      g_array_append_val (peers, shares[i]);

  usual_ns = g_array_index (peers, TlShare, peers->len / 2).time_ns;
  if (shares->time_ns < LEAST_RATIO * usual_ns
      || shares->time_ns - usual_ns < LEAST_SHARE_OF_RUN * survey->run_ns
      || is_chance (survey, shares, usual_ns) || !is_shared (survey, shares, n_shares))
    return;

  for (guint i = 0; i < peers->len; i++)
    {
      const TlShare *peer = &g_array_index (peers, TlShare, i);

      lost_ns += get_loss (survey, peer, shares);
      if (peer->time_ns > (shares->time_ns + usual_ns) / 2)
        g_array_append_val (slow, peer->track);
    }
  if (lost_ns < LEAST_SHARE_OF_RUN * survey->run_ns * (peers->len - slow->len))
    return;

  function = tl_survey_quote (survey, shares->function);
  tracks = tl_survey_name_tracks (survey, slow);
  g_snprintf (ratio, sizeof ratio, shares->time_ns < 10 * usual_ns ? "%.2g" : "%.0f",
              shares->time_ns / usual_ns);
  finding = tl_survey_report (
      survey, TL_FINDING_IMBALANCE, shares->function, lost_ns,
      /* Translators: a function, a number, some tracks, a duration. */
      g_strdup_printf (_ ("%s takes %s times as long on %s; the others wait %s in all."), function,
                       ratio, tracks, tl_format_duration (lost_ns).text));
  g_array_append_vals (finding->tracks, slow->data, slow->len);
}

void
tl_find_imbalance (TlSurvey *survey)
{
  const TlShare *shares = survey->shares.data;

  for (gsize first = 0, end = 0; first < survey->shares.length; first = end)
    {
      while (end < survey->shares.length && shares[end].function == shares[first].function)
        end++;

      if (shares[first].function != TL_ROOT
          && shares[first].time_ns >= LEAST_SHARE_OF_RUN * survey->run_ns
          && tl_trace_get_function (survey->trace, shares[first].function)->role == TL_ROLE_USER)
        examine (survey, &shares[first], end - first);
    }
}
