#pragma once

#include "tl-canvas.h"
#include "tl-shares.h"

/* The whole trace in a strip, with the stretch that the views show. */
typedef struct
{
  TlTrace *trace;
  gint64 begin_ns; /* of that stretch */
  gint64 end_ns;
  const TlFilter *filter;
  const TlColor *colors;  /* by function */
  const TlShares *shares; /* of TL_NONE; or NULL */
  const GArray *marks;    /* TlFocuses; or NULL */
} TlMinimapScene;

void tl_minimap_paint (TlCanvas *canvas, const TlMinimapScene *scene);
