#include "tl-matrix-view.h"

#include "tl-document.h"
#include "tl-matrix-painter.h"

#include <glib/gi18n.h>

struct _TlMatrixView
{
  TlPainted parent_instance;

  TlSelection *selection;
  TlMatrix *matrix;
  TlMatrixValue value;
  TlMatrixPlace cursor;
};

G_DEFINE_FINAL_TYPE (TlMatrixView, tl_matrix_view, TL_TYPE_PAINTED)

static TlMatrixScene
make_scene (TlMatrixView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const TlRoute *route = tl_selection_get_route (self->selection);

  return (TlMatrixScene){ self->matrix,
                          self->value,
                          gtk_widget_get_width (widget),
                          gtk_widget_get_height (widget),
                          route != NULL ? route->ends : NULL,
                          gtk_widget_has_visible_focus (widget) ? &self->cursor : NULL };
}

static void
tl_matrix_view_paint (TlPainted *painted, TlCanvas *canvas)
{
  TlMatrixScene scene = make_scene (TL_MATRIX_VIEW (painted));

  tl_matrix_paint (canvas, &scene);
}

static char *
describe (TlMatrixView *self, TlMatrixPlace place)
{
  const TlMatrix *matrix = self->matrix;
  g_autofree char *route = tl_matrix_name_route (matrix, place.sender, place.receiver);
  g_autofree char *values = NULL;
  TlMatrixCell sum = tl_matrix_sum (matrix, place.sender, place.receiver);

  values = tl_matrix_describe (matrix, &sum);
  return g_strconcat (route, "\n", values, NULL);
}

static gboolean
tl_matrix_view_query_tooltip (GtkWidget *widget,
                              int x,
                              int y,
                              gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
  TlMatrixScene scene = make_scene (TL_MATRIX_VIEW (widget));
  TlMatrixPlace place;
  g_autofree char *text = !by_keyboard && tl_matrix_hit (&scene, x, y, &place)
                              ? describe (TL_MATRIX_VIEW (widget), place)
                              : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
on_released (TlMatrixView *self, int n_press, double x, double y)
{
  TlMatrixScene scene = make_scene (self);
  TlMatrixPlace place;

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (!tl_matrix_hit (&scene, x, y, &place))
    {
      tl_selection_set_route (self->selection, NULL, NULL);
      return;
    }

  self->cursor = place;
  tl_matrix_select (self->matrix, place.sender, place.receiver, self->selection);
}

/* The names along the edges come before the first cell, as TL_NONE does before 0. */
static guint
step (guint index, int by, guint n_ends)
{
  return (guint) CLAMP ((int) index + by, -1, (int) n_ends - 1);
}

static gboolean
on_key_pressed (TlMatrixView *self, guint key)
{
  TlMatrixPlace place = self->cursor;
  g_autofree char *speech = NULL;

  if (self->matrix == NULL || self->matrix->n_ends == 0)
    return GDK_EVENT_PROPAGATE;

  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    place.sender = step (place.sender, key == GDK_KEY_Up ? -1 : 1, self->matrix->n_ends);
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    place.receiver = step (place.receiver, key == GDK_KEY_Left ? -1 : 1, self->matrix->n_ends);
  else if (key == GDK_KEY_Return || key == GDK_KEY_space)
    tl_matrix_select (self->matrix, place.sender, place.receiver, self->selection);
  else
    return GDK_EVENT_PROPAGATE;

  if (place.sender != TL_NONE || place.receiver != TL_NONE)
    self->cursor = place;
  speech = describe (self, self->cursor);
  tl_painted_announce (TL_PAINTED (self), speech);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  return GDK_EVENT_STOP;
}

static void
tl_matrix_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_MATRIX_VIEW (object)->matrix, tl_matrix_free);
  g_clear_object (&TL_MATRIX_VIEW (object)->selection);

  G_OBJECT_CLASS (tl_matrix_view_parent_class)->finalize (object);
}

static void
tl_matrix_view_class_init (TlMatrixViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_matrix_view_finalize;
  GTK_WIDGET_CLASS (klass)->query_tooltip = tl_matrix_view_query_tooltip;
  TL_PAINTED_CLASS (klass)->title = N_ ("Message Matrix");
  TL_PAINTED_CLASS (klass)->paint = tl_matrix_view_paint;
}

static void
tl_matrix_view_init (TlMatrixView *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}

void
tl_matrix_view_set_selection (TlMatrixView *self, TlSelection *selection)
{
  self->selection = g_object_ref (selection);
  tl_watch (selection, "route-changed", gtk_widget_queue_draw, self);
}

void
tl_matrix_view_set_matrix (TlMatrixView *self, TlMatrix *matrix, TlMatrixValue value)
{
  g_clear_pointer (&self->matrix, tl_matrix_free);
  self->matrix = matrix;
  self->value = value;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
