#include "tl-samples.h"
#include "tl-timeline-speech.h"
#include "tl-timeline-view-private.h"

#include <glib/gi18n.h>

enum
{
  PROP_0,
  PROP_HADJUSTMENT,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

G_DEFINE_FINAL_TYPE_WITH_CODE (TlTimeline,
                               tl_timeline,
                               TL_TYPE_PLOT,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static TlSelection *
get_selection (TlTimeline *self)
{
  return tl_document_get_selection (tl_timeline_get_document (self));
}

TlTimelineScene
tl_timeline_make_scene (TlTimeline *self)
{
  TlDocument *document = tl_timeline_get_document (self);
  const TlRoute *route = tl_selection_get_route (get_selection (self));
  TlTimelineScene scene = {
    .trace = tl_document_get_trace (document),
    .layout = self->layout,
    .axis = tl_plot_get_axis (TL_PLOT (self)),
    .height = gtk_widget_get_height (GTK_WIDGET (self)),
    .scroll_y = (int) gtk_adjustment_get_value (tl_timeline_get_scroll (self)),
    .filter = tl_document_get_filter (document),
    .focused_row =
        self->is_walking && gtk_widget_has_focus (GTK_WIDGET (self)) ? self->focused_row : TL_NONE,
    .focus = tl_selection_get_focus (get_selection (self)),
    .route = route != NULL ? route->ends : NULL,
    .path = tl_document_get_drawn_path (document),
  };

  tl_timeline_queries_fill (self->queries, &scene);
  return scene;
}

static void
fit_scroll (TlTimeline *self)
{
  GtkAdjustment *scroll = tl_timeline_get_scroll (self);
  double page = MAX (gtk_widget_get_height (GTK_WIDGET (self)) - TL_RULER_HEIGHT, 1);

  gtk_adjustment_configure (scroll, gtk_adjustment_get_value (scroll), 0,
                            MAX (page, tl_timeline_layout_get_height (self->layout)),
                            TL_STRIP_HEIGHT, page * 0.9, page);
}

static void
on_layout_changed (TlTimeline *self)
{
  self->focused_row =
      MIN (self->focused_row, MAX (tl_timeline_layout_get_n_rows (self->layout), 1) - 1);
  fit_scroll (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Brings heights of the layout into view, from under the pinned rows too. */
static void
scroll_to (TlTimeline *self, int top, int bottom)
{
  TlTimelineScene scene = tl_timeline_make_scene (self);
  int fixed_height = tl_timeline_scene_get_fixed_height (&scene);

  if (bottom > fixed_height)
    gtk_adjustment_clamp_page (tl_timeline_get_scroll (self), top - fixed_height, bottom);
}

void
tl_timeline_scroll_by (TlTimeline *self, double dy)
{
  gtk_adjustment_set_value (tl_timeline_get_scroll (self),
                            gtk_adjustment_get_value (tl_timeline_get_scroll (self)) + dy);
}

void
tl_timeline_fold_row (TlTimeline *self, guint row, gboolean open)
{
  if (open)
    tl_timeline_layout_unfold (self->layout, row);
  else
    tl_timeline_layout_fold (self->layout, row);
  on_layout_changed (self);
}

void
tl_timeline_toggle_row (TlTimeline *self, guint row)
{
  tl_timeline_fold_row (self, row,
                        tl_timeline_layout_get_row (self->layout, row)->fold == TL_FOLD_CLOSED);
}

void
tl_timeline_focus_row (TlTimeline *self, int row)
{
  int n_rows = (int) tl_timeline_layout_get_n_rows (self->layout);
  TlTimelineScene scene = tl_timeline_make_scene (self);
  const TlRow *focused;
  g_autofree char *speech = NULL;

  if (n_rows == 0)
    return;

  self->focused_row = (guint) CLAMP (row, 0, n_rows - 1);
  self->is_walking = TRUE;
  focused = tl_timeline_layout_get_row (self->layout, self->focused_row);
  scroll_to (self, focused->y, focused->y + focused->height);
  speech = tl_speak_row (focused, scene.filter, scene.waiting);
  tl_painted_announce (TL_PAINTED (self), speech);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_item_revealed (TlTimeline *self)
{
  const TlFocus *focus = tl_selection_get_focus (get_selection (self));
  int y = tl_timeline_layout_reveal (self->layout, focus->track, focus->lane);
  const TlRow *row = tl_timeline_layout_get_track_row (self->layout, focus->track);

  if (row == NULL)
    return;

  self->focused_row = (guint) (row - tl_timeline_layout_get_row (self->layout, 0));
  on_layout_changed (self);
  if (!row->is_pinned)
    scroll_to (self, y - 2 * TL_STRIP_HEIGHT, y + 3 * TL_STRIP_HEIGHT);
}

static void
on_depth_changed (TlTimeline *self)
{
  tl_timeline_layout_set_depth (self->layout,
                                tl_document_get_depth (tl_timeline_get_document (self)));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_rows_changed (TlTimeline *self)
{
  tl_timeline_layout_arrange (self->layout,
                              tl_document_get_arrangement (tl_timeline_get_document (self)));
  on_layout_changed (self);
}

static void
tl_timeline_start (TlPlot *plot)
{
  TlTimeline *self = TL_TIMELINE (plot);
  TlDocument *document = tl_timeline_get_document (self);

  self->layout = tl_timeline_layout_new (tl_document_get_trace (document));
  self->queries = tl_timeline_queries_new (GTK_WIDGET (self), document);
  tl_timeline_keys_start (self);
  tl_row_actions_start (self);

  tl_watch (get_selection (self), "focus-changed", gtk_widget_queue_draw, self);
  tl_watch (get_selection (self), "highlight-changed", gtk_widget_queue_draw, self);
  tl_watch (get_selection (self), "route-changed", gtk_widget_queue_draw, self);
  tl_watch (document, "colors-changed", gtk_widget_queue_draw, self);
  tl_watch (document, "revealed", on_item_revealed, self);
  tl_watch (document, "depth-changed", on_depth_changed, self);
  tl_watch (document, "rows-changed", on_rows_changed, self);
}

static void
tl_timeline_paint_plot (TlPainted *plot, TlCanvas *canvas)
{
  TlTimeline *self = TL_TIMELINE (plot);
  TlTimelineScene scene = tl_timeline_make_scene (self);

  scene.colors = g_bytes_get_data (
      tl_coloring_resolve (tl_document_get_coloring (tl_timeline_get_document (self)),
                           canvas->theme),
      NULL);
  tl_timeline_paint (canvas, &scene);
  tl_timeline_queries_update (self->queries, &scene);
}

static char *
tl_timeline_describe (TlPlot *plot, double x, double y)
{
  TlTimelineScene scene = tl_timeline_make_scene (TL_TIMELINE (plot));

  return tl_timeline_hit (&scene, x, y).description;
}

static void
tl_timeline_click (TlPlot *plot, double x, double y, int n_press, GdkModifierType modifiers)
{
  TlTimeline *self = TL_TIMELINE (plot);
  TlTimelineScene scene = tl_timeline_make_scene (self);
  g_auto (TlHit) hit = tl_timeline_hit (&scene, x, y);
  const TlFocus *focus = tl_selection_get_focus (get_selection (self));

  /* The first click may have opened the details, and so moved the span from under the pointer. */
  if (n_press == 2 && self->clicked_span && focus != NULL)
    {
      tl_document_select_times (tl_timeline_get_document (self), focus->begin_ns, focus->end_ns);
      return;
    }

  self->clicked_span =
      hit.kind == TL_HIT_SPAN
      || (hit.kind == TL_HIT_SAMPLE
          && tl_samples_find_bar (scene.trace,
                                  tl_timeline_layout_get_row (self->layout, hit.row)->series,
                                  hit.focus.lane, hit.focus.begin_ns, &hit.focus));
  self->is_walking = FALSE;
  if (hit.row != TL_NONE)
    self->focused_row = hit.row;

  if (hit.kind == TL_HIT_EXPANDER)
    tl_timeline_toggle_row (self, hit.row);
  else if (hit.kind == TL_HIT_MORE_LEVELS)
    tl_timeline_fold_row (self, hit.row, TRUE);
  else if (hit.kind == TL_HIT_HEADER)
    tl_document_choose_track (tl_timeline_get_document (self),
                              tl_timeline_layout_get_row (self->layout, hit.row)->track,
                              (modifiers & GDK_CONTROL_MASK) != 0);
  else if (self->clicked_span || hit.kind == TL_HIT_MESSAGE)
    tl_selection_set_focus (get_selection (self), &hit.focus);

  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
tl_timeline_pull (TlPlot *plot, double dy)
{
  tl_timeline_scroll_by (TL_TIMELINE (plot), -dy);
}

static void
tl_timeline_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TlTimeline *self = TL_TIMELINE (widget);

  fit_scroll (self);
  if (self->menu != NULL)
    gtk_popover_present (GTK_POPOVER (self->menu));
}

static void
set_adjustment (TlTimeline *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  GtkAdjustment **slot = &self->adjustments[orientation];

  if (*slot != NULL)
    g_signal_handlers_disconnect_by_data (*slot, self);

  g_clear_object (slot);
  *slot =
      g_object_ref_sink (adjustment != NULL ? adjustment : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  g_signal_connect_object (*slot, "value-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
}

static void
tl_timeline_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  TlTimeline *self = TL_TIMELINE (object);

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, self->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, (int) self->policies[id - PROP_HSCROLL_POLICY]);
}

static void
tl_timeline_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TlTimeline *self = TL_TIMELINE (object);

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    set_adjustment (self, id - PROP_HADJUSTMENT, g_value_get_object (value));
  else
    self->policies[id - PROP_HSCROLL_POLICY] = g_value_get_enum (value);
}

static void
tl_timeline_dispose (GObject *object)
{
  g_clear_pointer (&TL_TIMELINE (object)->menu, gtk_widget_unparent);

  G_OBJECT_CLASS (tl_timeline_parent_class)->dispose (object);
}

static void
tl_timeline_finalize (GObject *object)
{
  TlTimeline *self = TL_TIMELINE (object);

  g_clear_pointer (&self->step_query, tl_query_free);
  g_clear_pointer (&self->queries, tl_timeline_queries_free);
  g_clear_pointer (&self->layout, tl_timeline_layout_free);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_VERTICAL]);

  G_OBJECT_CLASS (tl_timeline_parent_class)->finalize (object);
}

static void
tl_timeline_class_init (TlTimelineClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  TlPlotClass *plot_class = TL_PLOT_CLASS (klass);

  object_class->get_property = tl_timeline_get_property;
  object_class->set_property = tl_timeline_set_property;
  object_class->dispose = tl_timeline_dispose;
  object_class->finalize = tl_timeline_finalize;
  GTK_WIDGET_CLASS (klass)->size_allocate = tl_timeline_size_allocate;
  TL_PAINTED_CLASS (klass)->title = N_ ("Timeline");
  plot_class->start = tl_timeline_start;
  TL_PAINTED_CLASS (klass)->paint = tl_timeline_paint_plot;
  plot_class->describe = tl_timeline_describe;
  plot_class->click = tl_timeline_click;
  plot_class->pull = tl_timeline_pull;
  tl_row_actions_install (GTK_WIDGET_CLASS (klass));

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
}

static void
tl_timeline_init (TlTimeline *self)
{
}

void
tl_timeline_fold_all (TlTimeline *self, gboolean open)
{
  tl_timeline_layout_fold_all (self->layout, open);
  on_layout_changed (self);
}

guint
tl_timeline_count_tracks (TlTimeline *self)
{
  g_autoptr (GArray) tracks = tl_timeline_layout_list_tracks (self->layout);

  return tracks->len;
}

void
tl_timeline_imitate (TlTimeline *self, TlTimeline *other)
{
  fit_scroll (self);
  gtk_adjustment_set_value (tl_timeline_get_scroll (self),
                            gtk_adjustment_get_value (tl_timeline_get_scroll (other)));
}
