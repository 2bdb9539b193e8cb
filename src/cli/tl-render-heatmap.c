#include "tl-heatmap-painter.h"
#include "tl-render-view.h"

#define DEFAULT_HEIGHT 500

static gboolean by_lifetime;

static const GOptionEntry entries[] = {
  { "lifetimes", 0, 0, G_OPTION_ARG_NONE, &by_lifetime,
    "Give the heatmap rows by lifetime, not by size", NULL },
  { 0 },
};

static TlExit
prepare (const TlCommand *command, int width, int *height)
{
  TlExit code = tl_render_check_data (
      command, "heatmap", tl_trace_get_heap (command->trace)->n_blocks > 0, TL_TOPIC_ALLOCATIONS);

  if (code == TL_EXIT_DONE && by_lifetime && !tl_trace_get_heap (command->trace)->has_lifetimes)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: This trace records no lifetimes", command->input->path);
  if (*height == 0)
    *height = DEFAULT_HEIGHT;
  return code;
}

/* The range is what the picture shows, so it is not marked as a selection too. */
static void
paint (const TlCommand *command, TlCanvas *canvas)
{
  g_autofree TlHeatmap *heatmap = NULL;
  gint64 begin_ns, end_ns;
  TlAxis axis;

  tl_filter_get_times (&command->filter, command->trace, &begin_ns, &end_ns);
  axis = tl_axis_make (command->trace, begin_ns, end_ns, canvas->width);
  heatmap =
      tl_heatmap_new_for_view (command->trace, &command->filter, &axis,
                               by_lifetime ? TL_BY_LIFETIME : TL_BY_SIZE, canvas->height, NULL);
  tl_heatmap_paint (canvas, &(TlHeatmapScene){ command->trace, heatmap, axis, canvas->height,
                                               &TL_FILTER_ALL, TL_NONE, TL_NONE });
}

const TlRenderView tl_render_heatmap = { "heatmap", entries, NULL, prepare, paint };
