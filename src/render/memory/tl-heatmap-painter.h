#pragma once

#include "tl-heatmap.h"
#include "tl-ruler.h"

/* All that a picture of the heatmap depends on. Cells are placed by their times, so bins that were
 * made for another zoom can be shown until new ones are ready. */
typedef struct
{
  TlTrace *trace;
  const TlHeatmap *heatmap; /* NULL paints the frame alone */
  TlAxis axis;
  int height;
  const TlFilter *filter;
  guint cursor_column; /* or TL_NONE */
  guint cursor_row;
} TlHeatmapScene;

/* Bins a trace into cells that suit a picture. */
TlHeatmap *tl_heatmap_new_for_view (TlTrace *trace,
                                    const TlFilter *filter,
                                    const TlAxis *axis,
                                    TlHeatmapRows by,
                                    int height,
                                    GCancellable *cancellable);

void tl_heatmap_paint (TlCanvas *canvas, const TlHeatmapScene *scene);

/* Finds the cell nearest to a point, and returns whether the point is in it. */
gboolean tl_heatmap_hit (const TlHeatmapScene *scene,
                         double x,
                         double y,
                         guint *column,
                         guint *row);

/* Lines of plain text. */
char *tl_heatmap_describe (const TlHeatmapScene *scene, guint column, guint row);
