#pragma once

#include "tl-profile.h"

/* The chain of work that decides when a run ends: from its last work back through whatever that had
 * to wait for. Making anything else faster gains nothing. */

typedef struct
{
  gint64 begin_ns;
  gint64 end_ns;
  guint32 track;
  guint32 lane; /* or TL_NONE for all that the track does */
} TlPathStep;

typedef struct
{
  TlVector steps;    /* in order, and apart; at least two */
  GArray *functions; /* TlSum: time on the path, greatest first; TL_ROOT is code with no name */
  double length_ns;  /* from the first step's start to the last one's end */
  double between_ns; /* of that, between steps: work that was ready and had not started */
} TlCriticalPath;

void tl_critical_path_free (TlCriticalPath *self);

/* The first step that ends after a time, or their number. */
gsize tl_critical_path_search (const TlCriticalPath *self, gint64 time_ns);

static inline const TlPathStep *
tl_critical_path_get_step (const TlCriticalPath *self, gsize index)
{
  return &tl_vector_at (&self->steps, TlPathStep, index);
}
