#pragma once

#include "tl-survey.h"

/* Every outermost call that communicates, and whom it waited for. */

typedef struct
{
  gint64 begin_ns;
  gint64 end_ns;
  gint64 cause_ns; /* when the last partner came, within the call; `begin_ns` if none was late */
  guint32 cause_track;
  guint32 track;
  guint32 context;
  guint8 role; /* a TlRole */
  guint8 kind; /* of a wait: a TlFindingKind */
} TlCall;

typedef struct
{
  TlVector calls; /* by track, and then in order */
  gsize *starts;  /* by track, and one more: its first call */
} TlWaits;

TlWaits *tl_waits_new (TlSurvey *survey);
void tl_waits_free (TlWaits *self);

/* The index after a track's last call that begins at or before a time. The search starts at
 * `near`, which may be any index. */
gsize tl_waits_search (const TlWaits *self, guint32 track, gint64 time_ns, gsize near);

static inline gboolean
tl_call_waited (const TlCall *self)
{
  return self->cause_ns > self->begin_ns;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlWaits, tl_waits_free)
