/* Rows of boxes: nested spans, and the call paths of allocations and samples. */

#include "tl-timeline-private.h"

#include "tl-raster.h"
#include "tl-samples.h"

#define NARROWEST_LABELLED 40
#define NARROWEST_SEPARATED 4
#define LABEL_MARGIN 4
#define LOWEST_LABELLED 14

/* A column that is almost idle is still this strong, so that short spans stay visible. */
#define FAINTEST 0.5

/* How much of its colour a span loses while it waits, and wins back while it could run. */
#define WAITING_LOSS 0.72
#define READY_GAIN 0.3

typedef struct
{
  TlCanvas *canvas;
  const TlTimelineScene *scene;
  TlTrace *trace;
  const guint8 *is_lit; /* by context; NULL for all */
  int strip_height;
  guint n_columns;
  TlCell *cells;
  TlColor *colors;
  int top; /* of strip 0 */
  guint first_strip;
  guint end_strip;
} Strips;

static guint
find_box_end (const Strips *self, guint first)
{
  const TlCell *cells = self->cells;
  guint end = first + 1;

  while (end < self->n_columns && cells[end].context == cells[first].context
         && cells[end].item == cells[first].item)
    end++;
  return end;
}

static TlColor
get_color (const Strips *self, guint32 context)
{
  const TlTheme *theme = self->canvas->theme;
  TlColor color =
      self->scene->colors != NULL
          ? self->scene->colors[tl_trace_get_context_frame (self->trace, context)->function]
          : tl_theme_get_function_color (theme,
                                         tl_trace_get_context_function (self->trace, context));

  return color == TL_NO_COLOR || self->is_lit == NULL || self->is_lit[context]
             ? color
             : tl_color_mix (color, theme->background, TL_DIMMING);
}

static TlColor
get_label_color (const Strips *self, guint32 context)
{
  const TlTheme *theme = self->canvas->theme;
  const TlFunction *function = tl_trace_get_context_function (self->trace, context);
  TlColor color = get_color (self, context);

  if (self->is_lit != NULL && !self->is_lit[context])
    return tl_color_mix (theme->dim_text, theme->background, 0.3);
  return color == tl_theme_get_function_color (theme, function)
             ? tl_theme_get_label_color (theme, function)
             : tl_color_get_contrast (color);
}

static void
color_box (Strips *self, guint first, guint end)
{
  const TlTheme *theme = self->canvas->theme;
  TlColor color = self->cells[first].context != TL_NONE
                      ? get_color (self, self->cells[first].context)
                      : TL_NO_COLOR;
  guint32 context = color != TL_NO_COLOR ? self->cells[first].context : TL_NONE;
  gboolean is_wide = end - first >= (guint) (NARROWEST_SEPARATED * self->canvas->scale);

  for (guint i = first; i < end; i++)
    self->colors[i] =
        context == TL_NONE || is_wide
            ? color
            : tl_color_mix (theme->background, color,
                            FAINTEST + (1 - FAINTEST) * MIN (self->cells[i].cover * 1.001, 1));

  for (guint i = first; context != TL_NONE && i < end; i++)
    if (self->cells[i].waiting > 0)
      self->colors[i] =
          tl_color_mix (self->colors[i], theme->background,
                        WAITING_LOSS * self->cells[i].waiting
                            - READY_GAIN * MIN (self->cells[i].ready, self->cells[i].waiting));

  if (context != TL_NONE && is_wide && end < self->n_columns)
    self->colors[end - 1] = tl_color_mix (theme->background, color, 0.25);
}

static void
paint_cells (Strips *self, guint strip)
{
  TlCanvas *canvas = self->canvas;
  int y = self->top + (int) strip * self->strip_height;
  double scale = canvas->scale;

  for (guint first = 0, end; first < self->n_columns; first = end)
    {
      end = find_box_end (self, first);
      color_box (self, first, end);
    }
  tl_canvas_fill_strip (canvas, TL_HEADER_WIDTH, y, self->strip_height - 1, self->colors,
                        self->n_columns);

  for (guint first = 0, end; first < self->n_columns; first = end)
    {
      end = find_box_end (self, first);
      if (self->colors[first] != TL_NO_COLOR && self->strip_height >= LOWEST_LABELLED
          && (end - first) / scale >= NARROWEST_LABELLED)
        tl_canvas_draw_text (
            canvas, TL_FONT_SMALL, get_label_color (self, self->cells[first].context),
            tl_trace_get_context_function (self->trace, self->cells[first].context)->label,
            TL_HEADER_WIDTH + first / scale + LABEL_MARGIN, y + (self->strip_height - 1) / 2.0,
            (end - first) / scale - 1.5 * LABEL_MARGIN);
    }
}

/* The first mark that is not before a lane of a track. */
static guint
find_marks (const GArray *marks, guint32 track, guint32 lane)
{
  guint low = 0, high = marks->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      const TlFocus *mark = &g_array_index (marks, TlFocus, middle);

      if (mark->track < track || (mark->track == track && mark->lane < lane))
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

/* What was searched for takes its columns from what would else dominate them. */
static void
bring_out_hits (Strips *self, const TlSeries *lanes, guint n_lanes)
{
  const TlAxis *axis = &self->scene->axis;
  const GArray *marks = self->scene->hits->marks;
  guint end = find_marks (marks, lanes->track, lanes[n_lanes - 1].index + 1);

  for (guint i = find_marks (marks, lanes->track, lanes->index); i < end; i++)
    {
      const TlFocus *mark = &g_array_index (marks, TlFocus, i);
      double left = (tl_axis_get_x (axis, mark->begin_ns) - TL_HEADER_WIDTH) * self->canvas->scale,
             right = (tl_axis_get_x (axis, mark->end_ns) - TL_HEADER_WIDTH) * self->canvas->scale;

      for (guint column = (guint) CLAMP (left, 0, self->n_columns);
           column < self->n_columns && column <= right; column++)
        if (self->cells[column].context == TL_NONE || !self->is_lit[self->cells[column].context])
          self->cells[column] =
              (TlCell){ .context = mark->context, .cover = 1, .item = mark->begin_ns };
        else
          self->cells[column].cover = 1;
    }
}

static void
paint_lanes (Strips *self, const TlAxis *axis, const TlRow *row)
{
  for (guint strip = self->first_strip; strip < self->end_strip; strip++)
    {
      guint n_lanes = strip + 1 == row->n_strips ? row->n_levels - strip : 1;

      if (n_lanes > 1 && !row->has_overlaps)
        tl_raster_lanes (&row->series[strip], n_lanes, axis, self->cells, self->n_columns);
      else
        tl_raster_running (self->trace, &row->series[strip], n_lanes, axis, self->cells,
                           self->n_columns);
      if (self->is_lit != NULL)
        bring_out_hits (self, &row->series[strip], n_lanes);
      paint_cells (self, strip);
    }
}

/* Neighbours are one box if they are the same function under one box, whichever lines they are at.
 * On entry `item` tells the boxes of the strip above apart; on return, those of this one. */
static void
join_boxes (Strips *self)
{
  gint64 last_above = -1;
  guint32 last_function = TL_NONE;

  for (guint i = 0; i < self->n_columns; i++)
    {
      TlCell *cell = &self->cells[i];
      guint32 function = cell->context != TL_NONE
                             ? tl_trace_get_context_frame (self->trace, cell->context)->function
                             : TL_NONE;
      gboolean continues = i > 0 && cell->item == last_above && function == last_function;

      last_above = cell->item;
      last_function = function;
      cell->item = continues ? cell[-1].item : i;
      if (continues)
        cell->context = cell[-1].context;
    }
}

static void
paint_stacks (Strips *self, const TlAxis *axis, const TlRow *row)
{
  const TlContext *contexts = tl_trace_get_contexts (self->trace);
  guint n_visible = self->end_strip - self->first_strip;
  g_autofree guint32 *ancestors = g_new (guint32, (gsize) n_visible * self->n_columns);

  (row->series->kind == TL_SERIES_BIRTHS ? tl_raster_births : tl_raster_samples) (
      row->series, axis, self->cells, self->n_columns);

  /* One jump to the deepest visible level, and from there level by level. */
  for (guint i = 0; i < self->n_columns; i++)
    {
      guint32 innermost = self->cells[i].context;
      guint32 context = innermost != TL_NONE
                            ? tl_context_get_ancestor (contexts, innermost, self->end_strip)
                            : TL_ROOT;

      for (guint strip = self->end_strip; strip-- > self->first_strip;)
        {
          guint32 *ancestor = &ancestors[(gsize) (strip - self->first_strip) * self->n_columns + i];
          gboolean reaches = contexts[context].depth > strip;

          *ancestor = strip + 1 == row->n_strips && (reaches || strip == 0) ? innermost
                      : reaches                                             ? context
                                                                            : TL_NONE;
          if (reaches)
            context = tl_context_get_ancestor (contexts, context, strip);
        }
    }

  for (guint strip = self->first_strip; strip < self->end_strip; strip++)
    {
      for (guint i = 0; i < self->n_columns; i++)
        self->cells[i].context =
            ancestors[(gsize) (strip - self->first_strip) * self->n_columns + i];
      join_boxes (self);
      paint_cells (self, strip);
    }
}

static void
paint_one_depth (Strips *self, const TlAxis *axis, const TlRow *row)
{
  guint32 innermost = TL_NONE, shown = TL_NONE;

  tl_raster_samples (row->series, axis, self->cells, self->n_columns);
  for (guint i = 0; i < self->n_columns; i++)
    {
      if (self->cells[i].context != innermost)
        {
          innermost = self->cells[i].context;
          shown = innermost != TL_NONE ? tl_samples_get_frame (self->trace, innermost, row->depth)
                                       : TL_NONE;
        }
      self->cells[i].context = shown;
    }

  join_boxes (self);
  paint_cells (self, 0);
}

void
tl_strips_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row)
{
  guint n_columns = (guint) (scene->axis.width * canvas->scale);
  g_autofree TlCell *cells = g_new (TlCell, n_columns);
  g_autofree TlColor *colors = g_new (TlColor, n_columns);
  gboolean has_stacks =
      row->series->kind == TL_SERIES_SAMPLES || row->series->kind == TL_SERIES_BIRTHS;
  Strips self = { .canvas = canvas,
                  .scene = scene,
                  .trace = scene->trace,
                  .strip_height = row->strip_height,
                  .n_columns = n_columns,
                  .cells = cells,
                  .colors = colors,
                  .top = tl_timeline_scene_get_y (scene, row) + TL_ROW_PADDING };

  if (scene->hits != NULL)
    self.is_lit = g_bytes_get_data (has_stacks ? scene->hits->spread : scene->hits->contexts, NULL);

  self.first_strip = (guint) MAX (0, (TL_RULER_HEIGHT - self.top) / self.strip_height);
  self.end_strip =
      (guint) CLAMP ((canvas->height - self.top) / self.strip_height + 1, 0, (int) row->n_strips);
  if (self.first_strip >= self.end_strip)
    return;

  if (row->series->kind == TL_SERIES_SAMPLES && row->n_strips == 1)
    paint_one_depth (&self, &scene->axis, row);
  else if (has_stacks)
    paint_stacks (&self, &scene->axis, row);
  else
    paint_lanes (&self, &scene->axis, row);
}
