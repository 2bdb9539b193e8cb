/* Where a folded row has too many items to draw, it shows each function's share of the time. */

#include "tl-timeline-private.h"

gboolean
tl_row_wants_shares (const TlRow *row)
{
  return row->fold == TL_FOLD_CLOSED && row->n_strips == 1 && row->series->kind == TL_SERIES_LANE
         && !row->has_overlaps;
}

/* Bins of another zoom are still shown until the right ones arrive, unless they are far off. */
const TlShareBin *
tl_row_get_shares (const TlTimelineScene *scene, const TlRow *row, gint64 time_ns)
{
  const TlShares *shares = scene->shares;
  const TlShareBin *bins = shares != NULL && scene->hits == NULL && tl_row_wants_shares (row)
                               ? tl_shares_get (shares, row->track)
                               : NULL;
  gint64 bin;

  if (bins == NULL || time_ns < shares->begin_ns)
    return NULL;

  bin = (time_ns - shares->begin_ns) / shares->bin_ns;
  return bin < shares->n_bins
                 && bins[bin].n_items
                        > (double) shares->bin_ns / tl_axis_get_ns_per_pixel (&scene->axis) / 2
             ? &bins[bin]
             : NULL;
}

void
tl_shares_paint_bin (TlCanvas *canvas,
                     const TlShareBin *bin,
                     const TlColor *colors,
                     int x,
                     int width,
                     int bottom,
                     double height)
{
  double sum = 0;

  for (guint i = 0; i <= TL_SHARES_PER_BIN; i++)
    {
      TlColor color = i < TL_SHARES_PER_BIN ? colors[bin->top[i].function] : canvas->theme->rule;
      int from = (int) lround (sum * height);

      if (color == TL_NO_COLOR)
        continue;

      sum += i < TL_SHARES_PER_BIN ? bin->top[i].share : bin->rest;
      tl_canvas_fill (canvas, x, bottom - (int) lround (sum * height), width,
                      (int) lround (sum * height) - from, color);
    }
}

void
tl_shares_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlRow *row)
{
  const TlShares *shares = scene->shares;
  int top = tl_timeline_scene_get_y (scene, row) + TL_ROW_PADDING, height = row->strip_height - 1;

  for (guint i = 0; shares != NULL && scene->colors != NULL && i < shares->n_bins; i++)
    {
      gint64 begin_ns = shares->begin_ns + i * shares->bin_ns;
      const TlShareBin *bin = tl_row_get_shares (scene, row, begin_ns);
      int left = tl_axis_get_clamped_x (&scene->axis, begin_ns);
      int width =
          tl_axis_get_clamped_x (&scene->axis, tl_add_saturating (begin_ns, shares->bin_ns)) - left;

      if (bin == NULL)
        continue;

      tl_canvas_fill (canvas, left, top, width, height, canvas->theme->background);
      tl_shares_paint_bin (canvas, bin, scene->colors, left, width, top + height, height);
    }
}

GArray *
tl_timeline_list_folded (const TlTimelineScene *scene, guint *n_bins)
{
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (int y = TL_RULER_HEIGHT; y < scene->height;)
    {
      guint index = tl_timeline_scene_find_row (scene, y);
      const TlRow *row =
          index != TL_NONE ? tl_timeline_layout_get_row (scene->layout, index) : NULL;

      if (row == NULL)
        break;
      if (tl_row_wants_shares (row))
        g_array_append_val (tracks, row->track);
      y = tl_timeline_scene_get_y (scene, row) + row->height;
    }

  *n_bins = (guint) scene->axis.width / TL_SHARE_BIN_WIDTH + 1;
  return tracks;
}
