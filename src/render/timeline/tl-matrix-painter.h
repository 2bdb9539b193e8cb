#pragma once

#include "tl-canvas.h"
#include "tl-matrix.h"

/* A sender and a receiver. TL_NONE stands for all, as on the names along the edges. */
typedef struct
{
  guint sender;
  guint receiver;
} TlMatrixPlace;

typedef struct
{
  const TlMatrix *matrix; /* or NULL */
  TlMatrixValue value;
  int width;
  int height;
  GBytes *route;               /* or NULL */
  const TlMatrixPlace *cursor; /* or NULL */
} TlMatrixScene;

void tl_matrix_paint (TlCanvas *canvas, const TlMatrixScene *scene);

/* FALSE if the point is on no cell or name. */
gboolean tl_matrix_hit (const TlMatrixScene *scene, double x, double y, TlMatrixPlace *place);

/* The height at which cells have their full size. */
int tl_matrix_get_natural_height (const TlMatrix *matrix);
