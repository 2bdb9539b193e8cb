#include "tl-timeline.h"

#include "tl-query.h"
#include "tl-samples.h"
#include "tl-timeline-painter.h"
#include "tl-timeline-speech.h"

#include <glib/gi18n.h>

struct _TlTimeline
{
  TlPlot parent_instance;

  GtkAdjustment *adjustments[2]; /* by GtkOrientation; only the vertical one is used */
  GtkScrollablePolicy policies[2];

  TlTimelineLayout *layout;
  TlQuery *query;
  TlWaiting *waiting;
  guint focused_row;
  gboolean clicked_span;
  gboolean is_walking; /* the focused row was last moved by keyboard */
};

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

static TlDocument *
get_document (TlTimeline *self)
{
  return tl_plot_get_document (TL_PLOT (self));
}

static GtkAdjustment *
get_scroll (TlTimeline *self)
{
  return self->adjustments[GTK_ORIENTATION_VERTICAL];
}

static TlTimelineScene
make_scene (TlTimeline *self)
{
  return (TlTimelineScene){
    .trace = tl_document_get_trace (get_document (self)),
    .layout = self->layout,
    .axis = tl_plot_get_axis (TL_PLOT (self)),
    .height = gtk_widget_get_height (GTK_WIDGET (self)),
    .scroll_y = (int) gtk_adjustment_get_value (get_scroll (self)),
    .filter = tl_document_get_filter (get_document (self)),
    .waiting = self->waiting,
    .focused_row =
        self->is_walking && gtk_widget_has_focus (GTK_WIDGET (self)) ? self->focused_row : TL_NONE,
    .focus = tl_selection_get_focus (tl_document_get_selection (get_document (self))),
  };
}

static gpointer
measure_waiting (TlTrace *trace,
                 const TlFilter *filter,
                 gconstpointer request,
                 GCancellable *cancellable,
                 GError **error)
{
  return tl_waiting_new (trace, filter, cancellable);
}

static void
on_waiting_measured (gpointer owner, gpointer result, const GError *error)
{
  TlTimeline *self = owner;

  g_free (self->waiting);
  self->waiting = result;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static const TlQueryKind waiting_query = { measure_waiting, on_waiting_measured, NULL, g_free };

static void
on_selection_changed (TlTimeline *self)
{
  tl_query_ask (self->query, NULL);
}

static void
fold_row (TlTimeline *self, guint row, gboolean open)
{
  if (open)
    tl_timeline_layout_unfold (self->layout, row);
  else
    tl_timeline_layout_fold (self->layout, row);

  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
toggle_row (TlTimeline *self, guint row)
{
  fold_row (self, row, tl_timeline_layout_get_row (self->layout, row)->fold == TL_FOLD_CLOSED);
}

/* Choosing the one track that is chosen already takes the choice back. */
static void
choose_track (TlTimeline *self, guint row, gboolean adds)
{
  TlTrace *trace = tl_document_get_trace (get_document (self));
  const TlFilter *current = tl_document_get_filter (get_document (self));
  guint32 track = tl_timeline_layout_get_row (self->layout, row)->track;
  g_auto (TlFilter) filter = tl_filter_copy (current);

  if (track == TL_NONE)
    return;

  if (!adds)
    g_clear_pointer (&filter.tracks, g_bytes_unref);
  tl_filter_toggle_track (&filter, trace, track);
  tl_selection_set_tracks (tl_document_get_selection (get_document (self)),
                           tl_filter_equal (&filter, current) ? &TL_FILTER_ALL : &filter);
}

static void
focus_row (TlTimeline *self, int row)
{
  const TlRow *focused;
  g_autofree char *speech = NULL;

  self->focused_row =
      (guint) CLAMP (row, 0, (int) tl_timeline_layout_get_n_rows (self->layout) - 1);
  self->is_walking = TRUE;
  focused = tl_timeline_layout_get_row (self->layout, self->focused_row);
  gtk_adjustment_clamp_page (get_scroll (self), focused->y, focused->y + focused->height);
  speech = tl_speak_row (focused, tl_document_get_filter (get_document (self)), self->waiting);
  tl_painted_announce (TL_PAINTED (self), speech);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
scroll_by (TlTimeline *self, double dy)
{
  gtk_adjustment_set_value (get_scroll (self), gtk_adjustment_get_value (get_scroll (self)) + dy);
}

static void
on_item_revealed (TlTimeline *self)
{
  const TlFocus *focus = tl_selection_get_focus (tl_document_get_selection (get_document (self)));
  int y = tl_timeline_layout_reveal (self->layout, focus->track, focus->lane);

  gtk_adjustment_set_upper (get_scroll (self),
                            MAX (gtk_adjustment_get_page_size (get_scroll (self)),
                                 tl_timeline_layout_get_height (self->layout)));
  gtk_adjustment_clamp_page (get_scroll (self), y - 2 * TL_STRIP_HEIGHT, y + 3 * TL_STRIP_HEIGHT);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Steps from the focused item if it is on this row, and else from the edge of the view. */
static void
step_to_item (TlTimeline *self, gboolean forward)
{
  const TlRow *row = tl_timeline_layout_get_row (self->layout, self->focused_row);
  const TlFocus *current = tl_selection_get_focus (tl_document_get_selection (get_document (self)));
  TlAxis axis = tl_plot_get_axis (TL_PLOT (self));
  TlTrace *trace = tl_document_get_trace (get_document (self));
  g_autofree char *speech = NULL;
  TlFocus focus;

  if (row->n_strips == 0 || row->series->kind == TL_SERIES_BIRTHS)
    return;

  if (current != NULL && current->track == row->series->track)
    focus = *current;
  else
    focus = (TlFocus){ .track = row->series->track,
                       .begin_ns = forward ? axis.begin_ns - 1 : axis.end_ns + 1,
                       .end_ns = axis.begin_ns,
                       .lane = TL_NONE };

  if (row->series->kind == TL_SERIES_SAMPLES
          ? !tl_samples_step (trace, row->series, row->depth, forward, &focus)
          : !tl_focus_step (&focus, trace, forward))
    {
      tl_painted_announce (TL_PAINTED (self), forward ? _ ("No later item in this row")
                                                      : _ ("No earlier item in this row"));
      return;
    }

  tl_document_reveal (get_document (self), &focus, FALSE);
  speech = tl_speak_item (trace, &focus);
  tl_painted_announce (TL_PAINTED (self), speech);
}

static void
on_depth_changed (TlTimeline *self)
{
  tl_timeline_layout_set_depth (self->layout, tl_document_get_depth (get_document (self)));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
on_key_pressed (TlTimeline *self, guint key, guint code, GdkModifierType modifiers)
{
  int row = (int) self->focused_row;

  if (tl_timeline_layout_get_n_rows (self->layout) == 0 || (modifiers & GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;

  switch (key)
    {
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
      scroll_by (self, (key == GDK_KEY_Page_Up ? -1 : 1)
                           * gtk_adjustment_get_page_increment (get_scroll (self)));
      return GDK_EVENT_STOP;
    case GDK_KEY_comma:
    case GDK_KEY_period:
      step_to_item (self, key == GDK_KEY_period);
      return GDK_EVENT_STOP;
    case GDK_KEY_Up:
      row -= self->is_walking;
      break;
    case GDK_KEY_Down:
      row += self->is_walking;
      break;
    case GDK_KEY_Home:
      row = 0;
      break;
    case GDK_KEY_End:
      row = G_MAXINT;
      break;
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      fold_row (self, self->focused_row, key == GDK_KEY_Right);
      break;
    case GDK_KEY_Return:
      toggle_row (self, self->focused_row);
      break;
    case GDK_KEY_space:
      choose_track (self, self->focused_row, (modifiers & GDK_CONTROL_MASK) != 0);
      break;
    default:
      return GDK_EVENT_PROPAGATE;
    }

  focus_row (self, row);
  return GDK_EVENT_STOP;
}

static void
tl_timeline_start (TlPlot *plot)
{
  TlTimeline *self = TL_TIMELINE (plot);

  self->layout = tl_timeline_layout_new (tl_document_get_trace (get_document (self)));
  self->query = tl_query_new (&waiting_query, get_document (self), self);
  g_signal_connect_object (tl_document_get_selection (get_document (self)), "changed",
                           G_CALLBACK (on_selection_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tl_document_get_selection (get_document (self)), "focus-changed",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (get_document (self), "revealed", G_CALLBACK (on_item_revealed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (get_document (self), "depth-changed", G_CALLBACK (on_depth_changed),
                           self, G_CONNECT_SWAPPED);
  on_selection_changed (self);
}

static void
tl_timeline_paint_plot (TlPainted *plot, TlCanvas *canvas)
{
  TlTimelineScene scene = make_scene (TL_TIMELINE (plot));

  tl_timeline_paint (canvas, &scene);
}

static char *
tl_timeline_describe (TlPlot *plot, double x, double y)
{
  TlTimelineScene scene = make_scene (TL_TIMELINE (plot));

  return tl_timeline_hit (&scene, x, y).description;
}

static void
tl_timeline_click (TlPlot *plot, double x, double y, int n_press, GdkModifierType modifiers)
{
  TlTimeline *self = TL_TIMELINE (plot);
  TlTimelineScene scene = make_scene (self);
  g_auto (TlHit) hit = tl_timeline_hit (&scene, x, y);
  const TlFocus *focus = tl_selection_get_focus (tl_document_get_selection (get_document (self)));

  /* The first click may have opened the details, and so moved the span from under the pointer. */
  if (n_press == 2 && self->clicked_span && focus != NULL)
    {
      tl_document_select_times (get_document (self), focus->begin_ns, focus->end_ns);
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
    toggle_row (self, hit.row);
  else if (hit.kind == TL_HIT_MORE_LEVELS)
    fold_row (self, hit.row, TRUE);
  else if (hit.kind == TL_HIT_HEADER)
    choose_track (self, hit.row, (modifiers & GDK_CONTROL_MASK) != 0);
  else if (self->clicked_span)
    tl_selection_set_focus (tl_document_get_selection (get_document (self)), &hit.focus);

  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
tl_timeline_drag (TlPlot *plot, double from_x, double from_y, double to_x, double to_y)
{
  TlAxis axis = tl_plot_get_axis (plot);

  tl_document_select_times (tl_plot_get_document (plot),
                            tl_axis_get_time (&axis, MIN (from_x, to_x)),
                            tl_axis_get_time (&axis, MAX (from_x, to_x)));
}

static void
tl_timeline_pull (TlPlot *plot, double dy)
{
  scroll_by (TL_TIMELINE (plot), -dy);
}

static void
tl_timeline_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TlTimeline *self = TL_TIMELINE (widget);
  double page = MAX (height - TL_RULER_HEIGHT, 1);

  gtk_adjustment_configure (get_scroll (self), gtk_adjustment_get_value (get_scroll (self)), 0,
                            MAX (page, tl_timeline_layout_get_height (self->layout)),
                            TL_STRIP_HEIGHT, page * 0.9, page);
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
tl_timeline_finalize (GObject *object)
{
  TlTimeline *self = TL_TIMELINE (object);

  g_clear_pointer (&self->query, tl_query_free);
  g_clear_pointer (&self->layout, tl_timeline_layout_free);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_VERTICAL]);
  g_free (self->waiting);

  G_OBJECT_CLASS (tl_timeline_parent_class)->finalize (object);
}

static void
tl_timeline_class_init (TlTimelineClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  TlPlotClass *plot_class = TL_PLOT_CLASS (klass);

  object_class->get_property = tl_timeline_get_property;
  object_class->set_property = tl_timeline_set_property;
  object_class->finalize = tl_timeline_finalize;
  GTK_WIDGET_CLASS (klass)->size_allocate = tl_timeline_size_allocate;
  TL_PAINTED_CLASS (klass)->title = N_ ("Timeline");
  plot_class->start = tl_timeline_start;
  TL_PAINTED_CLASS (klass)->paint = tl_timeline_paint_plot;
  plot_class->describe = tl_timeline_describe;
  plot_class->click = tl_timeline_click;
  plot_class->drag = tl_timeline_drag;
  plot_class->pull = tl_timeline_pull;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
}

static void
tl_timeline_init (TlTimeline *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_accessible_update_property (
      GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      _ ("Up and Down go from row to row, and comma and full stop from item to item"), -1);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}
