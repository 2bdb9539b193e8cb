#pragma once

#include "tl-trace.h"

#include <math.h>

/* Every view of time has a header this wide on its left, so that their axes line up. */
#define TL_HEADER_WIDTH 208

/* The visible stretch of time, laid over the part of a view that is right of the header. Doubles
 * are only ever offsets from its start. */
typedef struct
{
  gint64 origin_ns; /* the trace's start, from which times are labelled */
  gint64 begin_ns;
  gint64 end_ns; /* after begin_ns */
  int width;     /* at least 1 */
} TlAxis;

static inline TlAxis
tl_axis_make (TlTrace *trace, gint64 begin_ns, gint64 end_ns, int view_width)
{
  return (TlAxis){ tl_trace_get_begin_ns (trace), begin_ns, MAX (end_ns, begin_ns + 1),
                   MAX (view_width - TL_HEADER_WIDTH, 1) };
}

static inline gboolean
tl_axis_equal (const TlAxis *self, const TlAxis *other)
{
  return self->begin_ns == other->begin_ns && self->end_ns == other->end_ns
         && self->width == other->width;
}

static inline double
tl_axis_get_ns_per_pixel (const TlAxis *self)
{
  return (double) (self->end_ns - self->begin_ns) / self->width;
}

/* May be far outside the view. */
static inline double
tl_axis_get_x (const TlAxis *self, gint64 time_ns)
{
  return TL_HEADER_WIDTH + (double) (time_ns - self->begin_ns) / tl_axis_get_ns_per_pixel (self);
}

static inline int
tl_axis_get_clamped_x (const TlAxis *self, gint64 time_ns)
{
  return (int) round (tl_axis_get_x (self, CLAMP (time_ns, self->begin_ns, self->end_ns)));
}

/* Clamped to the visible stretch. */
static inline gint64
tl_axis_get_time (const TlAxis *self, double x)
{
  gint64 offset_ns =
      (gint64) (CLAMP (x - TL_HEADER_WIDTH, 0, self->width) * tl_axis_get_ns_per_pixel (self));

  return x >= TL_HEADER_WIDTH + self->width ? self->end_ns : self->begin_ns + offset_ns;
}
