#include "tl-error.h"
#include "tl-rules.h"

#include <glib/gi18n-lib.h>

/* More of one kind would bury the other kinds. */
#define MOST_OF_A_KIND 4

static const struct
{
  const char *id;
  const char *advice;
} kinds[TL_N_FINDING_KINDS] = {
  { "imbalance", N_ ("Share this work out more evenly.") },
  { "late-sender", N_ ("Send earlier, or give the receiver other work until the data comes.") },
  { "late-receiver", N_ ("Post the receive earlier, or send without blocking.") },
  { "collective-wait", N_ ("Even out the work before the collective, or overlap the two.") },
  { "idle", N_ ("Have more work ready at once, or use fewer processors.") },
  { "overhead", N_ ("Ask less of the run-time system, or record less.") },
  { "small-tasks", N_ ("Give each task more work.") },
  { "outlier", N_ ("See what this call does that the others do not.") },
  { "leak", N_ ("Find what keeps these blocks alive.") },
  { "churn", N_ ("Reuse the memory, or allocate outside the loop.") },
  { "peak", N_ ("Free this memory sooner, or work on smaller pieces.") },
};

static void
clear_finding (gpointer data)
{
  TlFinding *finding = data;

  g_free (finding->title);
  g_array_unref (finding->tracks);
}

static int
compare_findings (gconstpointer a, gconstpointer b)
{
  const TlFinding *left = a, *right = b;

  if (tl_finding_is_of_memory (left) != tl_finding_is_of_memory (right))
    return tl_finding_is_of_memory (left) ? 1 : -1;
  return TL_COMPARE (right->cost, left->cost);
}

static void
rank (GArray *list)
{
  guint counts[TL_N_FINDING_KINDS] = { 0 };

  g_array_sort (list, compare_findings);
  for (guint i = 0; i < list->len;)
    if (counts[g_array_index (list, TlFinding, i).kind]++ < MOST_OF_A_KIND)
      i++;
    else
      g_array_remove_index (list, i);
}

static void
apply_time_rules (TlSurvey *survey, TlFindings *self)
{
  g_autoptr (TlWaits) waits = tl_waits_new (survey);

  tl_find_imbalance (survey);
  tl_find_lateness (survey, waits);
  if (survey->is_timed)
    tl_find_idle (survey);
  tl_find_overhead (survey);
  tl_find_outliers (survey);
  if (!tl_survey_has_stopped (survey))
    self->path = tl_critical_path_new (survey, waits);
}

static void
clear_findings (gpointer data)
{
  TlFindings *self = data;

  g_array_unref (self->list);
  g_clear_pointer (&self->path, tl_critical_path_free);
  g_object_unref (self->trace);
}

TlFindings *
tl_findings_new (TlTrace *trace, const TlFilter *filter, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlFindings) self = g_atomic_rc_box_new0 (TlFindings);
  g_autoptr (TlSurvey) survey = tl_survey_new (trace, filter, cancellable);

  self->trace = g_object_ref (trace);
  self->list = survey->findings = g_array_new (FALSE, FALSE, sizeof (TlFinding));
  g_array_set_clear_func (self->list, clear_finding);

  if (survey->run_ns > 0 && !tl_survey_has_stopped (survey))
    apply_time_rules (survey, self);
  tl_find_memory (survey);

  if (g_cancellable_set_error_if_cancelled (cancellable, error)
      || (survey->failed && !tl_error_no_memory (error)))
    return NULL;

  rank (self->list);
  return g_steal_pointer (&self);
}

TlFindings *
tl_findings_ref (TlFindings *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
tl_findings_unref (TlFindings *self)
{
  g_atomic_rc_box_release_full (self, clear_findings);
}

const char *
tl_finding_kind_get_id (TlFindingKind kind)
{
  return kinds[kind].id;
}

const char *
tl_finding_kind_get_advice (TlFindingKind kind)
{
  return _ (kinds[kind].advice);
}

char *
tl_findings_dup_track_name (TlTrace *trace, guint32 track)
{
  const TlTrack *own = tl_trace_get_track (trace, track);
  const TlTrack *parent = own->parent != TL_NONE ? tl_trace_get_track (trace, own->parent) : NULL;

  if (parent != NULL && parent->kind == TL_TRACK_PROCESS && own->kind == TL_TRACK_THREAD
      && parent->first_child == track && own->next_sibling == TL_NONE)
    track = own->parent;
  return tl_trace_dup_track_path (trace, track);
}
