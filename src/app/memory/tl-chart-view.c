#include "tl-chart-view.h"

#include "tl-memory-text.h"
#include "tl-query.h"

#include <glib/gi18n.h>

#define LEVELS_PER_STEP 8

struct _TlChartView
{
  TlPlot parent_instance;

  TlChartLook look; /* it owns what that points at */

  TlQuery *query;
  TlLiveChart *chart;
  char *problem; /* why there is no chart */
  TlLiveChartRequest asked;
  TlFilter asked_filter;

  gboolean is_walking; /* the cursor was last moved by keyboard */
  guint cursor_level;
  guint cursor_band;
};

G_DEFINE_FINAL_TYPE (TlChartView, tl_chart_view, TL_TYPE_PLOT)

static TlChartScene
make_scene (TlChartView *self)
{
  TlDocument *document = tl_plot_get_document (TL_PLOT (self));

  return (TlChartScene){
    .trace = tl_document_get_trace (document),
    .chart = self->chart,
    .axis = tl_plot_get_axis (TL_PLOT (self)),
    .height = gtk_widget_get_height (GTK_WIDGET (self)),
    .filter = tl_document_get_filter (document),
    .style = self->look.style,
    .title = self->look.title,
    .cursor_level =
        self->is_walking && gtk_widget_has_focus (GTK_WIDGET (self)) ? self->cursor_level : TL_NONE,
    .cursor_band = self->cursor_band,
  };
}

static void
set_filter (TlChartView *self, const TlFilter *filter)
{
  tl_selection_set_filter (tl_document_get_selection (tl_plot_get_document (TL_PLOT (self))),
                           filter);
}

static gpointer
make_chart (TlTrace *trace,
            const TlFilter *filter,
            gconstpointer request,
            GCancellable *cancellable,
            GError **error)
{
  return tl_live_chart_new (trace, filter, request, cancellable, error);
}

static void
on_charted (gpointer owner, gpointer result, const GError *error)
{
  TlChartView *self = owner;

  g_clear_pointer (&self->chart, tl_live_chart_free);
  g_free (self->problem);
  self->chart = result;
  self->problem = error != NULL ? g_strdup (error->message) : NULL;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
free_request (gpointer data)
{
  g_clear_pointer (&((TlLiveChartRequest *) data)->named, g_ptr_array_unref);
  g_free (data);
}

static const TlQueryKind chart_query = { make_chart, on_charted, free_request,
                                         (GDestroyNotify) tl_live_chart_free };

/* Called for each picture, so that a hidden chart costs nothing. */
static void
ask_if_stale (TlChartView *self, const TlChartScene *scene)
{
  TlLiveChartRequest request = tl_chart_fit (&scene->axis, scene->height, &self->look);
  const TlLiveChartRequest *asked = &self->asked;

  if (request.begin_ns == asked->begin_ns && request.end_ns == asked->end_ns
      && request.n_columns == asked->n_columns && request.most_bands == asked->most_bands
      && tl_filter_equal (scene->filter, &self->asked_filter))
    return;

  tl_filter_clear (&self->asked_filter);
  self->asked_filter = tl_filter_copy (scene->filter);
  self->asked = request;
  if (request.named != NULL)
    g_ptr_array_ref (request.named);
  tl_query_ask (self->query, g_memdup2 (&request, sizeof request));
}

static void
select_band (TlChartView *self, guint band)
{
  TlChartScene scene = make_scene (self);
  g_auto (TlFilter) filter = tl_filter_copy (scene.filter);

  if (band < self->chart->n_bands && tl_live_chart_select (self->chart, scene.trace, band, &filter))
    set_filter (self, &filter);
}

static void
select_live (TlChartView *self, guint level)
{
  TlChartScene scene = make_scene (self);
  g_auto (TlFilter) filter = tl_filter_copy (scene.filter);
  const TlCondition *old = tl_filter_find_condition (&filter, TL_IF_LIVE);
  gint64 time_ns =
      MIN (tl_bins_get_time (&self->chart->bins, level) - 1, tl_trace_get_end_ns (scene.trace));
  gint64 offset_ns = MAX (time_ns - scene.axis.origin_ns, 0);

  if (self->chart->is_cumulative)
    return;

  if (old != NULL && old->end - old->min == 1)
    tl_filter_remove_condition (&filter, scene.trace, old);
  tl_filter_add_condition (
      &filter, &(TlCondition){ .kind = TL_IF_LIVE, .min = offset_ns, .end = offset_ns + 1 });
  set_filter (self, &filter);
}

static gboolean
on_key_pressed (TlChartView *self, guint key, guint code, GdkModifierType modifiers)
{
  gint64 level = self->cursor_level, band = self->cursor_band;
  g_autofree char *text = NULL;
  TlChartScene scene;

  if (self->chart == NULL || (modifiers & GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    level += key == GDK_KEY_Left ? -LEVELS_PER_STEP : LEVELS_PER_STEP;
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    level = key == GDK_KEY_Home ? 0 : G_MAXINT;
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    band += key == GDK_KEY_Up ? -1 : 1;
  else if (key != GDK_KEY_space)
    return GDK_EVENT_PROPAGATE;

  self->is_walking = TRUE;
  self->cursor_level = (guint) CLAMP (level, 0, self->chart->bins.n_columns);
  self->cursor_band = (guint) MAX (MIN (band, (gint64) self->chart->n_bands - 1), 0);
  scene = make_scene (self);
  text = tl_chart_describe (&scene, self->cursor_level,
                            self->chart->n_bands > 0 ? self->cursor_band : TL_NONE);
  tl_painted_announce (TL_PAINTED (self), text);
  gtk_widget_queue_draw (GTK_WIDGET (self));

  if (key == GDK_KEY_space && (modifiers & GDK_CONTROL_MASK))
    select_live (self, self->cursor_level);
  else if (key == GDK_KEY_space)
    select_band (self, self->cursor_band);
  return GDK_EVENT_STOP;
}

static void
clear_look (TlChartLook *look)
{
  g_free ((char *) look->title);
  g_clear_pointer (&look->named, g_ptr_array_unref);
}

static void
tl_chart_view_start (TlPlot *plot)
{
  TL_CHART_VIEW (plot)->query = tl_query_new (&chart_query, tl_plot_get_document (plot), plot);
}

static void
tl_chart_view_paint (TlPainted *plot, TlCanvas *canvas)
{
  TlChartView *self = TL_CHART_VIEW (plot);
  TlChartScene scene = make_scene (self);

  ask_if_stale (self, &scene);
  tl_chart_paint (canvas, &scene);
  if (self->problem != NULL)
    tl_memory_paint_note (canvas, canvas->theme->text, self->problem,
                          TL_HEADER_WIDTH + TL_MEMORY_MARGIN, scene.height / 2.0);
}

static char *
tl_chart_view_describe (TlPlot *plot, double x, double y)
{
  TlChartScene scene = make_scene (TL_CHART_VIEW (plot));
  guint level, band;

  if (scene.chart == NULL)
    return NULL;

  tl_chart_hit (&scene, x, y, &level, &band);
  return tl_chart_describe (&scene, level, band);
}

static void
tl_chart_view_click (TlPlot *plot, double x, double y, int n_press, GdkModifierType modifiers)
{
  TlChartView *self = TL_CHART_VIEW (plot);
  TlChartScene scene = make_scene (self);
  guint level, band;

  if (scene.chart == NULL || n_press > 1)
    return;

  self->is_walking = FALSE;
  tl_chart_hit (&scene, x, y, &level, &band);
  if ((modifiers & GDK_CONTROL_MASK) && level != TL_NONE)
    select_live (self, level);
  else
    select_band (self, band);
}

static void
tl_chart_view_drag (TlPlot *plot, double from_x, double from_y, double to_x, double to_y)
{
  TlChartScene scene = make_scene (TL_CHART_VIEW (plot));
  TlFilter filter = *scene.filter;

  TL_CHART_VIEW (plot)->is_walking = FALSE;
  filter.begin_ns = tl_axis_get_time (&scene.axis, MIN (from_x, to_x));
  filter.end_ns = tl_axis_get_time (&scene.axis, MAX (from_x, to_x)) + 1;
  set_filter (TL_CHART_VIEW (plot), &filter);
}

static void
tl_chart_view_finalize (GObject *object)
{
  TlChartView *self = TL_CHART_VIEW (object);

  g_clear_pointer (&self->query, tl_query_free);
  g_clear_pointer (&self->chart, tl_live_chart_free);
  clear_look (&self->look);
  tl_filter_clear (&self->asked_filter);
  g_free (self->problem);

  G_OBJECT_CLASS (tl_chart_view_parent_class)->finalize (object);
}

static void
tl_chart_view_class_init (TlChartViewClass *klass)
{
  TlPlotClass *plot_class = TL_PLOT_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_chart_view_finalize;
  TL_PAINTED_CLASS (klass)->title = N_ ("Live heap chart");
  TL_PAINTED_CLASS (klass)->paint = tl_chart_view_paint;
  plot_class->start = tl_chart_view_start;
  plot_class->describe = tl_chart_view_describe;
  plot_class->click = tl_chart_view_click;
  plot_class->drag = tl_chart_view_drag;
}

static void
tl_chart_view_init (TlChartView *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->asked_filter = TL_FILTER_ALL;
  self->cursor_level = G_MAXINT;
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      _ ("The arrow keys go through times and bands, and Space selects a band"), -1);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

void
tl_chart_view_set_look (TlChartView *self, const TlChartLook *look)
{
  TlChartLook old = self->look;

  if (look->split != old.split || look->named != old.named || look->off_bands != old.off_bands)
    self->asked = (TlLiveChartRequest){ 0 };

  self->look = *look;
  self->look.title = g_strdup (look->title);
  if (look->named != NULL)
    g_ptr_array_ref (look->named);
  clear_look (&old);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

const TlLiveChart *
tl_chart_view_get_chart (TlChartView *self)
{
  return self->chart;
}
