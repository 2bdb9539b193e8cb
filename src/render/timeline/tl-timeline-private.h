#pragma once

/* The painters of a timeline's parts. */

#include "tl-timeline-painter.h"

#define TL_INDENT_WIDTH 12
#define TL_EXPANDER_WIDTH 24

/* Counters of more tracks than this are drawn over each other only up to here. */
#define TL_MOST_CURVES 16

/* The width of a bar of the allocation rate. */
#define TL_RATE_BAR_WIDTH 5

/* How much of its colour an item loses while others are highlighted. */
#define TL_DIMMING 0.82

void tl_timeline_paint_corner (TlCanvas *canvas, const char *note);

/* A folded row's bins are this wide, and show shares where they hold more items than pixels. */
#define TL_SHARE_BIN_WIDTH 6

gboolean tl_row_wants_shares (const TlRow *row);

/* The bin that a row shows at a time, or NULL if it shows single items there. */
const TlShareBin *tl_row_get_shares (const TlTimelineScene *scene,
                                     const TlRow *row,
                                     gint64 time_ns);
void tl_shares_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row);

/* Stacks the shares upwards from `bottom`. `height` is that of a share of 1. */
void tl_shares_paint_bin (TlCanvas *canvas,
                          const TlShareBin *bin,
                          const TlColor *colors,
                          int x,
                          int width,
                          int bottom,
                          double height);

void tl_path_line_paint (TlCanvas *canvas, const TlTimelineScene *scene);
void tl_strips_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row);
void tl_row_header_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row);

/* Returns a note for the row's header on the scale of what it painted, or NULL. */
char *tl_curves_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row);
void tl_row_header_paint_note (TlCanvas *canvas,
                               const TlTimelineScene *scene,
                               const TlRow *row,
                               const char *note);

/* The share of a utilisation row's capacity that is in use in each column, from 0 to 1. Returns
 * what a share of 1 is in bytes, or 0 if the row is not of memory. */
double tl_utilisation_raster (const TlTimelineScene *scene,
                              const TlRow *row,
                              double *shares,
                              guint n_columns);
void tl_utilisation_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row);

/* "12 KiB of 1 GiB" for a memory's peak, or NULL for another track. */
char *tl_utilisation_describe_peak (TlTrace *trace, guint32 track);

/* The stretch of time of the bar that holds `time_ns`, and the bytes allocated in it. */
double tl_rate_get_bar (const TlTimelineScene *scene,
                        gint64 time_ns,
                        gint64 *begin_ns,
                        gint64 *end_ns);

typedef struct
{
  guint64 message;                   /* the first */
  double count;                      /* estimated, if only some messages were looked at */
  double from_x, from_y, to_x, to_y; /* cut to the view */
  gboolean has_head;
} TlArrow;

/* The arrows of a picture. Where they would be too dense, one stands for a bundle of messages that
 * go much the same way at much the same time. */
GArray *tl_arrows_collect (const TlTimelineScene *scene, gboolean *is_bundled);
void tl_arrows_paint (TlCanvas *canvas, const GArray *arrows);
