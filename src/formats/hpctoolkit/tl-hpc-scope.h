#pragma once

#include "tl-builder.h"

/* A position in the tree that all three kinds of folder describe: calls, with loops, inlined calls
 * and lines inside them. All zeros is the root. */
typedef struct
{
  guint32 context;  /* of the innermost call or loop */
  guint32 call;     /* of the innermost call, inlined or not */
  guint32 function; /* of that call */
  guint32 host;     /* the function that inlined code counts for, or TL_ROOT for its own */
  TlSite site;      /* the line that is running, if that is known */
} TlHpcScope;

/* Gives the function its label and role. `file` and `module` may be NULL. */
guint32 tl_hpc_add_function (TlBuilder *builder,
                             const char *name,
                             const char *file,
                             const char *module);

/* For code with no name: "libc.so.6+0x894cf". */
guint32 tl_hpc_add_address (TlBuilder *builder, const char *module, guint64 address);

/* Enters the call that `frame` describes, from the line that is running. */
void tl_hpc_scope_call (TlHpcScope *self, TlBuilder *builder, const TlFrame *frame);

/* Enters a loop that starts at the line that is running. */
void tl_hpc_scope_loop (TlHpcScope *self, TlBuilder *builder);

/* `file` must be interned, or NULL. */
void tl_hpc_scope_move (TlHpcScope *self, const char *file, guint32 line);

/* The context for cost that is spent right here: a line, if that is known. */
guint32 tl_hpc_scope_get_point (const TlHpcScope *self, TlBuilder *builder);

/* Interns a file's name; NULL for one of the ways of saying that there is none. */
const char *tl_hpc_intern_file (TlBuilder *builder, const char *file);
