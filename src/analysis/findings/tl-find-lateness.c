/* Waits for another track, traced back to the code that made it late.
 *
 * A track that is late because it was itself waiting passes the blame on. What remains goes to the
 * functions in which the late track spent longer than the waiting one since they last met. */

#include "tl-rules.h"
#include "tl-sort.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

/* Of the time of all tracks that communicate. */
#define LEAST_SHARE 0.05

/* Profiles are compared for this many waits of a kind, which are chosen by their cost. */
#define WAITS_EXAMINED 128
#define MOST_CALLS_BACK 32

/* A part of one wait's cost. */
typedef struct
{
  guint32 function;
  const TlCall *call;
  double cost_ns;
} Blame;

static double
get_overlap (const TlCall *wait, const TlCall *other)
{
  return (double) MAX (
      MIN (wait->cause_ns, other->cause_ns) - MAX (wait->begin_ns, other->begin_ns), 0);
}

/* From the last wait to the first, so that each has all that was passed on to it. */
static double *
find_direct_costs (const TlWaits *waits, guint32 n_tracks)
{
  const TlCall *calls = waits->calls.data;
  g_autofree double *costs_ns = g_try_new0 (double, waits->calls.length);
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, waits->calls.length);
  g_autofree gsize *cursors = g_new0 (gsize, n_tracks);
  gsize length = 0;

  for (gsize i = 0; order != NULL && i < waits->calls.length; i++)
    if (tl_call_waited (&calls[i]))
      order[length++] = (TlSortEntry){ calls[i].cause_ns, (gint64) i };
  if (costs_ns == NULL || order == NULL || !tl_sort (order, length, NULL, NULL))
    return NULL;

  while (length-- > 0)
    {
      const TlCall *call = &calls[order[length].value];
      double *cost_ns = &costs_ns[order[length].value];
      double wait_ns = (double) (call->cause_ns - call->begin_ns), factor;
      gsize first = waits->starts[call->cause_track];
      gsize end = cursors[call->cause_track] =
          tl_waits_search (waits, call->cause_track, call->cause_ns, cursors[call->cause_track]);

      *cost_ns += wait_ns;
      factor = *cost_ns / wait_ns;
      for (gsize i = end; i-- > first && calls[i].end_ns > call->begin_ns;)
        if (calls[i].cause_ns < call->cause_ns)
          {
            costs_ns[i] += factor * get_overlap (call, &calls[i]);
            *cost_ns -= factor * get_overlap (call, &calls[i]);
          }
    }

  return g_steal_pointer (&costs_ns);
}

/* The end of the same call one round earlier. Calls that follow each other at once are one round.
 */
static gint64
find_last_meeting (const TlSurvey *survey, const TlWaits *waits, const TlCall *call)
{
  const TlCall *first = &tl_vector_at (&waits->calls, TlCall, waits->starts[call->track]);
  gint64 time_ns = TL_TIME_MIN;

  for (const TlCall *other = call; other > first && call - other < MOST_CALLS_BACK;)
    if ((--other)->context == call->context)
      {
        time_ns = other->end_ns;
        if (call->role == TL_ROLE_COLLECTIVE
            || call->begin_ns - time_ns >= (call->cause_ns - call->begin_ns) / 100)
          break;
      }

  if (time_ns == TL_TIME_MIN && call > first)
    return call[-1].end_ns;
  return MAX (time_ns, survey->range.begin_ns);
}

static void
examine_wait (TlSurvey *survey,
              const TlWaits *waits,
              const TlCall *call,
              double cost_ns,
              GArray *blames)
{
  gint64 since_ns = find_last_meeting (survey, waits, call);
  const TlSums *excess = survey->profile.functions;
  double total_ns = 0;

  tl_profile_reset (&survey->profile);
  tl_survey_profile (survey, call->cause_track, (TlStretch){ since_ns, call->cause_ns }, 1);
  tl_survey_profile (survey, call->track, (TlStretch){ since_ns, call->begin_ns }, -1);
  for (guint i = 0; i < excess->keys->len; i++)
    total_ns += MAX (tl_sums_get (excess, i).value, 0);

  /* No code is to blame for the part that the late track spent in the network or starting up. */
  total_ns += MAX (survey->profile.activities[TL_ACTIVITY_START_UP], 0);
  total_ns = MAX (total_ns, MIN (cost_ns, (double) (call->cause_ns - call->begin_ns)) / 2);
  for (guint i = 0; i < excess->keys->len; i++)
    if (tl_sums_get (excess, i).value > 0)
      g_array_append_vals (blames,
                           &(Blame){ tl_sums_get (excess, i).key, call,
                                     cost_ns * tl_sums_get (excess, i).value / total_ns },
                           1);
}

static gboolean
is_explained (const TlSurvey *survey, TlSum blamed)
{
  for (guint i = 0; i < survey->findings->len; i++)
    {
      const TlFinding *other = &g_array_index (survey->findings, TlFinding, i);

      if (other->kind == TL_FINDING_IMBALANCE && other->function == blamed.key
          && other->cost >= blamed.value / 2)
        return TRUE;
    }

  return FALSE;
}

static char *
make_title (TlFindingKind kind,
            const char *cost,
            const char *call,
            const char *tracks,
            const char *code)
{
  /* Translators: in these three, a duration, a function, some tracks, a function. */
  if (kind == TL_FINDING_LATE_SENDER)
    return g_strdup_printf (_ ("Receivers wait %s in %s for %s, held up by %s."), cost, call,
                            tracks, code);
  if (kind == TL_FINDING_LATE_RECEIVER)
    return g_strdup_printf (_ ("Senders wait %s in %s for %s, held up by %s."), cost, call, tracks,
                            code);
  return g_strdup_printf (_ ("The others wait %s at %s for %s, held up by %s."), cost, call, tracks,
                          code);
}

/* The evidence is the longest of the waits that were examined. */
static void
report (TlSurvey *survey, TlFindingKind kind, TlSum blamed, const GArray *blames)
{
  g_autoptr (TlSums) by_track = tl_sums_new (tl_trace_get_n_tracks (survey->trace));
  g_autoptr (GArray) tracks = NULL;
  g_autofree char *call = NULL, *names = NULL, *code = tl_survey_quote (survey, blamed.key);
  TlStretch longest = { 0 };
  TlFinding *finding;

  tl_profile_reset (&survey->profile);
  for (const Blame *at = (const Blame *) blames->data;
       at < (const Blame *) blames->data + blames->len; at++)
    if (at->function == blamed.key)
      {
        tl_sums_add (by_track, at->call->cause_track, at->cost_ns);
        tl_sums_add (survey->profile.functions, survey->charges[at->call->context].function,
                     at->cost_ns);
        if (at->call->end_ns - at->call->begin_ns > longest.end_ns - longest.begin_ns)
          longest = (TlStretch){ at->call->begin_ns, at->call->end_ns };
      }

  tracks = tl_survey_choose_tracks (by_track, 1.0 / 3);
  names = tl_survey_name_tracks (survey, tracks);
  call = tl_survey_quote (survey, tl_sums_find_greatest (survey->profile.functions).key);
  finding = tl_survey_report (
      survey, kind, blamed.key, blamed.value,
      make_title (kind, tl_format_duration (blamed.value).text, call, names, code));
  g_array_append_vals (finding->tracks, tracks->data, tracks->len);
  finding->begin_ns = longest.begin_ns;
  finding->end_ns = longest.end_ns;
}

static void
examine_kind (TlSurvey *survey,
              const TlWaits *waits,
              const double *costs_ns,
              TlFindingKind kind,
              double least_ns)
{
  const TlCall *calls = waits->calls.data;
  g_autoptr (GArray) blames = g_array_new (FALSE, FALSE, sizeof (Blame));
  g_autoptr (GArray) ranks = NULL;
  double total_ns = 0, sum_ns = 0;
  guint n_examined = 0;

  for (gsize i = 0; i < waits->calls.length; i++)
    total_ns += calls[i].kind == kind ? MAX (costs_ns[i], 0) : 0;
  if (total_ns < least_ns || total_ns <= 0)
    return;

  for (gsize i = 0; i < waits->calls.length && !tl_survey_has_stopped (survey); i++)
    {
      guint n_due;

      if (calls[i].kind != kind || costs_ns[i] <= 0)
        continue;

      sum_ns += costs_ns[i];
      n_due = (guint) (sum_ns / total_ns * WAITS_EXAMINED + 0.5);
      if (n_due > n_examined)
        examine_wait (survey, waits, &calls[i], (n_due - n_examined) * total_ns / WAITS_EXAMINED,
                      blames);
      n_examined = n_due;
    }

  tl_profile_reset (&survey->profile);
  for (guint i = 0; i < blames->len; i++)
    tl_sums_add (survey->profile.functions, g_array_index (blames, Blame, i).function,
                 g_array_index (blames, Blame, i).cost_ns);

  ranks = tl_sums_rank (survey->profile.functions);
  for (guint i = 0; i < ranks->len && g_array_index (ranks, TlSum, i).value >= least_ns; i++)
    if (kind != TL_FINDING_COLLECTIVE_WAIT
        || !is_explained (survey, g_array_index (ranks, TlSum, i)))
      report (survey, kind, g_array_index (ranks, TlSum, i), blames);
}

void
tl_find_lateness (TlSurvey *survey, TlWaits *waits)
{
  guint32 n_tracks = tl_trace_get_n_tracks (survey->trace);
  g_autofree double *costs_ns = NULL;
  double least_ns = 0;

  if (waits->calls.length == 0 || tl_survey_has_stopped (survey))
    return;

  costs_ns = find_direct_costs (waits, n_tracks);
  survey->failed |= costs_ns == NULL;
  for (guint32 track = 0; track < n_tracks; track++)
    if (waits->starts[track] < waits->starts[track + 1])
      least_ns += LEAST_SHARE * survey->run_ns;

  for (TlFindingKind kind = TL_FINDING_LATE_SENDER;
       kind <= TL_FINDING_COLLECTIVE_WAIT && costs_ns != NULL; kind++)
    examine_kind (survey, waits, costs_ns, kind, least_ns);
}
