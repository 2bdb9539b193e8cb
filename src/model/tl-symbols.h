#pragma once

#include <glib.h>

/* What a function is for. Readers set it; colours and analyses use it. */
typedef enum
{
  TL_ROLE_USER,
  TL_ROLE_LIBRARY,
  TL_ROLE_RUNTIME, /* start-up, shut-down and the profiler's own work */
  TL_ROLE_SEND,
  TL_ROLE_RECEIVE, /* also waiting for a request */
  TL_ROLE_COLLECTIVE,
  TL_N_ROLES
} TlRole;

/* How a frame hangs under its parent. */
typedef enum
{
  TL_EDGE_CALLED,
  TL_EDGE_INLINED,
  TL_EDGE_LAUNCHED, /* it runs later or elsewhere, and takes none of its parent's time */
  TL_EDGE_LOOP,     /* these two are lexical: parts of the function above, which they also name */
  TL_EDGE_LINE,
} TlEdge;

/* A function is identified by its name, file and module. */
typedef struct
{
  const char *name;   /* as the format's own tools print it */
  const char *label;  /* the name without decorations, for display */
  const char *file;   /* or NULL */
  const char *module; /* the path of its binary, or NULL */
  const char *group;  /* or NULL */
  TlRole role;
  guint32 color;    /* the trace's own, as 0xFFRRGGBB, or 0 */
  guint32 namesake; /* the first function with this name */
  guint32 hash;     /* of the label: the same in every run, so colours are too */
} TlFunction;

typedef struct
{
  const char *file; /* or NULL */
  guint32 line;     /* or 0 */
} TlSite;

/* Frames that differ only in `line` and in being inlined are one row of a call tree. */
typedef struct
{
  guint32 function;
  guint32 line; /* in the function, or 0 */
  TlEdge edge;
  guint32 host;     /* the function that summaries count it for, if that is not its own; or 0 */
  TlSite site;      /* of the call, loop or line in its parent, where a format records that */
  const char *mark; /* what the profiler calls such a node, as in "allocation site"; or NULL */
} TlFrame;

/* Function 0 and frame 0 belong to the root of the tree, and stand for "no call path". */
#define TL_ROOT 0

/* The interned strings, functions and frames of a trace. Ids are append-only. */
typedef struct _TlSymbols TlSymbols;

TlSymbols *tl_symbols_new (void);
void tl_symbols_free (TlSymbols *self);

/* Returns the one copy of `text`, made valid UTF-8; equal strings give equal pointers. NULL stays
 * NULL. */
const char *tl_symbols_intern (TlSymbols *self, const char *text);

/* Both return the id of an equal entry if there is one. A NULL label means the name. A frame's
 * strings must be interned already. */
guint32 tl_symbols_add_function (TlSymbols *self, const TlFunction *function);
guint32 tl_symbols_add_frame (TlSymbols *self, const TlFrame *frame);

guint32 tl_symbols_get_n_functions (const TlSymbols *self);
guint32 tl_symbols_get_n_frames (const TlSymbols *self);

/* Indexed by id; valid until the next addition. */
const TlFunction *tl_symbols_get_functions (const TlSymbols *self);
const TlFrame *tl_symbols_get_frames (const TlSymbols *self);

static inline gboolean
tl_edge_is_lexical (TlEdge edge)
{
  return edge == TL_EDGE_LOOP || edge == TL_EDGE_LINE;
}

static inline gboolean
tl_role_is_communication (TlRole role)
{
  return role == TL_ROLE_SEND || role == TL_ROLE_RECEIVE || role == TL_ROLE_COLLECTIVE;
}
