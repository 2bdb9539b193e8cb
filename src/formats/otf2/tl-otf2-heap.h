#pragma once

#include "tl-format.h"

/* A call of malloc() or its kin. Any thread may free a block, so these are replayed by time. */
typedef struct
{
  gint64 time_ns;
  guint32 track;
  guint32 context;
  guint32 process;
  guint64 freed; /* these two are addresses, or 0 */
  guint64 allocated;
  guint64 size_bytes;
} TlOtf2HeapCall;

void tl_otf2_replay_heap (TlVector *calls, TlBuilder *builder);
