#include "tl-ruler.h"

#define LEAST_TICK_SPACING 110
#define VEIL_ALPHA 0.55

gint64
tl_round_up_to_step (double least)
{
  gint64 power = 1;

  least = MIN (least, 1e18);
  while ((double) power * 5 < least)
    power *= 10;
  return (double) power >= least ? power : (double) power * 2 >= least ? power * 2 : power * 5;
}

static gint64
choose_step (const TlAxis *axis)
{
  return tl_round_up_to_step (tl_axis_get_ns_per_pixel (axis) * LEAST_TICK_SPACING);
}

/* Ticks are counted from the origin. */
static gint64
get_first_tick (const TlAxis *axis, gint64 step_ns)
{
  gint64 offset_ns = axis->begin_ns - axis->origin_ns;

  return offset_ns - offset_ns % step_ns + (offset_ns % step_ns > 0 ? step_ns : 0);
}

static void
paint_duration (TlCanvas *canvas, const TlAxis *axis, const TlFilter *filter, int y)
{
  int left = tl_axis_get_clamped_x (axis, filter->begin_ns),
      right = tl_axis_get_clamped_x (axis, filter->end_ns);
  TlNumber duration = tl_format_duration ((double) (filter->end_ns - filter->begin_ns));
  int width = (int) tl_labels_measure (canvas->labels, TL_FONT_BOLD, duration.text) + 12;
  int x = CLAMP ((left + right - width) / 2, TL_HEADER_WIDTH,
                 MAX (TL_HEADER_WIDTH, canvas->width - width));

  if (filter->end_ns < axis->begin_ns || filter->begin_ns > axis->end_ns)
    return;

  tl_canvas_tint (canvas, left, y, MAX (right - left, 1), TL_RULER_HEIGHT, canvas->theme->accent,
                  0.16);
  tl_canvas_fill (canvas, x, y + 4, width, TL_RULER_HEIGHT - 8, canvas->theme->accent);
  tl_canvas_draw_text (canvas, TL_FONT_BOLD, canvas->theme->accent_text, duration.text, x + 6,
                       y + TL_RULER_HEIGHT / 2.0, width);
}

static TlNumber
format_offset (const TlAxis *axis, gint64 offset_ns, gint64 step_ns)
{
  return tl_format_time (offset_ns, step_ns, axis->end_ns - axis->origin_ns);
}

void
tl_ruler_paint (TlCanvas *canvas, const TlAxis *axis, const TlFilter *filter, int y)
{
  tl_ruler_paint_with_labels (canvas, axis, filter, y, format_offset);
}

void
tl_ruler_paint_with_labels (TlCanvas *canvas,
                            const TlAxis *axis,
                            const TlFilter *filter,
                            int y,
                            TlTickFunc format)
{
  const TlTheme *theme = canvas->theme;
  gint64 step_ns = choose_step (axis), last_ns = axis->end_ns - axis->origin_ns;

  tl_canvas_fill (canvas, 0, y, canvas->width, TL_RULER_HEIGHT, theme->header);
  tl_canvas_fill (canvas, 0, y == 0 ? TL_RULER_HEIGHT - 1 : y, canvas->width, 1, theme->rule);
  tl_canvas_fill (canvas, TL_HEADER_WIDTH - 1, y, 1, TL_RULER_HEIGHT, theme->rule);

  for (gint64 tick_ns = get_first_tick (axis, step_ns); tick_ns <= last_ns;
       tick_ns = tl_add_saturating (tick_ns, step_ns))
    {
      int x = tl_axis_get_clamped_x (axis, axis->origin_ns + tick_ns);
      TlNumber label = format (axis, tick_ns, step_ns);

      tl_canvas_fill (canvas, x - 1, y, 1, TL_RULER_HEIGHT, theme->rule);
      if (x + 4 + tl_labels_measure (canvas->labels, TL_FONT_SMALL, label.text) <= canvas->width)
        tl_canvas_draw_text (canvas, TL_FONT_SMALL, theme->dim_text, label.text, x + 4,
                             y + TL_RULER_HEIGHT / 2.0, canvas->width);
    }

  if (tl_filter_has_times (filter))
    paint_duration (canvas, axis, filter, y);
}

void
tl_ruler_paint_grid (TlCanvas *canvas, const TlAxis *axis, int y, int height)
{
  gint64 step_ns = choose_step (axis);

  for (gint64 tick_ns = get_first_tick (axis, step_ns); tick_ns <= axis->end_ns - axis->origin_ns;
       tick_ns = tl_add_saturating (tick_ns, step_ns))
    tl_canvas_fill (canvas, tl_axis_get_clamped_x (axis, axis->origin_ns + tick_ns) - 1, y, 1,
                    height, canvas->theme->grid);
}

void
tl_ruler_paint_selection (TlCanvas *canvas,
                          const TlAxis *axis,
                          const TlFilter *filter,
                          int y,
                          int height,
                          int box_top,
                          int box_bottom)
{
  const TlTheme *theme = canvas->theme;
  int left = tl_axis_get_clamped_x (axis, filter->begin_ns);
  int right = MAX (tl_axis_get_clamped_x (axis, filter->end_ns), left + 1);

  tl_canvas_tint (canvas, TL_HEADER_WIDTH, y, left - TL_HEADER_WIDTH, height, theme->background,
                  VEIL_ALPHA);
  tl_canvas_tint (canvas, right, y, canvas->width - right, height, theme->background, VEIL_ALPHA);
  tl_canvas_tint (canvas, left, y, right - left, box_top - y, theme->background, VEIL_ALPHA);
  tl_canvas_tint (canvas, left, box_bottom, right - left, y + height - box_bottom,
                  theme->background, VEIL_ALPHA);

  if (filter->begin_ns >= axis->begin_ns && filter->begin_ns <= axis->end_ns)
    tl_canvas_fill (canvas, left, box_top, 1, box_bottom - box_top, theme->accent);
  if (filter->end_ns >= axis->begin_ns && filter->end_ns <= axis->end_ns)
    tl_canvas_fill (canvas, right - 1, box_top, 1, box_bottom - box_top, theme->accent);
  if (box_top > y)
    tl_canvas_fill (canvas, left, box_top, right - left, 1, theme->accent);
  if (box_bottom < y + height)
    tl_canvas_fill (canvas, left, box_bottom - 1, right - left, 1, theme->accent);
}
