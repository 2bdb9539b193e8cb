#include "tl-render-view.h"
#include "tl-timeline-painter.h"

static int depth;

static const GOptionEntry entries[] = {
  { "depth", 0, 0, G_OPTION_ARG_INT, &depth,
    "Colour samples by the function at this depth (default: the program's own innermost)", "N" },
  { 0 },
};

static TlExit
check (void)
{
  if (depth < 0)
    return tl_fail (TL_EXIT_USAGE, "--depth takes a call-stack depth from 1, or 0 for the default");
  return TL_EXIT_DONE;
}

static TlTimelineLayout *
lay_out (const TlCommand *command)
{
  TlTimelineLayout *layout = tl_timeline_layout_new (command->trace);

  tl_timeline_layout_set_tracks (layout, command->filter.tracks);
  tl_timeline_layout_set_depth (layout, (guint32) depth);
  return layout;
}

static TlExit
prepare (const TlCommand *command, int width, int *height)
{
  TlExit code = tl_render_check_data (command, "timeline", tl_trace_has_times (command->trace),
                                      TL_TOPIC_TIMES);
  g_autoptr (TlTimelineLayout) layout = lay_out (command);
  int needed = TL_RULER_HEIGHT + tl_timeline_layout_get_height (layout);

  if (*height == 0)
    *height = CLAMP (needed, TL_RENDER_LEAST_HEIGHT, TL_RENDER_TALLEST_BY_DEFAULT);
  if (code == TL_EXIT_DONE && needed > *height)
    fprintf (stderr,
             "traceloom-cli: warning: The last rows do not fit; all of them need a height of %d\n",
             needed);
  return code;
}

/* The range is what the picture shows, so it is not marked as a selection too. */
static void
paint (const TlCommand *command, TlCanvas *canvas)
{
  g_autoptr (TlTimelineLayout) layout = lay_out (command);
  g_autofree TlWaiting *waiting = tl_waiting_new (command->trace, &command->filter, NULL);
  TlFilter tracks = TL_FILTER_ALL;
  gint64 begin_ns, end_ns;

  tl_filter_get_times (&command->filter, command->trace, &begin_ns, &end_ns);
  tracks.tracks = command->filter.tracks;
  tl_timeline_paint (
      canvas, &(TlTimelineScene){ command->trace, layout,
                                  tl_axis_make (command->trace, begin_ns, end_ns, canvas->width),
                                  canvas->height, 0, &tracks, waiting, TL_NONE, NULL });
}

const TlRenderView tl_render_timeline = { "timeline", entries, check, prepare, paint };
