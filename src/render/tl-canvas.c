#include "tl-canvas.h"

#include <math.h>
#include <string.h>

#define OPAQUE 0xFF000000U

/* Cairo may hold drawing back or keep copies, so direct writes go between these two. */
static void
begin_pixels (TlCanvas *self)
{
  if (self->pixels != NULL)
    cairo_surface_flush (cairo_get_target (self->cr));
}

static void
end_pixels (TlCanvas *self)
{
  if (self->pixels != NULL)
    cairo_surface_mark_dirty (cairo_get_target (self->cr));
}

/* In device pixels. */
static inline void
fill_box (TlCanvas *self, int left, int top, int right, int bottom, TlColor color)
{
  left = MAX (left, 0);
  top = MAX (top, 0);
  right = MIN (right, self->width * self->scale);
  bottom = MIN (bottom, self->height * self->scale);
  if (left >= right || top >= bottom)
    return;

  if (self->pixels == NULL)
    {
      double scale = self->scale;

      tl_canvas_tint (self, left / scale, top / scale, (right - left) / scale,
                      (bottom - top) / scale, color, 1);
      return;
    }

  for (int y = top; y < bottom; y++)
    {
      guint32 *line = self->pixels + (gsize) y * self->stride;

      if (y > top && right - left > 16)
        memcpy (line + left, line + left - self->stride, (gsize) (right - left) * sizeof (guint32));
      else
        for (int x = left; x < right; x++)
          line[x] = color | OPAQUE;
    }
}

/* Walks a line along its longer axis, `u`, and blends in how much of each pixel across it, along
 * `v`, the line covers. Stroking hundreds of long lines with cairo would be most of a frame. */
static void
blend_line (TlCanvas *self,
            gboolean is_steep,
            double from_u,
            double from_v,
            double to_u,
            double to_v,
            TlColor color,
            double alpha)
{
  int u_end = (is_steep ? self->height : self->width) * self->scale,
      v_end = (is_steep ? self->width : self->height) * self->scale;
  gsize u_step = is_steep ? self->stride : 1, v_step = is_steep ? 1 : self->stride;
  double slope = to_u != from_u ? (to_v - from_v) / (to_u - from_u) : 0,
         half = self->scale * hypot (1, slope) / 2;
  int first = (int) MAX (round (MIN (from_u, to_u)), 0),
      end = (int) MIN (round (MAX (from_u, to_u)), u_end);

  for (int u = first; u < end; u++)
    {
      double middle = from_v + (u + 0.5 - from_u) * slope;

      for (int v = (int) MAX (middle - half, 0); v < v_end && v < middle + half; v++)
        {
          guint32 *pixel = self->pixels + (gsize) u * u_step + (gsize) v * v_step;

          *pixel = tl_color_mix (*pixel, color,
                                 alpha * (MIN (middle + half, v + 1) - MAX (middle - half, v)))
                   | OPAQUE;
        }
    }
}

void
tl_canvas_init (TlCanvas *self,
                cairo_surface_t *surface,
                int width,
                int height,
                int scale,
                const TlTheme *theme,
                TlLabels *labels)
{
  *self = (TlCanvas){
    .theme = theme, .labels = labels, .width = width, .height = height, .scale = scale
  };

  if (cairo_surface_get_type (surface) == CAIRO_SURFACE_TYPE_IMAGE)
    {
      cairo_surface_set_device_scale (surface, scale, scale);
      self->pixels = (guint32 *) cairo_image_surface_get_data (surface);
      self->stride = (gsize) cairo_image_surface_get_stride (surface) / sizeof (guint32);
    }

  self->cr = cairo_create (surface);
}

void
tl_canvas_clear (TlCanvas *self)
{
  g_clear_pointer (&self->cr, cairo_destroy);
}

void
tl_canvas_set_color (TlCanvas *self, TlColor color, double alpha)
{
  cairo_set_source_rgba (self->cr, (color >> 16 & 0xFF) / 255.0, (color >> 8 & 0xFF) / 255.0,
                         (color & 0xFF) / 255.0, alpha);
}

void
tl_canvas_fill (TlCanvas *self, int x, int y, int width, int height, TlColor color)
{
  begin_pixels (self);
  fill_box (self, x * self->scale, y * self->scale, (x + width) * self->scale,
            (y + height) * self->scale, color);
  end_pixels (self);
}

void
tl_canvas_tint (TlCanvas *self,
                double x,
                double y,
                double width,
                double height,
                TlColor color,
                double alpha)
{
  if (width <= 0 || height <= 0)
    return;

  tl_canvas_set_color (self, color, alpha);
  cairo_rectangle (self->cr, x, y, width, height);
  cairo_fill (self->cr);
}

/* In device pixels, on an image. Boxes are often a pixel wide, so one line is made and copied. */
static void
fill_colors (TlCanvas *self, int left, int top, int right, int bottom, const TlColor *colors)
{
  int from = MAX (left, 0), to = MIN (right, self->width * self->scale);
  guint32 *line;

  top = MAX (top, 0);
  bottom = MIN (bottom, self->height * self->scale);
  if (from >= to || top >= bottom)
    return;

  line = self->pixels + (gsize) top * self->stride;
  for (int x = from; x < to; x++)
    line[x] = colors[x - left] | OPAQUE;
  for (int y = top + 1; y < bottom; y++)
    memcpy (self->pixels + (gsize) y * self->stride + from, line + from,
            (gsize) (to - from) * sizeof (guint32));
}

void
tl_canvas_fill_strip (TlCanvas *self,
                      int x,
                      int y,
                      int height,
                      const TlColor *colors,
                      guint n_columns)
{
  int left = x * self->scale, top = y * self->scale, bottom = (y + height) * self->scale;

  begin_pixels (self);
  for (guint first = 0, end = 1; first < n_columns; first = end++)
    {
      gboolean is_mixed = self->pixels != NULL && colors[first] != TL_NO_COLOR;

      while (end < n_columns
             && (is_mixed ? colors[end] != TL_NO_COLOR : colors[end] == colors[first]))
        end++;
      if (is_mixed)
        fill_colors (self, left + (int) first, top, left + (int) end, bottom, colors + first);
      else if (colors[first] != TL_NO_COLOR)
        fill_box (self, left + (int) first, top, left + (int) end, bottom, colors[first]);
    }
  end_pixels (self);
}

void
tl_canvas_fill_columns (TlCanvas *self,
                        int x,
                        const int *tops,
                        const int *bottoms,
                        guint n_columns,
                        TlColor color)
{
  int left = x * self->scale;

  begin_pixels (self);
  for (guint first = 0, end = 1; first < n_columns; first = end++)
    {
      while (end < n_columns && tops[end] == tops[first] && bottoms[end] == bottoms[first])
        end++;
      fill_box (self, left + (int) first, tops[first], left + (int) end, bottoms[first], color);
    }
  end_pixels (self);
}

void
tl_canvas_draw_line (TlCanvas *self,
                     double from_x,
                     double from_y,
                     double to_x,
                     double to_y,
                     TlColor color,
                     double alpha)
{
  double scale = self->scale;

  if (self->pixels == NULL)
    {
      tl_canvas_set_color (self, color, alpha);
      cairo_set_line_width (self->cr, 1);
      cairo_move_to (self->cr, from_x, from_y);
      cairo_line_to (self->cr, to_x, to_y);
      cairo_stroke (self->cr);
      return;
    }

  begin_pixels (self);
  if (fabs (to_y - from_y) > fabs (to_x - from_x))
    blend_line (self, TRUE, from_y * scale, from_x * scale, to_y * scale, to_x * scale, color,
                alpha);
  else
    blend_line (self, FALSE, from_x * scale, from_y * scale, to_x * scale, to_y * scale, color,
                alpha);
  end_pixels (self);
}

void
tl_canvas_draw_text (TlCanvas *self,
                     TlFont font,
                     TlColor color,
                     const char *text,
                     double x,
                     double middle_y,
                     double max_width)
{
  tl_canvas_set_color (self, color, 1);
  tl_labels_draw (self->labels, self->cr, font, text, x, middle_y, max_width);
}

double
tl_canvas_draw_text_before (TlCanvas *self,
                            TlFont font,
                            TlColor color,
                            const char *text,
                            double right_x,
                            double middle_y)
{
  double width = tl_labels_measure (self->labels, font, text);

  tl_canvas_draw_text (self, font, color, text, right_x - width, middle_y, width);
  return right_x - width;
}
