#pragma once

#include "tl-call-paths.h"

/* Ways to reshape the call paths. Cost is never lost but by a focus: what is taken out of sight
 * goes to the caller. Counts of calls stay with the function that was called. */
typedef enum
{
  TL_EDIT_FOCUS,    /* only its outermost calls, together, as the one top row */
  TL_EDIT_HIDE,     /* its callees move up to its caller */
  TL_EDIT_COLLAPSE, /* its callees become part of it */
  TL_EDIT_PRUNE,    /* it and its callees become part of its caller */
  TL_EDIT_FOLD,     /* a recursive call joins the outer call of its function; names no function */
  TL_N_EDITS
} TlEditKind;

/* It applies to all functions of that one's name. */
typedef struct
{
  TlEditKind kind;
  guint32 function;
} TlEdit;

/* Applies an array of TlEdit, in order and each in linear time, to paths that have no edits. NULL
 * is no edits. Fails when cancelled or when memory runs out. */
TlCallPaths *tl_call_paths_new_edited (TlCallPaths *base,
                                       GBytes *edits,
                                       GCancellable *cancellable,
                                       GError **error);

/* Whether the paths are the result of those edits. */
gboolean tl_call_paths_have_edits (const TlCallPaths *self, GBytes *edits);

/* As in "Without memcpy". */
char *tl_edit_describe (const TlEdit *self, TlTrace *trace);
