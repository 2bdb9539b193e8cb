#pragma once

#include "tl-records.h"

/* How many nanoseconds a unit is, or 0 if it is no time. */
static inline double
tl_unit_get_ns (TlUnit unit)
{
  return unit == TL_UNIT_NANOSECONDS    ? 1
         : unit == TL_UNIT_MICROSECONDS ? 1e3
         : unit == TL_UNIT_SECONDS      ? 1e9
                                        : 0;
}
