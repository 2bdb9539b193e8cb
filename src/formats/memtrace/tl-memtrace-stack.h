#pragma once

#include "tl-memtrace-locations.h"

/* Decodes one domain's stacks. Each is a prefix of the one before, followed by items that name
 * slots of a cache, from which further entries are predicted. */
#define TL_MEMTRACE_CACHE_SLOTS 16384
#define TL_MEMTRACE_DEEPEST_STACK ((gsize) 1 << 20)

typedef struct
{
  guint32 cached[TL_MEMTRACE_CACHE_SLOTS]; /* locations */
  guint16 successors[TL_MEMTRACE_CACHE_SLOTS];
  TlVector entries; /* the current stack's locations, outermost first */
  gsize n_shared;   /* how many of them the stack before had too */
  gboolean was_truncated;
} TlMemtraceStack;

/* Returns NULL if memory ran out. */
TlMemtraceStack *tl_memtrace_stack_new (void);
void tl_memtrace_stack_free (TlMemtraceStack *self);

/* Decodes the next stack. Returns FALSE if it is deeper than the limit or memory ran out. */
gboolean tl_memtrace_stack_decode (TlMemtraceStack *self,
                                   TlMemtraceLocations *locations,
                                   TlCursor *cursor,
                                   guint64 prefix,
                                   guint n_items);
