/* Single calls that take far longer than the many like them. */

#include "tl-costs.h"
#include "tl-rules.h"
#include "tl-series-private.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

#define LEAST_SHARE_OF_RUN 0.03
#define LEAST_CALLS 10
#define LEAST_RATIO 10

/* With more spread than this, as a share of their mean, the calls have no usual length. */
#define MOST_DEVIATION 1.0

/* Without this gap to the longest of the rest, the long calls are only the tail of very many. */
#define LEAST_GAP 3

/* The calls of one context, of which some are long. */
typedef struct
{
  guint32 context;
  guint32 track; /* these two of the longest */
  TlStretch longest;
  double n_long;
  double long_ns;
  double n_calls;
  double total_ns;
  double squares; /* these two of the calls that are not long */
  double next_ns;
} Candidate;

typedef struct
{
  TlSurvey *survey;
  gint64 long_ns;
  GArray *candidates;
  TlIdMap indices;
  gboolean lane_has_some;
} Search;

static Candidate *
look_up (const Search *self, guint32 context)
{
  guint32 index = tl_id_map_lookup (&self->indices, context);

  return index != TL_NONE ? &g_array_index (self->candidates, Candidate, index) : NULL;
}

static double
get_length (TlStretch stretch)
{
  return (double) (stretch.end_ns - stretch.begin_ns);
}

static void
add_long_call (Search *self, guint32 track, TlPoint span)
{
  Candidate *candidate = look_up (self, span.context);

  if (candidate == NULL)
    {
      self->survey->failed |=
          !tl_id_map_insert (&self->indices, span.context, self->candidates->len);
      g_array_append_vals (self->candidates, &(Candidate){ .context = span.context }, 1);
      candidate = &g_array_index (self->candidates, Candidate, self->candidates->len - 1);
    }

  candidate->n_long++;
  candidate->long_ns += (double) span.value;
  if ((double) span.value > get_length (candidate->longest))
    {
      candidate->longest = (TlStretch){ span.time_ns, span.time_ns + span.value };
      candidate->track = track;
    }
}

/* A lane has room for only a few long spans, and its chunks' bounds say where. */
static void
find_long_calls (Search *self, const TlSeries *lane)
{
  TlStretch range = self->survey->range;
  guint64 row, end_row;

  for (tl_stretch_find_rows (range, lane, &row, &end_row); row < end_row; row++)
    if (lane->points.chunks[row / TL_CHUNK_ROWS][POINT_VALUE].max < self->long_ns)
      {
        row |= TL_CHUNK_ROWS - 1;
      }
    else if (tl_column_get (&lane->points, row, POINT_VALUE) >= self->long_ns)
      {
        TlPoint span = tl_series_get (lane, row);

        span.value =
            MIN (span.time_ns + span.value, range.end_ns) - MAX (span.time_ns, range.begin_ns);
        span.time_ns = MAX (span.time_ns, range.begin_ns);
        if (span.value >= self->long_ns
            && self->survey->charges[span.context].activity == TL_ACTIVITY_WORK)
          add_long_call (self, lane->track, span);
      }
}

static void
count_calls (guint32 context, double count, double time_ns, gpointer user_data)
{
  Candidate *candidate = look_up (user_data, context);

  if (candidate != NULL)
    {
      candidate->n_calls += count;
      candidate->total_ns += time_ns;
    }
}

static void
count_all_calls (Search *self, const TlSeries *lane)
{
  tl_costs_visit_lane (lane, &self->survey->filter, count_calls, self);
}

static void
probe_lane (guint32 context, double count, double time_ns, gpointer user_data)
{
  ((Search *) user_data)->lane_has_some |= look_up (user_data, context) != NULL;
}

static void
measure_spread (Search *self, const TlSeries *lane)
{
  guint64 row, end_row;

  self->lane_has_some = FALSE;
  tl_costs_visit_lane (lane, &self->survey->filter, probe_lane, self);
  tl_stretch_find_rows (self->survey->range, lane, &row, &end_row);
  for (; self->lane_has_some && row < end_row; row++)
    {
      TlPoint span = tl_series_get (lane, row);
      Candidate *candidate = span.value < self->long_ns ? look_up (self, span.context) : NULL;

      if (candidate != NULL)
        {
          candidate->squares += (double) span.value * (double) span.value;
          candidate->next_ns = MAX (candidate->next_ns, (double) span.value);
        }
    }
}

static void
for_each_lane (Search *self, void (*func) (Search *, const TlSeries *))
{
  gsize n_lanes;
  const TlSeries *lanes =
      tl_trace_get_series (self->survey->trace, TL_SERIES_LANE, TL_NONE, &n_lanes);

  for (gsize i = 0; i < n_lanes && !tl_survey_has_stopped (self->survey); i++)
    if (tl_filter_accepts_track (&self->survey->filter, lanes[i].track))
      func (self, &lanes[i]);
}

static double
get_usual (const Candidate *self)
{
  return (self->total_ns - self->long_ns) / (self->n_calls - self->n_long);
}

static gboolean
has_usual_length (const Candidate *self)
{
  return self->squares / (self->n_calls - self->n_long)
             <= (1 + MOST_DEVIATION * MOST_DEVIATION) * get_usual (self) * get_usual (self)
         && get_length (self->longest) >= LEAST_GAP * self->next_ns;
}

/* A call that is long because it waits is the victim, and not the cause. */
static gboolean
stands_out (TlSurvey *survey, const Candidate *self)
{
  if (self->n_calls < LEAST_CALLS * self->n_long
      || get_length (self->longest) < LEAST_RATIO * get_usual (self))
    return FALSE;

  tl_profile_reset (&survey->profile);
  tl_profile_add_track (&survey->profile, self->track, &self->longest, 1, 1);
  return survey->profile.activities[TL_ACTIVITY_WORK] >= get_length (self->longest) / 2;
}

static void
report (TlSurvey *survey, const Candidate *self)
{
  guint32 function = survey->charges[self->context].function;
  g_autofree char *name = tl_survey_quote (survey, function);
  g_autofree char *track = tl_findings_dup_track_name (survey->trace, self->track);
  TlNumber longest = tl_format_duration (get_length (self->longest));
  TlNumber usual = tl_format_duration (get_usual (self));
  double cost_ns = self->long_ns - self->n_long * get_usual (self);
  TlFinding *finding = tl_survey_report (
      survey, TL_FINDING_OUTLIER, function, cost_ns,
      self->n_long == 1
          /* Translators: a function, a track, two durations. */
          ? g_strdup_printf (_ ("One call of %s on %s takes %s instead of the usual %s."), name,
                             track, longest.text, usual.text)
          /* Translators: a function, three durations. */
          : g_strdup_printf (
              _ ("A few calls of %s take up to %s instead of the usual %s, which adds %s."), name,
              longest.text, usual.text, tl_format_duration (cost_ns).text));

  g_array_append_val (finding->tracks, self->track);
  finding->begin_ns = self->longest.begin_ns;
  finding->end_ns = self->longest.end_ns;
}

/* A recursive function has a context at each depth. */
static gboolean
is_worst_of_its_function (const Search *self, const Candidate *candidate)
{
  const TlCharge *charges = self->survey->charges;

  for (guint i = 0; i < self->candidates->len; i++)
    {
      const Candidate *other = &g_array_index (self->candidates, Candidate, i);

      if (other->long_ns > candidate->long_ns && other->n_calls > 0
          && look_up (self, other->context) != NULL
          && charges[other->context].function == charges[candidate->context].function)
        return FALSE;
    }

  return TRUE;
}

void
tl_find_outliers (TlSurvey *survey)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  Search self = { .survey = survey,
                  .long_ns = MAX ((gint64) (LEAST_SHARE_OF_RUN * survey->run_ns), 1),
                  .candidates = candidates };
  Candidate *all;

  for_each_lane (&self, find_long_calls);
  if (candidates->len > 0)
    for_each_lane (&self, count_all_calls);

  all = (Candidate *) candidates->data;
  for (guint i = 0; i < candidates->len; i++)
    if (!stands_out (survey, &all[i]))
      tl_id_map_take (&self.indices, all[i].context);
  if (self.indices.length > 0)
    for_each_lane (&self, measure_spread);

  for (guint i = 0; i < candidates->len; i++)
    if (look_up (&self, all[i].context) != NULL && !has_usual_length (&all[i]))
      tl_id_map_take (&self.indices, all[i].context);

  /* A long call makes its callers long too. Their entries stay in the map until all are marked. */
  for (guint i = 0; i < candidates->len; i++)
    {
      Candidate *caller =
          look_up (&self, tl_trace_get_contexts (survey->trace)[all[i].context].parent);

      if (caller != NULL && look_up (&self, all[i].context) != NULL
          && all[i].long_ns >= caller->long_ns / 2)
        caller->n_calls = 0;
    }

  for (guint i = 0; i < candidates->len; i++)
    if (look_up (&self, all[i].context) != NULL && all[i].n_calls > 0
        && is_worst_of_its_function (&self, &all[i]))
      report (survey, &all[i]);
  tl_id_map_clear (&self.indices);
}
