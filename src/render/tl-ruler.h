#pragma once

#include "tl-axis.h"
#include "tl-canvas.h"
#include "tl-filter.h"
#include "tl-units.h"

#define TL_RULER_HEIGHT 26

/* The next of 1, 2, 5, 10, 20 and so on. */
gint64 tl_round_up_to_step (double least);

/* Paints the time labels, and the duration of the filter's range over it. */
void tl_ruler_paint (TlCanvas *canvas, const TlAxis *axis, const TlFilter *filter, int y);

/* The same with labels of the caller's, for ticks that are `step_ns` apart. */
typedef TlNumber (*TlTickFunc) (const TlAxis *axis, gint64 offset_ns, gint64 step_ns);
void tl_ruler_paint_with_labels (TlCanvas *canvas,
                                 const TlAxis *axis,
                                 const TlFilter *filter,
                                 int y,
                                 TlTickFunc format);

/* Paints a line under each label. */
void tl_ruler_paint_grid (TlCanvas *canvas, const TlAxis *axis, int y, int height);

/* Veils what lies outside a box, from `y` over `height`, and outlines the box. */
void tl_ruler_paint_selection (TlCanvas *canvas,
                               const TlAxis *axis,
                               const TlFilter *filter,
                               int y,
                               int height,
                               int box_top,
                               int box_bottom);
