#include "tl-chart-painter.h"
#include "tl-heatmap-painter.h"
#include "tl-render-view.h"

#define DEFAULT_HEIGHT 500
#define DEFAULT_CHART_HEIGHT 300

typedef enum
{
  ROWS,
  COLOR,
  SCALE,
  CHART,
  SPLIT,
  N_CHOICES
} Choice;

/* Values are in the order of their enumerations, and the first is the default. */
static const char *const choices[N_CHOICES][6] = {
  [ROWS] = { "--rows", "size", "lifetime", "site" },
  [COLOR] = { "--color", "allocated", "live", "count" },
  [SCALE] = { "--scale", "log", "linear" },
  [CHART] = { "--chart", "stacked", "lines", "shares" },
  [SPLIT] = { "--split", "site", "function", "file", "space" },
};

static char *given[N_CHOICES];
static guint chosen[N_CHOICES];
static gboolean by_lifetime;
static char **bands;
static GPtrArray *named;
static TlLiveChart *chart;

static const GOptionEntry entries[] = {
  { "rows", 0, 0, G_OPTION_ARG_FILENAME, &given[ROWS],
    "The heatmap's rows: size (the default), lifetime or site", "ROWS" },
  { "lifetimes", 0, 0, G_OPTION_ARG_NONE, &by_lifetime, "The same as --rows lifetime", NULL },
  { "color", 0, 0, G_OPTION_ARG_FILENAME, &given[COLOR],
    "The heatmap's colours: allocated (the default), live or count", "MEASURE" },
  { "scale", 0, 0, G_OPTION_ARG_FILENAME, &given[SCALE],
    "The scale of those colours: log (the default) or linear", "SCALE" },
  { "chart", 0, 0, G_OPTION_ARG_FILENAME, &given[CHART],
    "Chart the live heap above the heatmap: stacked, lines or shares", "STYLE" },
  { "split", 0, 0, G_OPTION_ARG_FILENAME, &given[SPLIT],
    "Split that chart by site (the default), function, file or space", "SPLIT" },
  { "band", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &bands,
    "Or into bands of your own, such as \"Cache=function:cache;size=1KiB..\"; may be repeated",
    "BAND" },
  { 0 },
};

static TlExit
choose (Choice choice)
{
  const char *const *values = choices[choice] + 1;
  g_autofree char *list = g_strjoinv (", ", (char **) values);

  for (chosen[choice] = 0; values[chosen[choice]] != NULL; chosen[choice]++)
    if (given[choice] == NULL || g_str_equal (given[choice], values[chosen[choice]]))
      return TL_EXIT_DONE;
  return tl_fail (TL_EXIT_USAGE, "%s takes one of %s", choices[choice][0], list);
}

static TlExit
add_band (const char *text)
{
  g_auto (GStrv) parts = g_strsplit (text, "=", 2);
  g_auto (GStrv) conditions = g_strv_length (parts) == 2 ? g_strsplit (parts[1], ";", -1) : NULL;
  g_auto (TlFilter) filter = TL_FILTER_ALL;
  TlExit code;

  if (conditions == NULL || conditions[0] == NULL)
    return tl_fail (TL_EXIT_USAGE, "--band takes NAME=CONDITION, or several with ; between them");
  if (named == NULL)
    named = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_named_filter_unref);
  if (named->len == TL_MOST_NAMED_FILTERS)
    return tl_fail (TL_EXIT_USAGE, "There can be at most %d bands", TL_MOST_NAMED_FILTERS);

  code = tl_parse_conditions ("--band", conditions, &filter);
  g_ptr_array_add (named, tl_named_filter_new (named->len, parts[0], 0, &filter));
  return code;
}

static TlExit
check (void)
{
  TlExit code = TL_EXIT_DONE;

  for (Choice choice = 0; choice < N_CHOICES && code == TL_EXIT_DONE; choice++)
    code = choose (choice);
  for (char **band = bands; band != NULL && *band != NULL && code == TL_EXIT_DONE; band++)
    code = add_band (*band);

  if (code == TL_EXIT_DONE && bands != NULL && given[SPLIT] != NULL)
    return tl_fail (TL_EXIT_USAGE, "Give --split or --band, not both");
  if (by_lifetime)
    chosen[ROWS] = TL_BY_LIFETIME;
  return code;
}

static TlAxis
make_axis (const TlCommand *command, int width)
{
  gint64 begin_ns, end_ns;

  tl_filter_get_times (&command->filter, command->trace, &begin_ns, &end_ns);
  return tl_axis_make (command->trace, begin_ns, end_ns, width);
}

static int
get_chart_height (int height)
{
  return height * DEFAULT_CHART_HEIGHT / (DEFAULT_CHART_HEIGHT + DEFAULT_HEIGHT);
}

static TlExit
prepare_chart (const TlCommand *command, int width, int height)
{
  TlAxis axis = make_axis (command, width);
  TlLiveChartRequest request = tl_chart_fit (
      &axis, get_chart_height (height), &(TlChartLook){ .split = chosen[SPLIT], .named = named });
  g_autoptr (GError) error = NULL;
  TlExit code = TL_EXIT_DONE;

  for (guint i = 0; named != NULL && i < named->len && code == TL_EXIT_DONE; i++)
    code = tl_command_check_conditions (
        command, &((const TlNamedFilter *) g_ptr_array_index (named, i))->filter);
  if (code != TL_EXIT_DONE)
    return code;

  chart = tl_live_chart_new (command->trace, &command->filter, &request, NULL, &error);
  return chart != NULL ? TL_EXIT_DONE
                       : tl_fail (TL_EXIT_UNUSABLE, "%s: %s", command->input->path, error->message);
}

static TlExit
prepare (const TlCommand *command, int width, int *height)
{
  const TlHeap *heap = tl_trace_get_heap (command->trace);
  gboolean has_chart = given[CHART] != NULL || given[SPLIT] != NULL || bands != NULL;
  TlExit code = tl_render_check_data (command, "heatmap", heap->n_blocks > 0, TL_TOPIC_ALLOCATIONS);

  if (code != TL_EXIT_DONE)
    return code;
  if ((chosen[ROWS] == TL_BY_LIFETIME || chosen[COLOR] == TL_MEASURE_LIVE) && !heap->has_lifetimes)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: This trace records no lifetimes", command->input->path);

  if (*height == 0)
    *height = DEFAULT_HEIGHT + (has_chart ? DEFAULT_CHART_HEIGHT : 0);
  return has_chart ? prepare_chart (command, width, *height) : TL_EXIT_DONE;
}

/* The range is what the picture shows, so it is not marked as a selection too. */
static void
paint (const TlCommand *command, TlCanvas *canvas)
{
  TlAxis axis = make_axis (command, canvas->width);
  int top = chart != NULL ? get_chart_height (canvas->height) : 0;
  TlHeatmapRequest request =
      tl_heatmap_fit (&axis, canvas->height - top, chosen[ROWS], chosen[COLOR]);
  g_autofree TlHeatmap *heatmap = tl_heatmap_new (command->trace, &command->filter, &request, NULL);

  tl_heatmap_paint (canvas, &(TlHeatmapScene){ command->trace, heatmap, axis, canvas->height - top,
                                               &TL_FILTER_ALL, TL_NONE, TL_NONE, chosen[SCALE] != 0,
                                               top, FALSE });
  if (chart != NULL)
    {
      tl_chart_paint (canvas, &(TlChartScene){ command->trace, chart, axis, top, &TL_FILTER_ALL,
                                               chosen[CHART], TL_NONE, TL_NONE, NULL });
      tl_canvas_fill (canvas, 0, top, canvas->width, 1, canvas->theme->rule);
    }
}

const TlRenderView tl_render_heatmap = { "heatmap", entries, check, prepare, paint };
