#include "tl-timeline-view-private.h"

#define EDGE_REACH 3
#define LEAST_DRAG 4

static TlArrangement *
get_arrangement (TlTimeline *self)
{
  return tl_document_get_arrangement (tl_timeline_get_document (self));
}

/* The subject that a row goes with, or 0. */
static guint64
get_subject (TlTimeline *self, guint row)
{
  for (; row < tl_timeline_layout_get_n_rows (self->layout); row--)
    if (tl_timeline_layout_get_row (self->layout, row)->subject != 0)
      return tl_timeline_layout_get_row (self->layout, row)->subject;

  return 0;
}

/* The focus follows the subject, or stays in its place if that is hidden. */
static void
finish (TlTimeline *self, guint64 subject)
{
  guint row;

  tl_document_rows_changed (tl_timeline_get_document (self));
  row = tl_timeline_layout_find_subject (self->layout, subject);
  tl_timeline_focus_row (self, (int) (row != TL_NONE ? row : self->focused_row));
}

static void
arrange (GtkWidget *widget, const char *action, GVariant *steps)
{
  TlTimeline *self = TL_TIMELINE (widget);
  TlArrangement *arrangement = get_arrangement (self);
  guint64 subject = get_subject (self, self->focused_row);
  TlRowChoice choice = tl_arrangement_get (arrangement, subject);

  if (subject == 0)
    return;

  if (g_str_equal (action, "row.pin"))
    {
      tl_arrangement_set_pinned (arrangement, subject, choice.pin == 0);
    }
  else if (g_str_equal (action, "row.move"))
    {
      tl_timeline_layout_swap (self->layout,
                               tl_timeline_layout_find_subject (self->layout, subject),
                               g_variant_get_int32 (steps) > 0, arrangement);
    }
  else
    {
      choice.is_hidden = g_str_equal (action, "row.hide");
      choice.size +=
          steps != NULL ? CLAMP (g_variant_get_int32 (steps), TL_LEAST_SIZE, TL_GREATEST_SIZE) : 0;
      tl_arrangement_set (arrangement, &choice);
    }

  finish (self, subject);
}

static void
open_menu (TlTimeline *self, int x, int y)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/io/github/traceloom/Traceloom/tl-row-menu.ui");
  GMenu *menu = G_MENU (gtk_builder_get_object (builder, "menu"));
  guint64 subject = get_subject (self, self->focused_row);

  if (subject == 0)
    return;

  /* The first section offers both to pin and to unpin. */
  g_menu_remove (G_MENU (gtk_builder_get_object (builder, "pinning")),
                 tl_arrangement_get (get_arrangement (self), subject).pin == 0);

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  self->menu = gtk_popover_menu_new_from_model (G_MENU_MODEL (menu));
  gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
  gtk_widget_set_halign (self->menu, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (self->menu), FALSE);
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &(GdkRectangle){ x, y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static void
open_menu_at_focus (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTimeline *self = TL_TIMELINE (widget);
  TlTimelineScene scene;

  if (tl_timeline_layout_get_n_rows (self->layout) == 0)
    return;

  tl_timeline_focus_row (self, (int) self->focused_row);
  scene = tl_timeline_make_scene (self);
  open_menu (self, TL_HEADER_WIDTH / 2,
             CLAMP (tl_timeline_scene_get_y (
                        &scene, tl_timeline_layout_get_row (self->layout, self->focused_row))
                        + TL_STRIP_HEIGHT,
                    0, scene.height - 1));
}

static void
on_secondary_press (TlTimeline *self, int n_press, double x, double y, GtkGesture *gesture)
{
  TlTimelineScene scene = tl_timeline_make_scene (self);
  guint row = tl_timeline_scene_find_row (&scene, y);

  if (row == TL_NONE)
    return;

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->focused_row = row;
  open_menu (self, (int) x, (int) y);
}

/* The row whose header's lower edge is at a point, or TL_NONE. */
static guint
find_edge (TlTimeline *self, double x, double y)
{
  TlTimelineScene scene = tl_timeline_make_scene (self);
  guint above = tl_timeline_scene_find_row (&scene, y - EDGE_REACH);

  return x < TL_HEADER_WIDTH && above != TL_NONE
                 && above != tl_timeline_scene_find_row (&scene, y + EDGE_REACH)
                 && tl_timeline_layout_get_row (self->layout, above)->kind != TL_ROW_HEADING
             ? above
             : TL_NONE;
}

static void
on_motion (TlTimeline *self, double x, double y, GtkEventController *motion)
{
  if (!(gtk_event_controller_get_current_event_state (motion)
        & (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK)))
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                     find_edge (self, x, y) != TL_NONE ? "row-resize" : NULL);
}

static void
on_drag_begin (TlTimeline *self, double x, double y, GtkEventController *gesture)
{
  TlTimelineScene scene = tl_timeline_make_scene (self);
  guint edge = find_edge (self, x, y),
        row = edge != TL_NONE ? edge : tl_timeline_scene_find_row (&scene, y);

  self->drag.subject =
      x < TL_HEADER_WIDTH
              && !(gtk_event_controller_get_current_event_state (gesture) & GDK_SHIFT_MASK)
          ? get_subject (self, row)
          : 0;
  if (self->drag.subject == 0)
    return;

  self->drag.resizes = edge != TL_NONE;
  self->drag.height = tl_timeline_layout_get_row (self->layout, row)->height;
  self->drag.size = tl_arrangement_get (get_arrangement (self), self->drag.subject).size;
  self->drag.last_dy = 0;
}

static void
resize_by_drag (TlTimeline *self, double dy)
{
  TlRowChoice choice = tl_arrangement_get (get_arrangement (self), self->drag.subject);

  choice.size = self->drag.size
                + (int) lround (log (MAX (self->drag.height + dy, 1) / self->drag.height)
                                / log (TL_SIZE_STEP));
  tl_arrangement_set (get_arrangement (self), &choice);
  tl_document_rows_changed (tl_timeline_get_document (self));
}

/* A row moves only the way that the pointer goes, or one beside a taller row would jump about. */
static void
move_by_drag (TlTimeline *self, double y, gboolean down)
{
  guint index;

  while ((index = tl_timeline_layout_find_subject (self->layout, self->drag.subject)) != TL_NONE)
    {
      TlTimelineScene scene = tl_timeline_make_scene (self);
      guint under = tl_timeline_scene_find_row (&scene, y);

      self->focused_row = index;
      if (under == TL_NONE || (down ? under <= index : under >= index)
          || get_subject (self, under) == self->drag.subject
          || (down
              && tl_timeline_layout_get_row (self->layout, under)->indent
                     > tl_timeline_layout_get_row (self->layout, index)->indent)
          || !tl_timeline_layout_swap (self->layout, index, down, get_arrangement (self)))
        return;

      tl_document_rows_changed (tl_timeline_get_document (self));
    }
}

static void
on_drag_update (TlTimeline *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x, y;

  if (self->drag.subject == 0 || fabs (dy - self->drag.last_dy) < LEAST_DRAG
      || !gtk_gesture_drag_get_start_point (gesture, &x, &y))
    return;

  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   self->drag.resizes ? "row-resize" : "grabbing");
  if (self->drag.resizes)
    resize_by_drag (self, dy);
  else
    move_by_drag (self, y + dy, dy > self->drag.last_dy);
  self->drag.last_dy = dy;
}

void
tl_row_actions_install (GtkWidgetClass *timeline_class)
{
  gtk_widget_class_install_action (timeline_class, "row.pin", NULL, arrange);
  gtk_widget_class_install_action (timeline_class, "row.hide", NULL, arrange);
  gtk_widget_class_install_action (timeline_class, "row.move", "i", arrange);
  gtk_widget_class_install_action (timeline_class, "row.resize", "i", arrange);
  gtk_widget_class_install_action (timeline_class, "row.menu", NULL, open_menu_at_focus);
}

void
tl_row_actions_start (TlTimeline *self)
{
  GtkGesture *click = gtk_gesture_click_new (), *drag = gtk_gesture_drag_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_secondary_press), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
}
