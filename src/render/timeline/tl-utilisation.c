/* How much of a group is in use: busy processors of all, bytes of the capacity, or for channels
 * whether anything moves. */

#include "tl-timeline-private.h"

#include "tl-raster.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>

/* Below this share of its capacity a memory's curve would be flat, so it is scaled to its peak. */
#define LEAST_VISIBLE_SHARE 0.1

typedef struct
{
  TlTrace *trace;
  const TlAxis *axis;
  guint n_columns;
  double *sums;
  TlCell *cells;
  TlExtent *extents;

  guint n_processors;
  double capacity_bytes;
  double peak_bytes;
} Sum;

static void
add_track (Sum *self, guint32 id)
{
  const TlTrack *track = tl_trace_get_track (self->trace, id);
  const TlSeries *busy = tl_trace_find_series (self->trace, TL_SERIES_BUSY, id, 0),
                 *use = tl_trace_find_series (self->trace, TL_SERIES_USE, id, 0);

  self->n_processors += track->kind == TL_TRACK_THREAD || track->kind == TL_TRACK_DEVICE;
  self->capacity_bytes += track->capacity_bytes;

  if (busy != NULL)
    {
      tl_raster_lane (busy, self->axis, self->cells, self->n_columns);
      for (guint i = 0; i < self->n_columns; i++)
        self->sums[i] += self->cells[i].cover;
    }
  else if (use != NULL)
    {
      self->peak_bytes += (double) tl_series_digest (use, 0, tl_series_get_length (use)).max;
      tl_raster_counter (use, self->axis, self->extents, self->n_columns);
      for (guint i = 0; i < self->n_columns; i++)
        self->sums[i] += MAX (self->extents[i].max, 0);
    }
}

/* Above a group there are tracks of all kinds, of which only the processors count. */
static void
add_below (Sum *self, guint32 first, gboolean only_processors)
{
  for (guint32 id = first; id != TL_NONE; id = tl_trace_get_track (self->trace, id)->next_sibling)
    {
      const TlTrack *track = tl_trace_get_track (self->trace, id);

      if (track->first_child != TL_NONE)
        add_below (self, track->first_child, only_processors);
      else if (!only_processors || track->kind == TL_TRACK_THREAD || track->kind == TL_TRACK_DEVICE)
        add_track (self, id);
    }
}

static Sum
sum_row (const TlTimelineScene *scene,
         const TlRow *row,
         double *shares,
         guint n_columns,
         double *full)
{
  const TlTrack *track =
      row->track != TL_NONE ? tl_trace_get_track (scene->trace, row->track) : NULL;
  g_autofree TlCell *cells = g_new (TlCell, n_columns);
  g_autofree TlExtent *extents = g_new (TlExtent, n_columns);
  Sum self = { .trace = scene->trace,
               .axis = &scene->axis,
               .n_columns = n_columns,
               .sums = shares,
               .cells = cells,
               .extents = extents };

  for (guint i = 0; i < n_columns; i++)
    shares[i] = 0;
  add_below (&self, track != NULL ? track->first_child : tl_trace_get_first_track (scene->trace),
             track == NULL || track->kind != TL_TRACK_GROUP);

  if (self.peak_bytes > 0)
    *full = self.peak_bytes >= LEAST_VISIBLE_SHARE * self.capacity_bytes
                ? MAX (self.capacity_bytes, self.peak_bytes)
                : self.peak_bytes;
  else
    *full = MAX (self.n_processors, 1);

  for (guint i = 0; i < n_columns; i++)
    shares[i] = MIN (shares[i] / *full, 1);
  return (Sum){ .n_processors = self.n_processors,
                .capacity_bytes = self.capacity_bytes,
                .peak_bytes = self.peak_bytes };
}

static char *
describe_use (double peak_bytes, double capacity_bytes)
{
  if (capacity_bytes <= 0)
    return g_strdup_printf (_ ("peak %s"), tl_format_bytes (peak_bytes).text);
  return g_strdup_printf (_ ("peak %s of %s"), tl_format_bytes (peak_bytes).text,
                          tl_format_bytes (capacity_bytes).text);
}

double
tl_utilisation_raster (const TlTimelineScene *scene,
                       const TlRow *row,
                       double *shares,
                       guint n_columns)
{
  double full;

  return sum_row (scene, row, shares, n_columns, &full).peak_bytes > 0 ? full : 0;
}

void
tl_utilisation_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row)
{
  guint n_columns = (guint) (scene->axis.width * canvas->scale);
  g_autofree double *shares = g_new (double, n_columns);
  g_autofree int *tops = g_new (int, n_columns);
  g_autofree int *bottoms = g_new (int, n_columns);
  int y = tl_timeline_scene_get_y (scene, row), bottom = (y + row->height - 1) * canvas->scale;
  double full, mean = 0;
  Sum sum = sum_row (scene, row, shares, n_columns, &full);
  TlColor color = canvas->theme->curves[sum.peak_bytes > 0 ? 3 : sum.n_processors > 0 ? 0 : 2];
  g_autofree char *note = NULL;

  for (guint i = 0; i < n_columns; i++)
    {
      tops[i] = bottom - (int) ceil (shares[i] * (row->height - 4) * canvas->scale - 1e-3);
      bottoms[i] = bottom;
      mean += shares[i] / n_columns;
    }

  tl_canvas_fill (canvas, TL_HEADER_WIDTH, y, scene->axis.width, row->height,
                  canvas->theme->header);
  tl_canvas_fill_columns (canvas, TL_HEADER_WIDTH, tops, bottoms, n_columns,
                          tl_color_mix (canvas->theme->background, color, 0.5));

  note = sum.peak_bytes > 0 ? describe_use (sum.peak_bytes, sum.capacity_bytes)
                            : g_strdup_printf (_ ("%.0f%% busy"), 100 * mean);
  if (sum.peak_bytes > 0)
    tl_canvas_draw_text (canvas, TL_FONT_SMALL, canvas->theme->text, note, TL_HEADER_WIDTH + 6,
                         y + 11, scene->axis.width);
  else
    tl_canvas_draw_text_before (canvas, TL_FONT_SMALL, canvas->theme->dim_text, note,
                                TL_HEADER_WIDTH - 9, y + 11);
}

char *
tl_utilisation_describe_peak (TlTrace *trace, guint32 track)
{
  const TlSeries *use = tl_trace_find_series (trace, TL_SERIES_USE, track, 0);

  return use != NULL
             ? describe_use ((double) tl_series_digest (use, 0, tl_series_get_length (use)).max,
                             tl_trace_get_track (trace, track)->capacity_bytes)
             : NULL;
}
