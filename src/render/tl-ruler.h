#pragma once

#include "tl-axis.h"
#include "tl-canvas.h"
#include "tl-filter.h"

#define TL_RULER_HEIGHT 26

/* The next of 1, 2, 5, 10, 20 and so on. */
gint64 tl_round_up_to_step (double least);

/* Paints the time labels, and the duration of the filter's range over it. */
void tl_ruler_paint (TlCanvas *canvas, const TlAxis *axis, const TlFilter *filter, int y);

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
