#pragma once

#include "tl-findings.h"
#include "tl-profile.h"

/* What all rules start from: where each track's time goes. */

typedef struct
{
  double activities[TL_N_ACTIVITIES];
  double named_ns; /* work in functions that have names */
  double total_ns;
} TlTrackTime;

/* One function's work or overhead on one track. */
typedef struct
{
  guint32 function;
  guint32 track;
  double time_ns;
} TlShare;

typedef struct _TlSurvey
{
  TlTrace *trace;
  TlFilter filter;
  GCancellable *cancellable;
  gboolean failed; /* memory ran out */
  TlStretch range; /* the filter's, cut to the trace's */

  /* The rest is empty, and this 0, if no time was measured. Of a profile, the longest track's. */
  double run_ns;
  gboolean is_timed; /* the times are of spans or samples, and not of a profile */
  TlCharge *charges;
  TlTrackTime *tracks;
  TlVector shares;   /* by function, and then by falling time */
  TlProfile profile; /* for any rule to reset and use */

  GArray *findings;
} TlSurvey;

TlSurvey *tl_survey_new (TlTrace *trace, const TlFilter *filter, GCancellable *cancellable);
void tl_survey_free (TlSurvey *self);

static inline gboolean
tl_survey_has_stopped (const TlSurvey *self)
{
  return self->failed || g_cancellable_is_cancelled (self->cancellable);
}

static inline double
tl_track_time_get_busy (const TlTrackTime *self)
{
  return self->activities[TL_ACTIVITY_WORK] + self->activities[TL_ACTIVITY_OVERHEAD];
}

/* Adds to the profile, with the time in which the track records nothing as TL_ROOT's. */
void tl_survey_profile (TlSurvey *self, guint32 track, TlStretch stretch, double factor);

/* Adds a finding about the whole range, which blames no track yet, and takes the title. It is
 * valid until the next. */
TlFinding *tl_survey_report (TlSurvey *self,
                             TlFindingKind kind,
                             guint32 function,
                             double cost,
                             char *title);

/* For a sentence: a short name in quotation marks, or what stands for one. */
char *tl_survey_quote (const TlSurvey *self, guint32 function);

/* As in "Rank 7", "Rank 1 and Rank 3" or "Rank 1 and 5 others". */
char *tl_survey_name_tracks (const TlSurvey *self, const GArray *tracks);

/* Whether two tracks' names differ only in numbers, as those of a pool's workers do. */
gboolean tl_survey_are_alike (const TlSurvey *self, guint32 track, guint32 other);

/* Those whose sum is at least that share of the greatest, the greatest first. */
GArray *tl_survey_choose_tracks (const TlSums *sums, double share);

static inline int
tl_percent (double part, double whole)
{
  return (int) CLAMP (100 * part / whole + 0.5, 0, part < whole ? 99 : 100);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSurvey, tl_survey_free)
