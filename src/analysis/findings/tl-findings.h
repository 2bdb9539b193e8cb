#pragma once

#include "tl-critical-path.h"
#include "tl-filter.h"

#include <gio/gio.h>

/* The likely causes of lost time and memory. docs/findings.md has each rule and its threshold. */

typedef enum
{
  TL_FINDING_IMBALANCE,
  TL_FINDING_LATE_SENDER,
  TL_FINDING_LATE_RECEIVER,
  TL_FINDING_COLLECTIVE_WAIT,
  TL_FINDING_IDLE,
  TL_FINDING_OVERHEAD,
  TL_FINDING_SMALL_TASKS,
  TL_FINDING_OUTLIER,
  TL_FINDING_LEAK, /* from here on the cost is in bytes, and before in nanoseconds */
  TL_FINDING_CHURN,
  TL_FINDING_PEAK,
  TL_N_FINDING_KINDS
} TlFindingKind;

typedef struct
{
  TlFindingKind kind;
  char *title;
  guint32 function; /* to blame, or TL_ROOT */
  GArray *tracks;   /* to blame, as guint32, the worst first */
  gint64 begin_ns;  /* of the evidence */
  gint64 end_ns;
  double cost;
} TlFinding;

/* Immutable and reference-counted. */
typedef struct
{
  TlTrace *trace;
  GArray *list;         /* TlFinding: those of time and then those of memory, costliest first */
  TlCriticalPath *path; /* NULL if the trace does not say who waited for whom */
} TlFindings;

/* Only the filter's times and tracks apply. Fails when cancelled or when memory runs out. */
TlFindings *tl_findings_new (TlTrace *trace,
                             const TlFilter *filter,
                             GCancellable *cancellable,
                             GError **error);
TlFindings *tl_findings_ref (TlFindings *self);
void tl_findings_unref (TlFindings *self);

static inline const TlFinding *
tl_findings_get (const TlFindings *self, guint index)
{
  return &g_array_index (self->list, TlFinding, index);
}

static inline gboolean
tl_finding_is_of_memory (const TlFinding *self)
{
  return self->kind >= TL_FINDING_LEAK;
}

/* The key for scripts, as in "late-sender". */
const char *tl_finding_kind_get_id (TlFindingKind kind);

/* What usually helps, in one sentence. */
const char *tl_finding_kind_get_advice (TlFindingKind kind);

/* A track's path, or the name of its process if that has no other. */
char *tl_findings_dup_track_name (TlTrace *trace, guint32 track);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlFindings, tl_findings_unref)
