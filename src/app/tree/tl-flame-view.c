#include "tl-flame-view.h"

#include "tl-context-menu.h"
#include "tl-flame-painter.h"
#include "tl-scrolling.h"

#include <glib/gi18n.h>

struct _TlFlameView
{
  TlPainted parent_instance;

  TlTreeState *state;
  TlFlame *flame;
  const TlFlameBox *hovered;
  guint wanted_row; /* to be brought into sight at the next allocation, or TL_NONE */
  guint main_row;
};

static guint menu_signal;

G_DEFINE_FINAL_TYPE_WITH_CODE (TlFlameView,
                               tl_flame_view,
                               TL_TYPE_PAINTED,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static const TlFlameBox *
find_selected (TlFlameView *self)
{
  const TlTreePick *pick = tl_tree_state_get_question (self->state)->from;

  return pick != NULL && self->flame != NULL ? tl_flame_find_key (self->flame, pick->node.key)
                                             : NULL;
}

static int
get_scroll_y (TlFlameView *self)
{
  return (int) gtk_adjustment_get_value (tl_scrolling_get (self, GTK_ORIENTATION_VERTICAL));
}

static const TlFlameBox *
find_at (TlFlameView *self, double x, double y)
{
  return tl_flame_hit (&(TlFlameScene){ self->flame, .scroll_y = get_scroll_y (self) },
                       gtk_widget_get_width (GTK_WIDGET (self)), x, y);
}

static void
tl_flame_view_paint (TlPainted *painted, TlCanvas *canvas)
{
  TlFlameView *self = TL_FLAME_VIEW (painted);

  tl_flame_paint (canvas,
                  &(TlFlameScene){ self->flame, tl_tree_state_get_question (self->state)->matches,
                                   find_selected (self), self->hovered, get_scroll_y (self) });
}

static void
show_row (TlFlameView *self, guint row)
{
  self->wanted_row = row;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_answered (TlFlameView *self, TlTreeAnswer *answer)
{
  if (answer == NULL)
    return;

  self->hovered = NULL;
  g_clear_pointer (&self->flame, tl_flame_free);
  self->flame = g_steal_pointer (&answer->flame);
  if (self->flame == NULL)
    return;

  if (answer->target != NULL && find_selected (self) != NULL)
    show_row (self, find_selected (self)->row);
  else
    show_row (self, self->main_row != tl_flame_get_main_row (self->flame)
                        ? tl_flame_get_main_row (self->flame)
                        : TL_NONE);
  self->main_row = tl_flame_get_main_row (self->flame);
}

static void
pick (TlFlameView *self, const TlFlameBox *box)
{
  tl_tree_state_take_pick (self->state,
                           box != NULL ? tl_tree_pick_new (box->tree, box->node) : NULL);
}

static void
zoom_to_pick (TlFlameView *self)
{
  tl_tree_state_set_root (self->state, tl_tree_state_get_question (self->state)->from);
}

static void
on_pressed (TlFlameView *self, int n_press, double x, double y, GtkEventController *click)
{
  const TlFlameBox *box = find_at (self, x, y);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  pick (self, box);
  if (gdk_event_triggers_context_menu (gtk_event_controller_get_current_event (click)))
    g_signal_emit (self, menu_signal, 0, x, y);
  else if (n_press == 2 && box != NULL)
    zoom_to_pick (self);
}

static void
on_motion (TlFlameView *self, double x, double y)
{
  if (self->hovered != find_at (self, x, y))
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->hovered = find_at (self, x, y);
}

static void
on_leave (TlFlameView *self)
{
  on_motion (self, -1, -1);
}

/* The widest box of a row that overlaps `box`. */
static const TlFlameBox *
find_in_row (TlFlameView *self, guint row, const TlFlameBox *box)
{
  guint n_boxes;
  const TlFlameBox *boxes = tl_flame_get_row (self->flame, row, &n_boxes), *widest = NULL;
  double most = 0;

  for (guint i = 0; i < n_boxes; i++)
    {
      double overlap = MIN (boxes[i].end, box->end) - MAX (boxes[i].begin, box->begin);

      if (overlap > most + 1e-12 && boxes[i].node != TL_ROOT)
        {
          most = overlap;
          widest = &boxes[i];
        }
    }

  return widest;
}

static const TlFlameBox *
find_neighbour (TlFlameView *self, guint key)
{
  const TlFlameBox *box = find_selected (self), *row;
  guint n_boxes;

  if (box == NULL)
    {
      box = tl_flame_find_at (self->flame, tl_flame_get_main_row (self->flame), 0.5);
      return box != NULL && box->node == TL_ROOT ? find_in_row (self, box->row + 1, box) : box;
    }
  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    return find_in_row (self, key == GDK_KEY_Up ? box->row - 1 : box->row + 1, box);

  row = tl_flame_get_row (self->flame, box->row, &n_boxes);
  return key == GDK_KEY_Left ? MAX (box, row + 1) - 1 : MIN (box + 1, row + n_boxes - 1);
}

static gboolean
on_key_pressed (TlFlameView *self, guint key, guint code, GdkModifierType modifiers)
{
  const TlFlameBox *box = find_selected (self);
  g_autofree char *speech = NULL;

  if (self->flame == NULL || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)))
    return GDK_EVENT_PROPAGATE;

  if (tl_context_menu_is_key (key, modifiers) && box != NULL)
    g_signal_emit (self, menu_signal, 0, box->begin * gtk_widget_get_width (GTK_WIDGET (self)),
                   (box->row + 1.0) * TL_FLAME_ROW_HEIGHT - get_scroll_y (self));
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    zoom_to_pick (self);
  else if (key < GDK_KEY_Left || key > GDK_KEY_Down)
    return GDK_EVENT_PROPAGATE;
  else if ((box = find_neighbour (self, key)) != NULL)
    {
      speech = tl_flame_describe (self->flame, box);
      pick (self, box);
      show_row (self, box->row);
      tl_painted_announce (TL_PAINTED (self), speech);
    }

  return GDK_EVENT_STOP;
}

static gboolean
tl_flame_view_query_tooltip (GtkWidget *widget,
                             int x,
                             int y,
                             gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
  TlFlameView *self = TL_FLAME_VIEW (widget);
  const TlFlameBox *box = by_keyboard ? find_selected (self) : find_at (self, x, y);
  g_autofree char *text = box != NULL ? tl_flame_describe (self->flame, box) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
tl_flame_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TlFlameView *self = TL_FLAME_VIEW (widget);
  GtkAdjustment *adjustment = tl_scrolling_get (self, GTK_ORIENTATION_VERTICAL);
  guint n_rows = self->flame != NULL ? tl_flame_get_n_rows (self->flame) : 0;
  int y = tl_scrolling_configure (self, GTK_ORIENTATION_VERTICAL,
                                  (int) n_rows * TL_FLAME_ROW_HEIGHT, height);
  double top = (double) self->wanted_row * TL_FLAME_ROW_HEIGHT;

  tl_scrolling_configure (self, GTK_ORIENTATION_HORIZONTAL, width, width);
  if (self->wanted_row < n_rows && (top < y || top + 2 * TL_FLAME_ROW_HEIGHT > y + height))
    {
      g_signal_handlers_block_by_func (adjustment, gtk_widget_queue_allocate, self);
      gtk_adjustment_set_value (adjustment, top - height / 3.0);
      g_signal_handlers_unblock_by_func (adjustment, gtk_widget_queue_allocate, self);
    }

  self->wanted_row = TL_NONE;
  gtk_widget_queue_draw (widget);
}

static void
tl_flame_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_FLAME_VIEW (object)->flame, tl_flame_free);
  g_clear_object (&TL_FLAME_VIEW (object)->state);

  G_OBJECT_CLASS (tl_flame_view_parent_class)->finalize (object);
}

static void
tl_flame_view_class_init (TlFlameViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_flame_view_finalize;
  GTK_WIDGET_CLASS (klass)->query_tooltip = tl_flame_view_query_tooltip;
  GTK_WIDGET_CLASS (klass)->size_allocate = tl_flame_view_size_allocate;
  TL_PAINTED_CLASS (klass)->title = N_ ("Flame Graph");
  TL_PAINTED_CLASS (klass)->paint = tl_flame_view_paint;
  tl_scrolling_install (G_OBJECT_CLASS (klass));

  menu_signal = g_signal_new ("menu-wanted", TL_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                              NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
}

static void
tl_flame_view_init (TlFlameView *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  self->wanted_row = TL_NONE;
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}

void
tl_flame_view_set_state (TlFlameView *self, TlTreeState *state)
{
  self->state = g_object_ref (state);
  tl_watch (state, "answered", on_answered, self);
  tl_watch (state, "picked", gtk_widget_queue_draw, self);
}
