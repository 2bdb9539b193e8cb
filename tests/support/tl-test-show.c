#include "tl-test-show.h"

#include "tl-alignment.h"
#include "tl-comparison.h"
#include "tl-details.h"
#include "tl-findings.h"
#include "tl-heatmap-painter.h"
#include "tl-summary.h"
#include "tl-timeline-painter.h"
#include "tl-tree-rows.h"

#define WIDTH (TL_HEADER_WIDTH + 96)
#define HEIGHT 160
#define MOST_UNFOLDED 8

static void
show_tree (TlTrace *trace, const TlFilter *filter, gboolean is_bottom_up)
{
  g_autoptr (TlCallPaths) paths = tl_call_paths_new (trace, NULL);
  g_autoptr (TlTotals) totals = tl_totals_new (paths, filter, NULL, NULL);
  g_autoptr (TlOpenings) openings = tl_openings_new (2, TRUE);
  TlTreeOrder order = { is_bottom_up ? TL_BOTTOM_UP : TL_TOP_DOWN, tl_trace_get_main_metric (trace),
                        FALSE, TRUE };
  g_autoptr (TlTreeRows) rows = tl_tree_rows_new (totals, &order, openings, NULL, NULL);

  g_assert_nonnull (rows);
}

static void
point_at_rows (const TlTimelineScene *scene)
{
  for (int y = TL_RULER_HEIGHT + 5; y < HEIGHT; y += TL_STRIP_HEIGHT)
    {
      g_auto (TlHit) hit = tl_timeline_hit (scene, TL_HEADER_WIDTH + y % scene->axis.width, y);

      if (hit.kind == TL_HIT_SPAN)
        g_array_unref (tl_details_new (scene->trace, &hit.focus));
    }
}

static void
paint (TlTrace *trace, const TlFilter *filter, const TlAxis *axis, guint variant)
{
  /* Laying out text costs more than all the rest, so it is kept from one trace to the next. */
  static TlLabels *labels;
  g_autoptr (TlTimelineLayout) layout = tl_timeline_layout_new (trace);
  g_autofree TlHeatmap *heatmap = tl_heatmap_new_for_view (
      trace, filter, axis, variant % 2 == 0 ? TL_BY_SIZE : TL_BY_LIFETIME, HEIGHT, NULL);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  TlTimelineScene scene = { .trace = trace,
                            .layout = layout,
                            .axis = *axis,
                            .height = HEIGHT,
                            .filter = filter,
                            .focused_row = TL_NONE };
  g_auto (TlCanvas) canvas;

  if (labels == NULL)
    labels = tl_labels_new (NULL);
  for (guint row = 0; row < MIN (variant % MOST_UNFOLDED, tl_timeline_layout_get_n_rows (layout));
       row++)
    tl_timeline_layout_unfold (layout, row);
  scene.scroll_y = (int) (variant % (guint) MAX (tl_timeline_layout_get_height (layout), 1));

  tl_canvas_init (&canvas, surface, WIDTH, HEIGHT, 1, tl_theme_get (FALSE), labels);
  tl_timeline_paint (&canvas, &scene);
  point_at_rows (&scene);
  if (tl_trace_find_metric (trace, TL_METRIC_ALLOCATED) != TL_NONE)
    tl_heatmap_paint (&canvas, &(TlHeatmapScene){ .trace = trace,
                                                  .heatmap = heatmap,
                                                  .axis = *axis,
                                                  .height = HEIGHT,
                                                  .filter = filter,
                                                  .cursor_column = TL_NONE,
                                                  .cursor_row = TL_NONE,
                                                  .is_linear = variant % 4 == 1 });

  g_assert_cmpint (cairo_status (canvas.cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_surface_destroy (surface);
}

static void
examine (TlTrace *trace, const TlFilter *filter)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TlFindings) findings = tl_findings_new (trace, filter, NULL, NULL);
  g_autoptr (TlComparison) comparison = tl_comparison_new (
      &(TlComparisonRequest){ .traces = { trace, trace }, .filters = { TL_FILTER_ALL, *filter } },
      NULL, &error);

  g_assert_nonnull (findings);
  g_assert_true ((comparison == NULL) != (error == NULL));
}

void
tl_test_show (TlTrace *trace, guint variant)
{
  g_autoptr (TlTrace) aligned = variant % 3 == 0 && tl_has_clocks_to_align (trace)
                                    ? tl_align_clocks (trace, NULL, NULL)
                                    : NULL;
  TlTrace *shown = aligned != NULL ? aligned : trace;
  gint64 begin_ns = tl_trace_get_begin_ns (shown), end_ns = tl_trace_get_end_ns (shown);
  g_autoptr (TlSummary) summary = NULL;
  TlFilter filter = TL_FILTER_ALL;
  TlAxis axis;

  if (variant % 5 < 2 && tl_trace_has_times (shown))
    {
      filter.begin_ns = begin_ns += (end_ns - begin_ns) / 3;
      filter.end_ns = end_ns = begin_ns + (variant % 5 == 0 ? 1 : (end_ns - begin_ns) / 2);
    }

  summary = tl_summary_new (shown, &filter, NULL);
  g_assert_nonnull (summary);
  show_tree (shown, &filter, variant % 7 < 3);
  if (variant % 4 != 3)
    examine (shown, &filter);
  axis = tl_axis_make (shown, begin_ns, end_ns, WIDTH);
  paint (shown, &filter, &axis, variant);
}
