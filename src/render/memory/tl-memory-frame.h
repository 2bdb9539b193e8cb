#pragma once

#include "tl-groups.h"
#include "tl-ruler.h"
#include "tl-units.h"

/* What the pictures of the live heap and the heatmap have in common. */

#define TL_MEMORY_TITLE_HEIGHT 26
#define TL_MEMORY_MARGIN 12

/* The ground, the grid of times and the empty header, from `top` down to `bottom`. */
void tl_memory_paint_frame (TlCanvas *canvas, const TlAxis *axis, int top, int bottom);

/* As in "Allocated" and "by size". It leaves room on its right for the arrow of a menu. */
void tl_memory_paint_title (TlCanvas *canvas, int top, const char *what, const char *by);

/* A line of the header from `x`, with a figure at its right. A long name loses its start, since its
 * end says more. */
void tl_memory_paint_entry (TlCanvas *canvas,
                            const char *name,
                            const char *figure,
                            double x,
                            double middle_y);

/* Small text on a patch of the ground, over whatever is there. */
void tl_memory_paint_note (TlCanvas *canvas,
                           TlColor color,
                           const char *text,
                           double x,
                           double middle_y);

/* Short enough for a header, as in "1.25 MiB" or "12.5 M". */
TlNumber tl_memory_format (double value, TlMeasure measure);

/* Whether a time is counted from 1970. A clock that starts with a machine or a run never gets as
 * far as the year 2000. */
static inline gboolean
tl_memory_is_date (gint64 time_ns)
{
  return time_ns >= G_GINT64_CONSTANT (946684800000000000);
}

/* A TlTickFunc for such times, in the local zone, as in "14:03:22.437". */
TlNumber tl_memory_format_time_of_day (const TlAxis *axis, gint64 offset_ns, gint64 step_ns);
