#pragma once

/* The .hpctrace files of raw measurements and classic databases. */

#include "tl-hpc-location.h"

typedef enum
{
  TL_CLOCK_UNKNOWN,
  TL_CLOCK_MICROSECONDS, /* beside a version 2 profile */
  TL_CLOCK_NANOSECONDS,
} TlHpcClock;

/* `contexts` is by node id, with TL_ROOT for idleness. Fails if not even the header is there. */
gboolean tl_hpctrace_import (const TlHpcMember *member,
                             TlHpcClock clock,
                             const TlIdMap *contexts,
                             guint32 track,
                             TlLoad *load,
                             TlBuilder *builder,
                             GError **error);

gboolean tl_hpctrace_dump (const TlHpcMember *member,
                           TlLoad *load,
                           TlBuilder *builder,
                           GError **error);
