#pragma once

#include "tl-trace.h"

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

typedef struct
{
  TlTrace *trace;
  const TlFrame *frames;
  TlCallPath *paths;
  guint32 n_paths;
  guint32 *path_of_context;
  guint32 *function_paths; /* NULL if there are no loops or lines */
} TlCallPaths;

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

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCallPaths, tl_call_paths_unref)
