#include "tl-spread-painter.h"

#include "tl-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define LEFT 72
#define RIGHT 12
#define TOP 12
#define BOTTOM 24
#define WIDEST_BAR 64
#define LEAST_LABEL_WIDTH 76

typedef struct
{
  const TlSpread *spread;
  gboolean is_histogram;
  int width; /* these two of the area inside the axes */
  int height;
  double least;
  double most;
} Chart;

static const TlBar *
get_bar (const TlSpread *spread, guint bar)
{
  return &g_array_index (spread->bars, TlBar, bar);
}

static int
get_y (const Chart *self, double value)
{
  return TOP + (int) round (self->height * (self->most - value) / (self->most - self->least));
}

static double
get_x (const Chart *self, double bar)
{
  return LEFT + self->width * bar / self->spread->bars->len;
}

static void
paint_level (TlCanvas *canvas, const Chart *self, double value)
{
  tl_canvas_fill (canvas, LEFT, get_y (self, value), self->width, 1, canvas->theme->rule);
  tl_canvas_draw_text_before (
      canvas, TL_FONT_SMALL, canvas->theme->dim_text,
      tl_format_value (value, self->is_histogram ? TL_UNIT_NONE : self->spread->unit).text,
      LEFT - 6, get_y (self, value));
}

/* Bars that share a pixel are one, from the least to the greatest of them. */
static void
paint_bars (TlCanvas *canvas, const Chart *self, guint marked)
{
  const TlTheme *theme = canvas->theme;

  for (guint first = 0, end; first < self->spread->bars->len; first = end)
    {
      int x = (int) get_x (self, first), width, gap, top;
      double low = 0, high = 0;

      for (end = first; end < self->spread->bars->len && (int) get_x (self, end) == x; end++)
        {
          low = fmin (low, get_bar (self->spread, end)->value);
          high = fmax (high, get_bar (self->spread, end)->value);
        }

      width = MAX ((int) get_x (self, end) - x, 1);
      gap = width < 4 ? 0 : self->is_histogram ? 1 : MAX (width / 5, width - WIDEST_BAR);
      top = MIN (get_y (self, high), get_y (self, low) - (high > 0));
      tl_canvas_fill (canvas, x + gap / 2, top, width - gap, get_y (self, low) - top,
                      tl_color_mix (theme->background, theme->accent,
                                    marked >= first && marked < end ? 1 : 0.6));
    }
}

/* A thread that is alone in its process is known by that. */
static char *
dup_track_label (TlTrace *trace, guint32 id)
{
  const TlTrack *track = tl_trace_get_track (trace, id);
  const TlTrack *parent =
      track->parent != TL_NONE ? tl_trace_get_track (trace, track->parent) : NULL;

  if (parent == NULL
      || (tl_trace_get_track (trace, tl_trace_get_first_track (trace))->next_sibling == TL_NONE))
    return g_strdup (track->name);
  if (parent->first_child == id && track->next_sibling == TL_NONE)
    return g_strdup (parent->name);
  return tl_trace_dup_track_path (trace, id);
}

static void
paint_labels (TlCanvas *canvas, const Chart *self)
{
  const TlSpread *spread = self->spread;
  double free_x = 0, middle_y = TOP + self->height + BOTTOM / 2.0;

  for (guint i = 0; i < spread->bars->len + self->is_histogram; i++)
    {
      const TlBar *bar = get_bar (spread, MIN (i, spread->bars->len - 1));
      double middle_x = get_x (self, self->is_histogram ? i : i + 0.5), width, x;
      g_autofree char *label = NULL;

      if (middle_x < free_x + LEAST_LABEL_WIDTH / 4.0)
        continue;

      label = self->is_histogram ? g_strdup (
                  tl_format_value (i < spread->bars->len ? bar->low : bar->high, spread->unit).text)
                                 : dup_track_label (spread->trace, bar->track);
      width =
          fmin (tl_labels_measure (canvas->labels, TL_FONT_SMALL, label), 2 * LEAST_LABEL_WIDTH);
      x = fmin (fmax (middle_x - width / 2, 2), canvas->width - width - 2);
      if (x < free_x)
        continue;

      tl_canvas_fill (canvas, (int) middle_x, TOP + self->height, 1, 4, canvas->theme->rule);
      tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->dim_text, label, x, middle_y + 1,
                           width);
      free_x = x + width + 12;
    }
}

static void
paint_mean (TlCanvas *canvas, const Chart *self)
{
  int y = get_y (self, self->spread->mean);

  for (int x = 0; x < self->width; x += 8)
    tl_canvas_fill (canvas, LEFT + x, y, MIN (4, self->width - x), 1, canvas->theme->text);
  if (MIN (y - get_y (self, self->most), get_y (self, self->least) - y) >= 14
      && abs (y - get_y (self, 0)) >= 14)
    tl_canvas_draw_text_before (canvas, TL_FONT_SMALL, canvas->theme->text, _ ("mean"), LEFT - 6,
                                y);
}

void
tl_spread_paint (TlCanvas *canvas, const TlSpread *spread, guint marked)
{
  Chart chart = {
    spread, FALSE, canvas->width - LEFT - RIGHT, canvas->height - TOP - BOTTOM, 0, 0
  };

  tl_canvas_fill (canvas, 0, 0, canvas->width, canvas->height, canvas->theme->background);
  if (spread == NULL || spread->bars->len == 0 || chart.width <= 0 || chart.height <= 0)
    return;

  chart.is_histogram = get_bar (spread, 0)->track == TL_NONE;
  for (guint i = 0; i < spread->bars->len; i++)
    {
      chart.least = fmin (chart.least, get_bar (spread, i)->value);
      chart.most = fmax (chart.most, get_bar (spread, i)->value);
    }

  if (chart.most == chart.least || !isfinite (chart.most - chart.least))
    {
      chart.most = 1;
      chart.least = 0;
      paint_level (canvas, &chart, 0);
      paint_labels (canvas, &chart);
      return;
    }

  paint_level (canvas, &chart, chart.most);
  paint_level (canvas, &chart, chart.least);
  paint_bars (canvas, &chart, marked);
  paint_labels (canvas, &chart);
  if (!chart.is_histogram && spread->count > 1)
    paint_mean (canvas, &chart);
}

guint
tl_spread_hit (const TlSpread *spread, int width, double x)
{
  double per_pixel =
      spread != NULL ? (double) spread->bars->len / MAX (width - LEFT - RIGHT, 1) : 0;
  guint highest = TL_NONE;

  if (spread == NULL || x < LEFT)
    return TL_NONE;

  for (guint bar = (guint) ((floor (x) - LEFT) * per_pixel);
       bar < spread->bars->len && bar < (floor (x) + 1 - LEFT) * per_pixel; bar++)
    if (highest == TL_NONE || get_bar (spread, bar)->value > get_bar (spread, highest)->value)
      highest = bar;
  return highest;
}
