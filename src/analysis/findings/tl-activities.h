#pragma once

#include "tl-trace.h"

/* What time in a calling context is spent on, and which function answers for it. */

typedef enum
{
  TL_ACTIVITY_WORK,
  TL_ACTIVITY_OVERHEAD,      /* of a run-time system or the profiler */
  TL_ACTIVITY_START_UP,      /* or shutting down; it does not grow with the problem */
  TL_ACTIVITY_BLOCKED,       /* on a lock, another thread or a device */
  TL_ACTIVITY_COMMUNICATION, /* with all that the library runs inside it */
  TL_N_ACTIVITIES
} TlActivity;

typedef struct
{
  /* A namesake. A library's work goes to the user's function that called it. TL_ROOT is code that
   * the trace has no name for. */
  guint32 function;
  guint32 activity : 3;
  guint32 is_barrier : 1;   /* of threads, and not of processes */
  guint32 is_outermost : 1; /* its parent does something else */
} TlCharge;

/* One for each context, or NULL if memory ran out. */
TlCharge *tl_activities_classify (TlTrace *trace);
