#include "tl-survey.h"

#include "tl-short-name.h"
#include "tl-time-units.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdlib.h>

#define SHORT_NAME_CHARACTERS 48
#define LONGEST_NAME_CHARACTERS 80

static int
compare_shares (gconstpointer a, gconstpointer b)
{
  const TlShare *left = a, *right = b;

  if (left->function != right->function)
    return TL_COMPARE (left->function, right->function);
  return left->time_ns != right->time_ns ? TL_COMPARE (right->time_ns, left->time_ns)
                                         : TL_COMPARE (left->track, right->track);
}

static void
keep_track (TlSurvey *self, guint32 track)
{
  const TlSums *functions = self->profile.functions;
  TlTrackTime *time = &self->tracks[track];

  for (guint activity = 0; activity < TL_N_ACTIVITIES; activity++)
    {
      time->activities[activity] = self->profile.activities[activity];
      time->total_ns += time->activities[activity];
    }
  time->named_ns = time->activities[TL_ACTIVITY_WORK] - functions->values[TL_ROOT];

  self->failed |= !tl_vector_reserve (&self->shares, sizeof (TlShare), functions->keys->len);
  for (guint i = 0; i < functions->keys->len && !self->failed; i++)
    if (tl_sums_get (functions, i).value > 0)
      tl_vector_at (&self->shares, TlShare, self->shares.length++) =
          (TlShare){ tl_sums_get (functions, i).key, track, tl_sums_get (functions, i).value };

  tl_profile_reset (&self->profile);
}

/* The first measured time that is kept by track, or TL_NONE. */
static guint
find_profile_metric (TlTrace *trace)
{
  gsize n_tables;
  const TlTable *tables = tl_trace_get_tables (trace, TL_TABLE_VALUES, &n_tables);
  guint first = TL_NONE;

  for (gsize i = 0; i < n_tables; i++)
    {
      const TlMetric *metric = tl_trace_get_metric (trace, tables[i].metric);

      if (tables[i].track != TL_NONE && metric->source == TL_METRIC_STORED
          && tl_unit_get_ns (metric->unit) > 0 && tables[i].rows.n_rows > 0)
        first = MIN (first, tables[i].metric);
    }

  return first;
}

static void
read_profiles (TlSurvey *self, guint metric)
{
  gsize n_tables;
  const TlTable *tables = tl_trace_get_tables (self->trace, TL_TABLE_VALUES, &n_tables);
  double unit_ns = tl_unit_get_ns (tl_trace_get_metric (self->trace, metric)->unit);

  for (const TlTable *table = tables; table < tables + n_tables; table++)
    {
      if (table->metric != metric || table->track == TL_NONE || tl_survey_has_stopped (self)
          || !tl_filter_accepts_track (&self->filter, table->track)
          || self->tracks[table->track].total_ns > 0)
        continue;

      for (guint64 row = 0; row < table->rows.n_rows; row++)
        {
          const TlColumn *rows = &table->rows;
          double time_ns =
              unit_ns * tl_column_unpack_real (tl_column_get (rows, row, TL_VALUE_SELF));

          if (fabs (time_ns) < (double) TL_TIME_MAX)
            tl_profile_add (
                &self->profile,
                tl_table_map_context (table, tl_column_get (rows, row, TL_VALUE_CONTEXT)), time_ns);
        }

      keep_track (self, table->track);
      self->run_ns = MAX (self->run_ns, self->tracks[table->track].total_ns);
    }
}

static void
read_timeline (TlSurvey *self)
{
  self->run_ns = (double) (self->range.end_ns - self->range.begin_ns);
  for (guint32 track = 0; track < tl_trace_get_n_tracks (self->trace); track++)
    if (tl_filter_accepts_track (&self->filter, track) && !tl_survey_has_stopped (self))
      {
        tl_profile_add_track (&self->profile, track, &self->range, 1, 1);
        keep_track (self, track);
      }
}

static void
measure (TlSurvey *self)
{
  TlTrace *trace = self->trace;
  gboolean has_spans = tl_trace_find_metric (trace, TL_METRIC_SPAN_TIME) != TL_NONE;
  guint metric = tl_filter_has_times (&self->filter) ? TL_NONE : find_profile_metric (trace);

  self->is_timed = has_spans || tl_trace_find_metric (trace, TL_METRIC_SAMPLED_TIME) != TL_NONE;
  if (!self->is_timed && metric == TL_NONE)
    return;

  self->profile.kind = has_spans ? TL_SERIES_LANE : TL_SERIES_SAMPLES;
  self->profile.charges = self->charges = tl_activities_classify (trace);
  self->tracks = g_new0 (TlTrackTime, tl_trace_get_n_tracks (trace) + 1);
  if (self->charges == NULL)
    self->failed = TRUE;
  else if (self->is_timed)
    read_timeline (self);
  else
    read_profiles (self, metric);

  if (self->shares.length > 0)
    qsort (self->shares.data, self->shares.length, sizeof (TlShare), compare_shares);
}

TlSurvey *
tl_survey_new (TlTrace *trace, const TlFilter *filter, GCancellable *cancellable)
{
  TlSurvey *self = g_new0 (TlSurvey, 1);

  self->trace = trace;
  self->cancellable = cancellable;
  self->filter = TL_FILTER_ALL;
  self->filter.begin_ns = filter->begin_ns;
  self->filter.end_ns = filter->end_ns;
  self->filter.tracks = filter->tracks;
  tl_filter_get_times (filter, trace, &self->range.begin_ns, &self->range.end_ns);

  self->profile.trace = trace;
  self->profile.wants_work = TRUE;
  self->profile.functions = tl_sums_new (tl_symbols_get_n_functions (tl_trace_get_symbols (trace)));
  measure (self);
  return self;
}

void
tl_survey_free (TlSurvey *self)
{
  tl_sums_free (self->profile.functions);
  tl_vector_clear (&self->shares);
  g_free (self->charges);
  g_free (self->tracks);
  g_free (self);
}

void
tl_survey_profile (TlSurvey *self, guint32 track, TlStretch stretch, double factor)
{
  double rest_ns = (double) (stretch.end_ns - stretch.begin_ns);

  if (rest_ns > 0)
    rest_ns -= tl_profile_add_track (&self->profile, track, &stretch, 1, factor);
  if (rest_ns > 0)
    tl_profile_add (&self->profile, TL_ROOT, rest_ns * factor);
}

TlFinding *
tl_survey_report (TlSurvey *self, TlFindingKind kind, guint32 function, double cost, char *title)
{
  TlFinding finding = { kind,
                        title,
                        function,
                        g_array_new (FALSE, FALSE, sizeof (guint32)),
                        self->range.begin_ns,
                        self->range.end_ns,
                        round (cost) };

  g_array_append_val (self->findings, finding);
  return &g_array_index (self->findings, TlFinding, self->findings->len - 1);
}

char *
tl_survey_quote (const TlSurvey *self, guint32 function)
{
  g_autofree char *name = NULL, *cut = NULL;

  if (function == TL_ROOT)
    return g_strdup (_ ("unnamed code"));

  name =
      tl_shorten_name (tl_trace_get_function (self->trace, function)->label, SHORT_NAME_CHARACTERS);
  if (g_utf8_strlen (name, -1) <= LONGEST_NAME_CHARACTERS)
    return g_strdup_printf (_ ("“%s”"), name);

  cut = g_utf8_substring (name, 0, LONGEST_NAME_CHARACTERS);
  return g_strdup_printf (_ ("“%s…”"), cut);
}

char *
tl_survey_name_tracks (const TlSurvey *self, const GArray *tracks)
{
  g_autofree char *first =
      tl_findings_dup_track_name (self->trace, g_array_index (tracks, guint32, 0));
  g_autofree char *second = NULL;

  if (tracks->len == 1)
    return g_steal_pointer (&first);
  if (tracks->len > 2)
    return g_strdup_printf (
        g_dngettext (GETTEXT_PACKAGE, "%s and %u other", "%s and %u others", tracks->len - 1),
        first, tracks->len - 1);

  second = tl_findings_dup_track_name (self->trace, g_array_index (tracks, guint32, 1));
  return g_strdup_printf (_ ("%s and %s"), first, second);
}

GArray *
tl_survey_choose_tracks (const TlSums *sums, double share)
{
  g_autoptr (GArray) ranks = tl_sums_rank (sums);
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < ranks->len; i++)
    if (g_array_index (ranks, TlSum, i).value >= share * g_array_index (ranks, TlSum, 0).value)
      g_array_append_val (tracks, g_array_index (ranks, TlSum, i).key);
  return tracks;
}

gboolean
tl_survey_are_alike (const TlSurvey *self, guint32 track, guint32 other)
{
  const char *left = tl_trace_get_track (self->trace, track)->name;
  const char *right = tl_trace_get_track (self->trace, other)->name;

  for (;; left++, right++)
    {
      while (g_ascii_isdigit (*left))
        left++;
      while (g_ascii_isdigit (*right))
        right++;
      if (*left != *right || *left == '\0')
        return *left == *right;
    }
}
