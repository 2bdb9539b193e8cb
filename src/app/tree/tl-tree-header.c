#include "tl-tree-header.h"

#include "tl-context-menu.h"

#include <glib/gi18n.h>
#include <math.h>

#define EDGE_WIDTH 5
#define LEAST_DRAG 8
#define RESIZE_STEP 16

struct _TlTreeHeader
{
  GtkWidget parent_instance;

  TlTreeState *state;
  TlTreeColumns *columns;
  GPtrArray *buttons; /* by column */

  guint held; /* the column that is dragged, or TL_NONE */
  gboolean holds_edge;
  int held_width;
};

G_DEFINE_FINAL_TYPE (TlTreeHeader, tl_tree_header, GTK_TYPE_WIDGET)

static const TlTreeColumn *
get_column (TlTreeHeader *self, guint index)
{
  return tl_tree_columns_get (self->columns, index);
}

static guint
find_button (TlTreeHeader *self, GtkWidget *button)
{
  guint index;

  return g_ptr_array_find (self->buttons, button, &index) ? index : TL_NONE;
}

static guint
find_sorted (TlTreeHeader *self)
{
  const TlTreeOrder *order = &tl_tree_state_get_question (self->state)->order;

  return tl_tree_columns_find (self->columns, order->metric, order->by_exclusive);
}

static void
on_clicked (TlTreeHeader *self, GtkWidget *button)
{
  guint index = find_button (self, button);

  if (index == find_sorted (self))
    tl_tree_state_set_ascending (self->state,
                                 !tl_tree_state_get_question (self->state)->order.ascending);
  else if (get_column (self, index)->metric != TL_COLUMN_SOURCE)
    tl_tree_state_sort (self->state, get_column (self, index)->metric,
                        get_column (self, index)->is_exclusive);
}

static void
add_button (TlTreeHeader *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", box, "has-frame", FALSE,
                                    "focus-on-click", FALSE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);

  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
  gtk_box_append (GTK_BOX (box), gtk_image_new ());
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_clicked), self);

  /* The function's title is on top, since the others scroll beneath it. */
  gtk_widget_insert_before (button, GTK_WIDGET (self),
                            self->buttons->len > 0 ? self->buttons->pdata[0] : NULL);
  g_ptr_array_add (self->buttons, button);
}

static void
update_button (TlTreeHeader *self, guint index, const char *icon_name)
{
  GtkWidget *button = self->buttons->pdata[index],
            *box = gtk_button_get_child (GTK_BUTTON (button));
  GtkLabel *label = GTK_LABEL (gtk_widget_get_first_child (box));
  GtkWidget *arrow = gtk_widget_get_last_child (box);
  const TlTreeColumn *column = get_column (self, index);
  gboolean has_values = tl_tree_column_has_values (column);
  g_autofree char *title = tl_tree_columns_dup_title (self->columns, index, "\n");
  g_autofree char *tooltip = g_strjoin (
      "\n", title,
      has_values
          ? tl_metric_set_get (tl_tree_state_get_metrics (self->state), column->metric)->description
          : NULL,
      NULL);

  gtk_widget_set_visible (arrow, icon_name != NULL);
  if (icon_name != NULL)
    gtk_image_set_from_icon_name (GTK_IMAGE (arrow), icon_name);
  if (g_strcmp0 (tooltip, gtk_widget_get_tooltip_text (button)) == 0)
    return;

  gtk_label_set_text (label, title);
  gtk_label_set_justify (label, has_values ? GTK_JUSTIFY_RIGHT : GTK_JUSTIFY_LEFT);
  gtk_widget_set_halign (box, has_values ? GTK_ALIGN_END : GTK_ALIGN_START);
  gtk_widget_set_tooltip_text (button, tooltip);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  -1);
}

static void
update (TlTreeHeader *self)
{
  guint n_columns = tl_tree_columns_get_length (self->columns), sorted = find_sorted (self);
  const char *arrow = tl_tree_state_get_question (self->state)->order.ascending
                          ? "pan-up-symbolic"
                          : "pan-down-symbolic";

  if (self->buttons->len > n_columns)
    g_ptr_array_set_size (self->buttons, (int) n_columns);
  while (self->buttons->len < n_columns)
    add_button (self);

  for (guint i = 0; i < n_columns; i++)
    update_button (self, i, i == sorted ? arrow : NULL);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static gboolean
focus_column (TlTreeHeader *self, guint index)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "table.show-column", "u", index);
  gtk_widget_set_child_visible (self->buttons->pdata[index], TRUE);
  return gtk_widget_grab_focus (self->buttons->pdata[index]);
}

static GMenu *
add_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}

static void
add_metric_items (TlTreeHeader *self, GMenu *menu, guint metric)
{
  const char *const names[TL_N_STATISTICS] = { NULL, _ ("Add Minimum Across Ranks"), _ ("Add Mean"),
                                               _ ("Add Maximum"), _ ("Add Imbalance") };
  const TlAddedMetric *added =
      tl_metric_set_get_added (tl_tree_state_get_metrics (self->state), metric);
  GMenu *section = add_section (menu);

  for (guint statistic = TL_STATISTIC_MINIMUM; statistic < TL_N_STATISTICS; statistic++)
    tl_menu_append_text (section, names[statistic], "tree.statistic",
                         g_variant_new ("(uu)", metric, statistic));

  section = add_section (menu);
  if (added != NULL && added->statistic == TL_STATISTIC_NONE)
    tl_menu_append_text (section, _ ("Edit Formula…"), "tree.formula", g_variant_new ("u", metric));
  if (added != NULL)
    tl_menu_append_text (section, _ ("Remove Metric"), "tree.remove-metric",
                         g_variant_new ("u", metric));
}

static void
show_menu (TlTreeHeader *self, guint index, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  GMenu *section = add_section (menu);

  if (index != TL_NONE && index > 0)
    {
      guint before = tl_tree_columns_step (self->columns, index, -1),
            after = tl_tree_columns_step (self->columns, index, 1);

      if (before > 0)
        tl_menu_append_text (section, _ ("Move Left"), "tree.move-column",
                             g_variant_new ("(uu)", index, before));
      if (after > index)
        tl_menu_append_text (section, _ ("Move Right"), "tree.move-column",
                             g_variant_new ("(uu)", index, after));
      tl_menu_append_text (section, _ ("Hide Column"), "tree.hide-column",
                           g_variant_new ("u", index));
      if (tl_tree_column_has_values (get_column (self, index)))
        add_metric_items (self, menu, get_column (self, index)->metric);
    }

  tl_menu_append_text (section, _ ("Choose Columns…"), "tree.choose-columns", NULL);
  tl_context_menu_show (self, G_MENU_MODEL (menu), x, y);
}

static void
on_secondary_click (TlTreeHeader *self, int n_press, double x, double y)
{
  show_menu (self, tl_tree_columns_find_at (self->columns, x), x, y);
}

static gboolean
on_key_pressed (TlTreeHeader *self, guint key, guint code, GdkModifierType modifiers)
{
  guint index = find_button (self, gtk_widget_get_focus_child (GTK_WIDGET (self))), next;
  int step = key == GDK_KEY_Left ? -1 : key == GDK_KEY_Right;

  if (index != TL_NONE && tl_context_menu_is_key (key, modifiers))
    {
      show_menu (self, index, get_column (self, index)->x,
                 gtk_widget_get_height (GTK_WIDGET (self)));
      return GDK_EVENT_STOP;
    }
  if (index == TL_NONE || step == 0 || (modifiers & GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;

  next = tl_tree_columns_step (self->columns, index, step);
  if (modifiers & GDK_SHIFT_MASK)
    tl_tree_columns_resize (self->columns, index,
                            get_column (self, index)->width + step * RESIZE_STEP);
  else if (!(modifiers & GDK_CONTROL_MASK))
    index = next;
  else if (index > 0 && next > 0)
    {
      tl_tree_columns_move (self->columns, index, next);
      index = next;
    }

  focus_column (self, index);
  return GDK_EVENT_STOP;
}

/* The column that ends near `x`, or TL_NONE. */
static guint
find_edge (TlTreeHeader *self, double x)
{
  guint index = tl_tree_columns_find_at (self->columns, x - EDGE_WIDTH);

  return index != tl_tree_columns_find_at (self->columns, x + EDGE_WIDTH) ? index : TL_NONE;
}

static void
on_motion (TlTreeHeader *self, double x)
{
  gboolean is_at_edge = self->held != TL_NONE ? self->holds_edge : find_edge (self, x) != TL_NONE;

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), is_at_edge ? "col-resize" : NULL);
}

static void
on_drag_begin (TlTreeHeader *self, double x, double y, GtkGesture *gesture)
{
  self->holds_edge = find_edge (self, x) != TL_NONE;
  self->held = self->holds_edge ? find_edge (self, x) : tl_tree_columns_find_at (self->columns, x);
  if (!self->holds_edge)
    return;

  self->held_width = get_column (self, self->held)->width;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

/* A column changes places only if it then lies under the pointer, or it would swap to and fro. */
static void
drag_column (TlTreeHeader *self, double x)
{
  guint index = MIN (tl_tree_columns_find_at (self->columns, x), self->buttons->len - 1);
  const TlTreeColumn *other = get_column (self, index);
  int width = get_column (self, self->held)->width;

  if (self->held > 0 && index > 0 && index != self->held
      && (index < self->held ? x < other->x + width : x >= other->x + other->width - width))
    {
      tl_tree_columns_move (self->columns, self->held, index);
      self->held = index;
    }
}

static void
on_drag_update (TlTreeHeader *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;

  if (self->held >= self->buttons->len)
    return;

  if (self->holds_edge)
    {
      tl_tree_columns_resize (self->columns, self->held, self->held_width + (int) dx);
      return;
    }

  if (fabs (dx) >= LEAST_DRAG)
    gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  drag_column (self, x + dx);
}

static void
on_drag_end (TlTreeHeader *self)
{
  self->held = TL_NONE;
}

static gboolean
tl_tree_header_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return gtk_widget_get_focus_child (widget) == NULL && focus_column (TL_TREE_HEADER (widget), 0);
}

/* One title of two lines is as high as all, and measuring hundreds would take long. */
static void
tl_tree_header_measure (GtkWidget *widget,
                        GtkOrientation orientation,
                        int for_size,
                        int *minimum,
                        int *natural,
                        int *minimum_baseline,
                        int *natural_baseline)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, "X\nX");

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    return;

  pango_layout_get_pixel_size (layout, NULL, minimum);
  *natural = *minimum += 6;
}

static void
tl_tree_header_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TlTreeHeader *self = TL_TREE_HEADER (widget);

  for (guint i = 0; i < self->buttons->len; i++)
    {
      GtkWidget *button = self->buttons->pdata[i];
      gboolean is_shown =
          tl_tree_columns_is_in_sight (self->columns, i) || gtk_widget_is_focus (button);
      GtkRequisition least;

      gtk_widget_set_child_visible (button, is_shown);
      if (!is_shown)
        continue;

      gtk_widget_get_preferred_size (button, &least, NULL);
      gtk_widget_size_allocate (button,
                                &(GtkAllocation){ get_column (self, i)->x, 0,
                                                  MAX (get_column (self, i)->width, least.width),
                                                  MAX (height, least.height) },
                                -1);
    }
}

static void
tl_tree_header_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TlTreeHeader *self = TL_TREE_HEADER (widget);

  gtk_widget_snapshot_child (widget, self->buttons->pdata[0], snapshot);
  gtk_snapshot_push_clip (snapshot, &GRAPHENE_RECT_INIT ((float) get_column (self, 0)->width, 0,
                                                         (float) gtk_widget_get_width (widget),
                                                         (float) gtk_widget_get_height (widget)));
  for (guint i = 1; i < self->buttons->len; i++)
    gtk_widget_snapshot_child (widget, self->buttons->pdata[i], snapshot);
  gtk_snapshot_pop (snapshot);
}

static void
tl_tree_header_dispose (GObject *object)
{
  g_clear_pointer (&TL_TREE_HEADER (object)->buttons, g_ptr_array_unref);
  g_clear_object (&TL_TREE_HEADER (object)->state);

  G_OBJECT_CLASS (tl_tree_header_parent_class)->dispose (object);
}

static void
tl_tree_header_class_init (TlTreeHeaderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_tree_header_dispose;
  widget_class->focus = tl_tree_header_focus;
  widget_class->measure = tl_tree_header_measure;
  widget_class->size_allocate = tl_tree_header_size_allocate;
  widget_class->snapshot = tl_tree_header_snapshot;
  gtk_widget_class_set_css_name (widget_class, "treeheader");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ROW);
}

static gpointer
add_controller (TlTreeHeader *self, gpointer controller, const char *signal, GCallback callback)
{
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

static void
tl_tree_header_init (TlTreeHeader *self)
{
  GtkGesture *drag =
      add_controller (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (on_drag_begin));

  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  gtk_gesture_single_set_button (
      add_controller (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_secondary_click)),
      GDK_BUTTON_SECONDARY);
  add_controller (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion));
  add_controller (self, gtk_event_controller_key_new (), "key-pressed",
                  G_CALLBACK (on_key_pressed));

  self->held = TL_NONE;
  self->buttons = g_ptr_array_new_with_free_func ((GDestroyNotify) gtk_widget_unparent);
}

GtkWidget *
tl_tree_header_new (TlTreeState *state)
{
  TlTreeHeader *self = g_object_new (TL_TYPE_TREE_HEADER, NULL);

  self->state = g_object_ref (state);
  self->columns = tl_tree_state_get_columns (state);
  tl_watch (state, "asked", update, self);
  tl_watch (self->columns, "changed", update, self);
  tl_watch (self->columns, "moved", gtk_widget_queue_allocate, self);
  update (self);
  return GTK_WIDGET (self);
}
