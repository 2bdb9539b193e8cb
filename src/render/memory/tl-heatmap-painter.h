#pragma once

#include "tl-heatmap.h"
#include "tl-memory-frame.h"

/* All that a picture of the heatmap depends on. Cells are placed by their times, so bins that were
 * made for another zoom can be shown until new ones are ready. */
typedef struct
{
  TlTrace *trace;
  const TlHeatmap *heatmap; /* NULL paints the frame alone */
  TlAxis axis;
  int height;
  const TlFilter *filter; /* to be outlined */
  guint cursor_column;    /* or TL_NONE */
  guint cursor_row;
  gboolean is_linear;
  int top; /* of the picture in its canvas */
  gboolean shows_time_of_day;
} TlHeatmapScene;

/* For cells that suit a picture. */
TlHeatmapRequest tl_heatmap_fit (const TlAxis *axis,
                                 int height,
                                 TlHeatmapRows by,
                                 TlMeasure measure);

/* The bytes allocated, in such cells. */
TlHeatmap *tl_heatmap_new_for_view (TlTrace *trace,
                                    const TlFilter *filter,
                                    const TlAxis *axis,
                                    TlHeatmapRows by,
                                    int height,
                                    GCancellable *cancellable);

/* Blocks that the heatmap's filter left out are grey. */
void tl_heatmap_paint (TlCanvas *canvas, const TlHeatmapScene *scene);

/* For a frame that has no heatmap. */
void tl_heatmap_paint_title (TlCanvas *canvas, int top, TlHeatmapRows by, TlMeasure measure);

typedef enum
{
  TL_HEATMAP_NOWHERE,
  TL_HEATMAP_CELL,
  TL_HEATMAP_ROW_TOTAL,
  TL_HEATMAP_COLUMN_TOTAL,
} TlHeatmapPart;

/* Finds the cell nearest to a point, and returns what the point is on. */
TlHeatmapPart tl_heatmap_hit (const TlHeatmapScene *scene,
                              double x,
                              double y,
                              guint *column,
                              guint *row);

/* Lines of plain text about a cell. With TL_NONE for the column or the row, it is their total. */
char *tl_heatmap_describe (const TlHeatmapScene *scene, guint column, guint row);
