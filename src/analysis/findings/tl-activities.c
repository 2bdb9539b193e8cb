#include "tl-activities.h"

#include <string.h>

typedef struct
{
  guint8 activity; /* where its caller does not decide */
  guint8 is_barrier;
  guint8 is_wrapper;
} Nature;

/* Threading libraries have no roles of their own. These are beginnings of names, in any case. */
static const char *const barrier_names[] = { "pthread_barrier_wait",   "gomp_barrier",
                                             "gomp_team_barrier_wait", "__kmp_barrier",
                                             "__kmp_join_barrier",     "__kmpc_barrier",
                                             "<omp barrier wait>",     "OpenMP implicit barrier",
                                             "OpenMP barrier",         NULL };

static const char *const blocking_names[] = { "pthread_cond_wait",
                                              "pthread_cond_timedwait",
                                              "pthread_join",
                                              "pthread_mutex_lock",
                                              "__pthread_cond_wait",
                                              "__pthread_clockjoin",
                                              "sem_wait",
                                              "epoll_wait",
                                              "gomp_simple_barrier_wait",
                                              "__kmp_fork_barrier",
                                              "<omp idle>",
                                              "<no activity>",
                                              "cudaDeviceSynchronize",
                                              "cudaStreamSynchronize",
                                              "cudaEventSynchronize",
                                              "hipDeviceSynchronize",
                                              "hipStreamSynchronize",
                                              "hipEventSynchronize",
                                              "(idle)",
                                              NULL };

static const char *const start_up_names[] = { "MPI_Init", "PMPI_Init", "MPI_Finalize",
                                              "PMPI_Finalize", NULL };

static gboolean
begins_with_any (const char *name, const char *const *prefixes)
{
  for (; *prefixes != NULL; prefixes++)
    if ((*name | 0x20) == (**prefixes | 0x20)
        && g_ascii_strncasecmp (name, *prefixes, strlen (*prefixes)) == 0)
      return TRUE;
  return FALSE;
}

static TlActivity
get_activity (TlTrace *trace, const TlFunction *function)
{
  if (tl_role_is_communication (function->role))
    return TL_ACTIVITY_COMMUNICATION;
  if (begins_with_any (function->label, blocking_names))
    return TL_ACTIVITY_BLOCKED;
  if (begins_with_any (function->label, start_up_names))
    return TL_ACTIVITY_START_UP;

  /* Where work is launched, the library is the run-time system that schedules it. */
  return function->role == TL_ROLE_RUNTIME
                 || (function->role == TL_ROLE_LIBRARY && tl_trace_has_launches (trace))
             ? TL_ACTIVITY_OVERHEAD
             : TL_ACTIVITY_WORK;
}

/* A profiler's function that stands above the program holds whatever was not instrumented. */
static void
mark_wrappers (TlTrace *trace, Nature *natures)
{
  const TlContext *contexts = tl_trace_get_contexts (trace);
  const TlFrame *frames = tl_symbols_get_frames (tl_trace_get_symbols (trace));
  const TlFunction *functions = tl_symbols_get_functions (tl_trace_get_symbols (trace));

  for (guint32 id = tl_trace_get_n_contexts (trace); id-- > TL_ROOT + 1;)
    {
      const TlFrame *frame = &frames[contexts[id].frame];
      guint32 caller = frames[contexts[contexts[id].parent].frame].function;

      if (functions[caller].role == TL_ROLE_RUNTIME && frame->edge != TL_EDGE_LAUNCHED
          && natures[caller].activity == TL_ACTIVITY_OVERHEAD
          && (functions[frame->function].role == TL_ROLE_USER || natures[frame->function].is_wrapper
              || natures[frame->function].activity >= TL_ACTIVITY_START_UP))
        natures[caller].is_wrapper = TRUE;
    }
}

TlCharge *
tl_activities_classify (TlTrace *trace)
{
  const TlContext *contexts = tl_trace_get_contexts (trace);
  const TlSymbols *symbols = tl_trace_get_symbols (trace);
  const TlFrame *frames = tl_symbols_get_frames (symbols);
  const TlFunction *functions = tl_symbols_get_functions (symbols);
  guint32 n_contexts = tl_trace_get_n_contexts (trace);
  g_autofree Nature *natures = g_new0 (Nature, tl_symbols_get_n_functions (symbols));
  TlCharge *charges = g_try_new0 (TlCharge, n_contexts);

  if (charges == NULL)
    return NULL;

  for (guint32 id = TL_ROOT + 1; id < tl_symbols_get_n_functions (symbols); id++)
    {
      natures[id].is_barrier = begins_with_any (functions[id].label, barrier_names);
      natures[id].activity =
          natures[id].is_barrier ? TL_ACTIVITY_COMMUNICATION : get_activity (trace, &functions[id]);
    }
  mark_wrappers (trace, natures);

  for (guint32 id = TL_ROOT + 1; id < n_contexts; id++)
    {
      const TlFrame *frame = &frames[contexts[id].frame];
      const TlFunction *function = &functions[frame->function];
      Nature nature = natures[frame->function];
      TlCharge above = charges[frame->edge == TL_EDGE_LAUNCHED ? TL_ROOT : contexts[id].parent];
      gboolean is_helper = function->role == TL_ROLE_LIBRARY && nature.activity == TL_ACTIVITY_WORK
                           && above.function != TL_ROOT
                           && functions[above.function].role != TL_ROLE_LIBRARY;

      if (above.activity >= TL_ACTIVITY_START_UP || is_helper)
        charges[id] = (TlCharge){ above.function, above.activity, above.is_barrier, FALSE };
      else if (!nature.is_wrapper)
        charges[id] = (TlCharge){ function->namesake, nature.activity, nature.is_barrier,
                                  nature.activity != above.activity };
    }

  return charges;
}
