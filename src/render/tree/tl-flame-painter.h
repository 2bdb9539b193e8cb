#pragma once

#include "tl-canvas.h"
#include "tl-flame.h"
#include "tl-tree-search.h"

#define TL_FLAME_ROW_HEIGHT 19

typedef struct
{
  const TlFlame *flame;
  const TlTreeSearch *search; /* what does not match is faint; these three may be NULL */
  const TlFlameBox *selected;
  const TlFlameBox *hovered;
  int scroll_y;
} TlFlameScene;

void tl_flame_paint (TlCanvas *canvas, const TlFlameScene *scene);

/* The box at a point of a view that wide, or NULL. */
const TlFlameBox *tl_flame_hit (const TlFlameScene *scene, int width, double x, double y);

/* Its name, value, share and source, a line each. */
char *tl_flame_describe (const TlFlame *flame, const TlFlameBox *box);
