#include "tl-spread-view.h"

#include "tl-spread-painter.h"

#include <glib/gi18n.h>

struct _TlSpreadView
{
  TlPainted parent_instance;

  TlSpread *spread;
  guint marked; /* a bar, or TL_NONE */
};

static guint activated_signal;

G_DEFINE_FINAL_TYPE (TlSpreadView, tl_spread_view, TL_TYPE_PAINTED)

static void
tl_spread_view_paint (TlPainted *painted, TlCanvas *canvas)
{
  TlSpreadView *self = TL_SPREAD_VIEW (painted);

  if (self->spread != NULL)
    tl_spread_paint (canvas, self->spread, self->marked);
}

static void
mark (TlSpreadView *self, guint bar)
{
  if (bar != self->marked)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->marked = bar;
}

static void
on_motion (TlSpreadView *self, double x)
{
  if (self->spread != NULL)
    mark (self, tl_spread_hit (self->spread, gtk_widget_get_width (GTK_WIDGET (self)), x));
}

static void
on_leave (TlSpreadView *self)
{
  mark (self, TL_NONE);
}

static void
activate_marked (TlSpreadView *self)
{
  guint32 track = self->marked != TL_NONE
                      ? g_array_index (self->spread->bars, TlBar, self->marked).track
                      : TL_NONE;

  if (track != TL_NONE)
    g_signal_emit (self, activated_signal, 0, track);
}

static void
on_pressed (TlSpreadView *self, int n_press, double x)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  on_motion (self, x);
  if (n_press == 2)
    activate_marked (self);
}

static gboolean
on_key_pressed (TlSpreadView *self, guint key)
{
  int n_bars = self->spread != NULL ? (int) self->spread->bars->len : 0;
  int step = key == GDK_KEY_Left ? -1 : key == GDK_KEY_Right;
  g_autofree char *speech = NULL;

  if (n_bars == 0 || (step == 0 && key != GDK_KEY_Return))
    return GDK_EVENT_PROPAGATE;

  if (step == 0)
    {
      activate_marked (self);
      return GDK_EVENT_STOP;
    }

  mark (self, (guint) CLAMP ((int) self->marked + step, 0, n_bars - 1));
  speech = tl_spread_describe_bar (self->spread, self->marked);
  tl_painted_announce (TL_PAINTED (self), speech);
  return GDK_EVENT_STOP;
}

static gboolean
tl_spread_view_query_tooltip (GtkWidget *widget,
                              int x,
                              int y,
                              gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
  TlSpreadView *self = TL_SPREAD_VIEW (widget);
  g_autofree char *text =
      self->marked != TL_NONE ? tl_spread_describe_bar (self->spread, self->marked) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
tl_spread_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_SPREAD_VIEW (object)->spread, tl_spread_free);

  G_OBJECT_CLASS (tl_spread_view_parent_class)->finalize (object);
}

static void
tl_spread_view_class_init (TlSpreadViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_spread_view_finalize;
  GTK_WIDGET_CLASS (klass)->query_tooltip = tl_spread_view_query_tooltip;
  TL_PAINTED_CLASS (klass)->title = N_ ("Distribution");
  TL_PAINTED_CLASS (klass)->paint = tl_spread_view_paint;

  activated_signal = g_signal_new ("track-activated", TL_TYPE_SPREAD_VIEW, G_SIGNAL_RUN_LAST, 0,
                                   NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
tl_spread_view_init (TlSpreadView *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  self->marked = TL_NONE;
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}

void
tl_spread_view_take_spread (TlSpreadView *self, TlSpread *spread)
{
  g_clear_pointer (&self->spread, tl_spread_free);
  self->spread = spread;
  self->marked = TL_NONE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
