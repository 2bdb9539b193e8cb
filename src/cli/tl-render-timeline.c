#include "tl-coloring.h"
#include "tl-overview.h"
#include "tl-render-view.h"

#define OVERVIEW_HEIGHT 900

static int depth;
static gboolean is_overview;
static char *color_by;
static char *searched;
static TlColorMode color_mode;

static const GOptionEntry entries[] = {
  { "depth", 0, 0, G_OPTION_ARG_INT, &depth,
    "Colour samples by the function at this depth (default: the program's own innermost)", "N" },
  { "overview", 0, 0, G_OPTION_ARG_NONE, &is_overview,
    "Fit all the timeline's tracks into the height", NULL },
  { "color-by", 0, 0, G_OPTION_ARG_FILENAME, &color_by,
    "Colour the timeline by function (the default), group or module", "KEY" },
  { "search", 0, 0, G_OPTION_ARG_STRING, &searched,
    "Dim the timeline's items whose names do not match this regular expression", "REGEX" },
  { 0 },
};

static TlExit
check (void)
{
  static const char *const modes[TL_N_COLOR_MODES] = { "function", "group", "module" };
  g_autoptr (GError) error = NULL;
  G_GNUC_UNUSED g_autoptr (GRegex) regex =
      searched != NULL ? g_regex_new (searched, 0, 0, &error) : NULL;

  while (color_by != NULL && color_mode < TL_N_COLOR_MODES
         && !g_str_equal (color_by, modes[color_mode]))
    color_mode++;

  if (error != NULL)
    return tl_fail (TL_EXIT_USAGE, "--search: %s", error->message);
  if (color_mode == TL_N_COLOR_MODES)
    return tl_fail (TL_EXIT_USAGE, "--color-by takes function, group or module");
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

  if (is_overview)
    needed = *height = *height != 0 ? *height : MIN (needed, OVERVIEW_HEIGHT);
  if (*height == 0)
    *height = CLAMP (needed, TL_RENDER_LEAST_HEIGHT, TL_RENDER_TALLEST_BY_DEFAULT);
  if (code == TL_EXIT_DONE && needed > *height)
    fprintf (stderr,
             "traceloom-cli: warning: The last rows do not fit; all of them need a height of %d\n",
             needed);
  return code;
}

static void
paint_overview (TlCanvas *canvas, const TlTimelineScene *scene, GBytes *colors, GBytes *found)
{
  g_autoptr (GArray) tracks = tl_timeline_layout_list_tracks (scene->layout);
  g_autoptr (TlOverview) overview =
      tl_overview_new (scene->trace,
                       &(TlOverviewRequest){ tracks, scene->axis, scene->height, (guint32) depth,
                                             canvas->theme, colors, found },
                       NULL);

  tl_overview_paint (canvas, scene, overview);
}

static void
paint_rows (TlCanvas *canvas, TlTimelineScene scene, GBytes *found)
{
  guint n_bins;
  g_autoptr (GArray) folded = tl_timeline_list_folded (&scene, &n_bins);
  g_autoptr (TlShares) shares =
      tl_shares_new (scene.trace, folded, scene.axis.begin_ns, scene.axis.end_ns, n_bins, NULL);
  g_autoptr (TlHits) hits =
      found != NULL ? tl_hits_new (scene.trace, found, &scene.axis, NULL) : NULL;

  scene.shares = shares;
  scene.hits = hits;
  tl_timeline_paint (canvas, &scene);
}

/* The range is what the picture shows, so it is not marked as a selection too. */
static void
paint (const TlCommand *command, TlCanvas *canvas)
{
  TlTrace *trace = command->trace;
  g_autoptr (TlTimelineLayout) layout = lay_out (command);
  g_autofree TlWaiting *waiting = tl_waiting_new (trace, &command->filter, NULL);
  g_autoptr (TlColoring) coloring = tl_coloring_new (trace);
  g_autoptr (GBytes) found =
      searched != NULL ? tl_search_contexts (trace, searched, TRUE, NULL) : NULL;
  TlFilter tracks = TL_FILTER_ALL;
  TlTimelineScene scene = { .trace = trace,
                            .layout = layout,
                            .height = canvas->height,
                            .filter = &tracks,
                            .waiting = waiting,
                            .focused_row = TL_NONE };
  gint64 begin_ns, end_ns;

  tl_filter_get_times (&command->filter, trace, &begin_ns, &end_ns);
  tl_coloring_set_mode (coloring, color_mode);
  tracks.tracks = command->filter.tracks;
  scene.axis = tl_axis_make (trace, begin_ns, end_ns, canvas->width);
  scene.colors = g_bytes_get_data (tl_coloring_resolve (coloring, canvas->theme), NULL);

  if (is_overview)
    paint_overview (canvas, &scene, tl_coloring_resolve (coloring, canvas->theme), found);
  else
    paint_rows (canvas, scene, found);
}

const TlRenderView tl_render_timeline = { "timeline", entries, check, prepare, paint };
