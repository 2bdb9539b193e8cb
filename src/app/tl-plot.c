#include "tl-plot.h"

#define ZOOM_PER_NOTCH 1.3
#define PAN_PER_NOTCH 0.08
#define PIXELS_PER_NOTCH 25
#define LEAST_DRAG 4

typedef enum
{
  DRAG_NONE,
  DRAG_UNDECIDED,
  DRAG_SELECTS,
  DRAG_PANS
} Drag;

typedef struct
{
  TlDocument *document;

  Drag drag;
  double last_dx; /* of a pan */
  double last_dy;
  double last_scale; /* of a pinch */
} TlPlotPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TlPlot, tl_plot, TL_TYPE_PAINTED)

static GdkModifierType
get_modifiers (gpointer controller)
{
  return gtk_event_controller_get_current_event_state (controller);
}

static void
on_motion (TlPlot *self, double x, double y)
{
  tl_document_set_pointer (
      tl_plot_get_document (self),
      x >= TL_HEADER_WIDTH ? (x - TL_HEADER_WIDTH) / tl_plot_get_axis (self).width : -1);
}

static void
on_leave (TlPlot *self)
{
  tl_document_set_pointer (tl_plot_get_document (self), -1);
}

static gboolean
on_scroll (TlPlot *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType modifiers = get_modifiers (controller);
  double notches = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                       ? 1
                       : 1.0 / PIXELS_PER_NOTCH;

  if (modifiers & GDK_CONTROL_MASK)
    tl_document_zoom (tl_plot_get_document (self), pow (ZOOM_PER_NOTCH, -dy * notches));
  else if ((modifiers & GDK_SHIFT_MASK) || fabs (dx) > fabs (dy))
    tl_document_pan (tl_plot_get_document (self),
                     (fabs (dx) > fabs (dy) ? dx : dy) * notches * PAN_PER_NOTCH);
  else
    return GDK_EVENT_PROPAGATE;

  return GDK_EVENT_STOP;
}

static void
on_pinch_begin (TlPlot *self)
{
  TlPlotPrivate *priv = tl_plot_get_instance_private (self);

  priv->last_scale = 1;
}

static void
on_pinch (TlPlot *self, double scale)
{
  TlPlotPrivate *priv = tl_plot_get_instance_private (self);

  if (scale > 0)
    {
      tl_document_zoom (priv->document, scale / priv->last_scale);
      priv->last_scale = scale;
    }
}

static void
on_drag_begin (TlPlot *self, double x, double y, GtkGestureSingle *gesture)
{
  TlPlotPrivate *priv = tl_plot_get_instance_private (self);
  guint button = gtk_gesture_single_get_current_button (gesture);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  priv->last_dx = priv->last_dy = 0;

  if (button == GDK_BUTTON_MIDDLE
      || (button == GDK_BUTTON_PRIMARY && (get_modifiers (gesture) & GDK_SHIFT_MASK)))
    {
      priv->drag = DRAG_PANS;
      gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
    }
  else
    {
      priv->drag =
          button == GDK_BUTTON_PRIMARY && x >= TL_HEADER_WIDTH ? DRAG_UNDECIDED : DRAG_NONE;
    }
}

static void
on_drag_update (TlPlot *self, double dx, double dy, GtkGestureDrag *gesture)
{
  TlPlotPrivate *priv = tl_plot_get_instance_private (self);
  TlPlotClass *klass = TL_PLOT_GET_CLASS (self);
  double x, y;

  if (priv->drag == DRAG_UNDECIDED && hypot (dx, dy) >= LEAST_DRAG)
    priv->drag = DRAG_SELECTS;

  /* Claiming keeps the release from being a click as well. */
  if (priv->drag == DRAG_SELECTS || priv->drag == DRAG_PANS)
    gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);

  if (priv->drag == DRAG_SELECTS && gtk_gesture_drag_get_start_point (gesture, &x, &y))
    {
      klass->drag (self, x, y, x + dx, y + dy);
    }
  else if (priv->drag == DRAG_PANS)
    {
      tl_document_pan (priv->document, (priv->last_dx - dx) / tl_plot_get_axis (self).width);
      if (klass->pull != NULL)
        klass->pull (self, dy - priv->last_dy);
      priv->last_dx = dx;
      priv->last_dy = dy;
    }
}

static void
on_drag_end (TlPlot *self)
{
  TlPlotPrivate *priv = tl_plot_get_instance_private (self);

  priv->drag = DRAG_NONE;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

static void
on_released (TlPlot *self, int n_press, double x, double y, GtkGestureClick *gesture)
{
  if (!(get_modifiers (gesture) & GDK_SHIFT_MASK))
    TL_PLOT_GET_CLASS (self)->click (self, x, y, n_press, get_modifiers (gesture));
}

static gboolean
tl_plot_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  TlPlot *self = TL_PLOT (widget);
  TlPlotPrivate *priv = tl_plot_get_instance_private (self);
  g_autofree char *text = by_keyboard || priv->drag != DRAG_NONE
                              ? NULL
                              : TL_PLOT_GET_CLASS (self)->describe (self, x, y);

  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ x - 24, y - 12, 48, 24 });
  return text != NULL;
}

static void
tl_plot_select_times (TlPlot *self, double from_x, double from_y, double to_x, double to_y)
{
  TlAxis axis = tl_plot_get_axis (self);

  tl_document_select_times (tl_plot_get_document (self),
                            tl_axis_get_time (&axis, MIN (from_x, to_x)),
                            tl_axis_get_time (&axis, MAX (from_x, to_x)));
}

static void
tl_plot_finalize (GObject *object)
{
  TlPlotPrivate *priv = tl_plot_get_instance_private (TL_PLOT (object));

  g_clear_object (&priv->document);

  G_OBJECT_CLASS (tl_plot_parent_class)->finalize (object);
}

static void
tl_plot_class_init (TlPlotClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_plot_finalize;

  widget_class->query_tooltip = tl_plot_query_tooltip;
  klass->drag = tl_plot_select_times;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-plot.ui");
  gtk_widget_class_bind_template_callback (widget_class, on_motion);
  gtk_widget_class_bind_template_callback (widget_class, on_leave);

  gtk_widget_class_bind_template_callback (widget_class, on_scroll);
  gtk_widget_class_bind_template_callback (widget_class, on_pinch_begin);
  gtk_widget_class_bind_template_callback (widget_class, on_pinch);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_begin);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_update);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_end);
  gtk_widget_class_bind_template_callback (widget_class, on_released);
}

static void
tl_plot_init (TlPlot *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_plot_set_document (TlPlot *self, TlDocument *document)
{
  TlPlotPrivate *priv = tl_plot_get_instance_private (self);

  priv->document = g_object_ref (document);
  g_signal_connect_object (document, "moved", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (tl_document_get_selection (document), "changed",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);

  TL_PLOT_GET_CLASS (self)->start (self);
}

TlDocument *
tl_plot_get_document (TlPlot *self)
{
  TlPlotPrivate *priv = tl_plot_get_instance_private (self);

  return priv->document;
}

TlAxis
tl_plot_get_axis (TlPlot *self)
{
  TlDocument *document = tl_plot_get_document (self);
  gint64 begin_ns, end_ns;

  tl_document_get_visible (document, &begin_ns, &end_ns);
  return tl_axis_make (tl_document_get_trace (document), begin_ns, end_ns,
                       gtk_widget_get_width (GTK_WIDGET (self)));
}
