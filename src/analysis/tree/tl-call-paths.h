#pragma once

#include "tl-metric-set.h"

#include <gio/gio.h>

/* The calling-context tree as users read it: contexts that name the same functions from the same
 * sites are one path, whatever lines they are at. Paths are numbered in preorder, so a subtree is a
 * range of ids and a path's first child, if any, is the next id. Path 0 is the root. Cost that has
 * no call path gets a child of the root to itself. Immutable and reference-counted. */
typedef struct
{
  guint32 parent;
  guint32 end;       /* the first id after its subtree, which is its next sibling if it has one */
  guint32 frame;     /* one of those that its contexts have */
  guint32 line : 31; /* 0 unless all its contexts agree */
  guint32 is_inlined : 1;
} TlCallPath;

typedef struct _TlCallPaths TlCallPaths;

struct _TlCallPaths
{
  TlTrace *trace;
  const TlFrame *frames;
  TlCallPath *paths;
  guint32 n_paths;
  guint32 *path_of_context; /* TL_NONE for one that an edit has left out */
  guint32 *function_paths;  /* NULL if there are no loops or lines */
  TlCallPaths *base;        /* these two are NULL unless it is the result of tl-path-edits.h */
  GBytes *edits;
};

/* Takes linear time. Fails only when memory runs out. */
TlCallPaths *tl_call_paths_new (TlTrace *trace, GError **error);
TlCallPaths *tl_call_paths_ref (TlCallPaths *self);
void tl_call_paths_unref (TlCallPaths *self);

static inline const TlFrame *
tl_call_paths_get_frame (const TlCallPaths *self, guint32 path)
{
  return &self->frames[self->paths[path].frame];
}

/* The path itself, or for a loop or line that of the function around it. */
static inline guint32
tl_call_paths_get_function_path (const TlCallPaths *self, guint32 path)
{
  return self->function_paths != NULL ? self->function_paths[path] : path;
}

/* Whether a context is of the path's own function, which after an edit not all of them are. */
static inline gboolean
tl_call_paths_is_own_context (const TlCallPaths *self, guint32 path, guint32 context)
{
  return self->base == NULL
         || tl_trace_get_context_function (self->trace, context)->namesake
                == tl_trace_get_function (self->trace,
                                          tl_call_paths_get_frame (self, path)->function)
                       ->namesake;
}

/* The path that a context's cost goes to, or TL_NONE. Where an edit has given the context to
 * another function, that takes over neither its `callees` nor a count of calls. */
static inline guint32
tl_call_paths_place_cost (const TlCallPaths *self,
                          guint32 context,
                          const TlMetricSet *metrics,
                          guint metric,
                          double *callees)
{
  guint32 path = self->path_of_context[context];

  if (path == TL_NONE || tl_call_paths_is_own_context (self, path, context))
    return path;

  *callees = 0;
  return tl_metric_set_get (metrics, metric)->flags & TL_METRIC_SELF_ONLY ? TL_NONE : path;
}

/* Whose exclusive value takes in that of a loop or line: a line's loop or function, and a loop's
 * function. Lines have to be passed on before loops. */
static inline guint32
tl_call_paths_get_owner (const TlCallPaths *self, guint32 path)
{
  return tl_call_paths_get_frame (self, path)->edge == TL_EDGE_LOOP
             ? tl_call_paths_get_function_path (self, path)
             : self->paths[path].parent;
}

/* For sorting path ids. */
int tl_call_paths_compare_ids (gconstpointer a, gconstpointer b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCallPaths, tl_call_paths_unref)
