#pragma once

#include <glib.h>

/* Times are signed nanoseconds, stored as read. Readers keep them inside these bounds (the years
 * 1897 to 2116 as Unix time), so that the difference of any two fits in 64 bits. */
#define TL_TIME_MIN (-(G_GINT64_CONSTANT (1) << 61))
#define TL_TIME_MAX (G_GINT64_CONSTANT (1) << 62)

/* The id of no track, context or row. */
#define TL_NONE G_MAXUINT32

/* Sums of values from a file stop at the ends of the type instead of overflowing. */
static inline gint64
tl_add_saturating (gint64 a, gint64 b)
{
  gint64 sum;

  if (G_UNLIKELY (__builtin_add_overflow (a, b, &sum)))
    return b > 0 ? G_MAXINT64 : G_MININT64;
  return sum;
}

/* Three-way comparison, for sort functions. */
#define TL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
