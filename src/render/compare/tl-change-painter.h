#pragma once

#include "tl-canvas.h"
#include "tl-comparison.h"

/* A differential flame graph. A box is as wide as its values before and after together, so what is
 * new and what is gone both show. Orange has grown and blue has shrunk, more strongly the greater
 * the ratio. */
typedef struct
{
  const TlComparison *comparison;
  guint32 root;     /* the path in the first row */
  guint32 selected; /* or TL_NONE */
} TlChangeScene;

void tl_changes_paint (TlCanvas *canvas, const TlChangeScene *scene);

/* The path at a point of a view that wide, or TL_NONE. */
guint32 tl_changes_hit (const TlChangeScene *scene, int width, double x, double y);

/* Its name, and its values in a second line. */
char *tl_change_describe (const TlComparison *comparison, const TlChange *change);
