#pragma once

#include "tl-labels.h"
#include "tl-theme.h"

/* What painters draw on. Dense content is written straight into an image surface's pixels, which
 * is many times faster than filling rectangles; on other surfaces the same calls make paths.
 *
 * Coordinates are logical pixels. A "column" is one device pixel wide. */
typedef struct
{
  cairo_t *cr;
  const TlTheme *theme;
  TlLabels *labels;
  int width;
  int height;
  int scale;

  /*< private >*/
  guint32 *pixels;
  gsize stride;
} TlCanvas;

/* An image surface must be `scale` times the size, and 32 bits deep. */
void tl_canvas_init (TlCanvas *self,
                     cairo_surface_t *surface,
                     int width,
                     int height,
                     int scale,
                     const TlTheme *theme,
                     TlLabels *labels);
void tl_canvas_clear (TlCanvas *self);

void tl_canvas_set_color (TlCanvas *self, TlColor color, double alpha);
void tl_canvas_fill (TlCanvas *self, int x, int y, int width, int height, TlColor color);
void tl_canvas_tint (TlCanvas *self,
                     double x,
                     double y,
                     double width,
                     double height,
                     TlColor color,
                     double alpha);

/* Leaves a column as it is. */
#define TL_NO_COLOR G_MAXUINT32

/* Fills consecutive columns from `x`, each in its colour. */
void tl_canvas_fill_strip (TlCanvas *self,
                           int x,
                           int y,
                           int height,
                           const TlColor *colors,
                           guint n_columns);

/* Fills consecutive columns from `x`, each between its own two heights, in device pixels. */
void tl_canvas_fill_columns (TlCanvas *self,
                             int x,
                             const int *tops,
                             const int *bottoms,
                             guint n_columns,
                             TlColor color);

/* A smooth line, one logical pixel wide. Its ends are in or near the canvas. */
void tl_canvas_draw_line (TlCanvas *self,
                          double from_x,
                          double from_y,
                          double to_x,
                          double to_y,
                          TlColor color,
                          double alpha);

void tl_canvas_draw_text (TlCanvas *self,
                          TlFont font,
                          TlColor color,
                          const char *text,
                          double x,
                          double middle_y,
                          double max_width);

/* Draws text that ends at `right_x`, and returns where it starts. */
double tl_canvas_draw_text_before (TlCanvas *self,
                                   TlFont font,
                                   TlColor color,
                                   const char *text,
                                   double right_x,
                                   double middle_y);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlCanvas, tl_canvas_clear)
