#include "tl-tree-table.h"

#include "tl-context-menu.h"
#include "tl-scrolling.h"
#include "tl-tree-header.h"
#include "tl-tree-row.h"

#include <glib/gi18n.h>

#define ROWS_AROUND_TARGET 4

struct _TlTreeTable
{
  GtkWidget parent_instance;

  GtkWidget *header;
  GtkWidget *list;
  GtkSingleSelection *selection; /* these two belong to the list */
  TlTreeModel *model;

  TlTreeState *state;
  gboolean is_replacing_rows;
  guint focus_tick;
  guint wanted_column; /* to be brought into sight at the next allocation, or TL_NONE */
  guint sorted_metric;
};

static guint menu_signal, leaf_signal;

static void tl_tree_table_scrollable_init (GtkScrollableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TlTreeTable,
                               tl_tree_table,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE,
                                                      tl_tree_table_scrollable_init))

static const TlTreeRows *
get_rows (TlTreeTable *self)
{
  return tl_tree_model_get_rows (self->model);
}

static guint
count_rows (TlTreeTable *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->model));
}

static const TlTreeNode *
get_node (TlTreeTable *self, guint row)
{
  return tl_call_tree_get_node (tl_tree_rows_get_tree (get_rows (self)),
                                tl_tree_rows_get_node (get_rows (self), row));
}

static void
on_selected (TlTreeTable *self)
{
  guint row = gtk_single_selection_get_selected (self->selection);

  if (!self->is_replacing_rows)
    tl_tree_state_take_pick (self->state, row < count_rows (self) ? tl_tree_pick_new (
                                              tl_tree_rows_get_tree (get_rows (self)),
                                              tl_tree_rows_get_node (get_rows (self), row))
                                                                  : NULL);
}

/* GTK 4.8 has no call to focus a row, so this reaches into the list. */
static GtkWidget *
find_selected_widget (TlTreeTable *self)
{
  GtkWidget *row = gtk_widget_get_first_child (self->list);

  while (row != NULL && !(gtk_widget_get_state_flags (row) & GTK_STATE_FLAG_SELECTED))
    row = gtk_widget_get_next_sibling (row);
  return row;
}

static gboolean
focus_selected_row (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TlTreeTable *self = TL_TREE_TABLE (widget);

  if (find_selected_widget (self) != NULL && gtk_widget_get_mapped (widget))
    gtk_widget_grab_focus (find_selected_widget (self));

  self->focus_tick = 0;
  return G_SOURCE_REMOVE;
}

static void
scroll_to (TlTreeTable *self, guint row)
{
  gtk_widget_activate_action (self->list, "list.scroll-to-item", "u", row);
}

static void
go_to_row (TlTreeTable *self, guint row, gboolean take_focus)
{
  if (row >= count_rows (self))
    tl_tree_model_finish_growing (self->model);

  gtk_single_selection_set_selected (self->selection, row);
  scroll_to (self, row);
  if (take_focus && self->focus_tick == 0)
    self->focus_tick =
        gtk_widget_add_tick_callback (GTK_WIDGET (self), focus_selected_row, NULL, NULL);
}

/* A row that was looked for should not end up at the very bottom. */
static void
show_rows_below (TlTreeTable *self, guint row)
{
  GtkAdjustment *adjustment = tl_scrolling_get (self, GTK_ORIENTATION_VERTICAL);
  double page = gtk_adjustment_get_page_size (adjustment);
  guint last = row + MIN (ROWS_AROUND_TARGET, (guint) (page / TL_TREE_ROW_HEIGHT / 3));

  last = MIN (last, count_rows (self) - 1);
  if ((last + 1.0) * TL_TREE_ROW_HEIGHT > gtk_adjustment_get_value (adjustment) + page)
    scroll_to (self, last);
}

static void
show_column (TlTreeTable *self, guint index)
{
  self->wanted_column = index;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
on_answered (TlTreeTable *self, TlTreeAnswer *answer)
{
  const TlTreeOrder *order = &tl_tree_state_get_question (self->state)->order;
  gboolean had_focus = (gtk_widget_get_state_flags (self->list) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;

  if (answer == NULL || answer->rows == NULL)
    return;

  self->is_replacing_rows = TRUE;
  tl_tree_model_take_rows (self->model, g_steal_pointer (&answer->rows));
  if (answer->row != TL_NONE || (had_focus && count_rows (self) > 0))
    {
      go_to_row (self, answer->row != TL_NONE ? answer->row : 0, had_focus);
    }
  else if (count_rows (self) > 0)
    {
      gtk_single_selection_set_selected (self->selection, GTK_INVALID_LIST_POSITION);
      scroll_to (self, 0);
    }

  if (answer->target != NULL && answer->row != TL_NONE)
    show_rows_below (self, answer->row);
  self->is_replacing_rows = FALSE;
  on_selected (self);

  if (self->sorted_metric != order->metric)
    show_column (self, tl_tree_columns_find (tl_tree_state_get_columns (self->state), order->metric,
                                             order->by_exclusive));
  self->sorted_metric = order->metric;
}

static void
set_open (TlTreeTable *self, guint row, TlOpenState state)
{
  gboolean is_quick =
      state == TL_OPEN_NO
      || (state == TL_OPEN_YES && !tl_tree_rows_is_slow_to_open (get_rows (self), row));

  if (!get_node (self, row)->has_children)
    return;

  /* The answer goes to the picked row, which then has to be this one. */
  if (!is_quick)
    gtk_single_selection_set_selected (self->selection, row);
  tl_tree_state_set_open (self->state, get_node (self, row)->key, state, is_quick);
  if (is_quick)
    tl_tree_model_set_open (self->model, row, state == TL_OPEN_YES,
                            tl_tree_state_get_question (self->state)->openings);
}

static void
toggle_row (TlTreeTable *self, guint row)
{
  if (row >= count_rows (self))
    return;

  if (get_node (self, row)->has_children)
    set_open (self, row, tl_tree_rows_is_open (get_rows (self), row) ? TL_OPEN_NO : TL_OPEN_YES);
  else
    g_signal_emit (self, leaf_signal, 0);
}

static void
step_out (TlTreeTable *self, guint row)
{
  guint parent = tl_tree_rows_find_parent (get_rows (self), row);

  if (tl_tree_rows_is_open (get_rows (self), row))
    set_open (self, row, TL_OPEN_NO);
  else if (parent != TL_NONE)
    go_to_row (self, parent, TRUE);
}

static void
step_in (TlTreeTable *self, guint row)
{
  if (tl_tree_rows_is_open (get_rows (self), row))
    go_to_row (self, row + 1, TRUE);
  else
    set_open (self, row, TL_OPEN_YES);
}

static void
ask_for_menu (TlTreeTable *self, GtkWidget *widget, double x, double y)
{
  gtk_widget_translate_coordinates (widget, GTK_WIDGET (self), x, y, &x, &y);
  g_signal_emit (self, menu_signal, 0, x, y);
}

static gboolean
on_key_pressed (TlTreeTable *self, guint key, guint code, GdkModifierType modifiers)
{
  GtkAdjustment *sideways = tl_scrolling_get (self, GTK_ORIENTATION_HORIZONTAL);
  guint row = gtk_single_selection_get_selected (self->selection);
  gboolean is_all = key == GDK_KEY_asterisk || key == GDK_KEY_KP_Multiply;
  int step = key == GDK_KEY_Left ? -1 : key == GDK_KEY_Right;

  if (tl_context_menu_is_key (key, modifiers) && find_selected_widget (self) != NULL)
    ask_for_menu (self, find_selected_widget (self), 2 * TL_TREE_ROW_HEIGHT, TL_TREE_ROW_HEIGHT);
  else if ((step == 0 && !is_all) || (modifiers & GDK_ALT_MASK) || count_rows (self) == 0)
    return GDK_EVENT_PROPAGATE;
  else if (modifiers & GDK_CONTROL_MASK)
    gtk_adjustment_set_value (sideways, gtk_adjustment_get_value (sideways)
                                            + step * gtk_adjustment_get_page_size (sideways) / 4);
  else if (row == GTK_INVALID_LIST_POSITION)
    go_to_row (self, 0, TRUE);
  else if (is_all || (step > 0 && (modifiers & GDK_SHIFT_MASK)))
    set_open (self, row, TL_OPEN_ALL);
  else
    (step > 0 ? step_in : step_out) (self, row);
  return GDK_EVENT_STOP;
}

static void
activate (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTreeTable *self = TL_TREE_TABLE (widget);
  double x, y;
  guint row;

  if (g_str_equal (action, "table.toggle"))
    {
      toggle_row (self, g_variant_get_uint32 (parameter));
    }
  else if (g_str_equal (action, "table.show-column"))
    {
      show_column (self, g_variant_get_uint32 (parameter));
    }
  else
    {
      g_variant_get (parameter, "(udd)", &row, &x, &y);
      gtk_single_selection_set_selected (self->selection, row);
      if (find_selected_widget (self) != NULL)
        gtk_widget_grab_focus (find_selected_widget (self));
      ask_for_menu (self, self->list, x, y);
    }
}

static void
on_setup (TlTreeTable *self, GtkListItem *item)
{
  gtk_list_item_set_child (item, tl_tree_row_new (self->state));
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *item, gpointer is_bound)
{
  tl_tree_row_set_item (TL_TREE_ROW (gtk_list_item_get_child (item)),
                        is_bound != NULL ? gtk_list_item_get_item (item) : NULL);
}

static gboolean
tl_tree_table_grab_focus (GtkWidget *widget)
{
  TlTreeTable *self = TL_TREE_TABLE (widget);
  guint row = gtk_single_selection_get_selected (self->selection);

  if (count_rows (self) > 0)
    go_to_row (self, row != GTK_INVALID_LIST_POSITION ? row : 0, TRUE);
  return count_rows (self) > 0;
}

static void
tl_tree_table_measure (GtkWidget *widget,
                       GtkOrientation orientation,
                       int for_size,
                       int *minimum,
                       int *natural,
                       int *minimum_baseline,
                       int *natural_baseline)
{
  gtk_widget_measure (TL_TREE_TABLE (widget)->header, orientation, -1, minimum, natural, NULL,
                      NULL);
}

static void
place_columns (TlTreeTable *self, int width)
{
  TlTreeColumns *columns = tl_tree_state_get_columns (self->state);
  GtkAdjustment *adjustment = tl_scrolling_get (self, GTK_ORIENTATION_HORIZONTAL);
  int whole = tl_tree_columns_lay_out (columns, width, (int) gtk_adjustment_get_value (adjustment));

  tl_tree_columns_lay_out (columns, width,
                           tl_scrolling_configure (self, GTK_ORIENTATION_HORIZONTAL, whole, width));
}

static void
scroll_to_wanted_column (TlTreeTable *self, int width)
{
  TlTreeColumns *columns = tl_tree_state_get_columns (self->state);
  GtkAdjustment *adjustment = tl_scrolling_get (self, GTK_ORIENTATION_HORIZONTAL);
  const TlTreeColumn *column = tl_tree_columns_get (columns, self->wanted_column);
  int shift = MIN (MAX (column->x + column->width - width, 0),
                   column->x - tl_tree_columns_get (columns, 0)->width);

  g_signal_handlers_block_by_func (adjustment, gtk_widget_queue_allocate, self);
  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment) + shift);
  g_signal_handlers_unblock_by_func (adjustment, gtk_widget_queue_allocate, self);
  place_columns (self, width);
}

static void
tl_tree_table_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TlTreeTable *self = TL_TREE_TABLE (widget);
  int header_height, least;

  place_columns (self, width);
  if (self->wanted_column > 0
      && self->wanted_column < tl_tree_columns_get_length (tl_tree_state_get_columns (self->state)))
    scroll_to_wanted_column (self, width);
  self->wanted_column = TL_NONE;

  gtk_widget_measure (self->header, GTK_ORIENTATION_VERTICAL, -1, &header_height, NULL, NULL, NULL);
  gtk_widget_measure (self->list, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  gtk_widget_size_allocate (self->header, &(GtkAllocation){ 0, 0, width, header_height }, -1);
  gtk_widget_size_allocate (
      self->list,
      &(GtkAllocation){ 0, header_height, MAX (width, least), MAX (height - header_height, 0) },
      -1);
}

static gboolean
tl_tree_table_get_border (GtkScrollable *scrollable, GtkBorder *border)
{
  border->top = (gint16) gtk_widget_get_height (TL_TREE_TABLE (scrollable)->header);
  return TRUE;
}

static void
tl_tree_table_scrollable_init (GtkScrollableInterface *iface)
{
  iface->get_border = tl_tree_table_get_border;
}

static void
tl_tree_table_dispose (GObject *object)
{
  TlTreeTable *self = TL_TREE_TABLE (object);

  self->is_replacing_rows = TRUE;
  g_clear_pointer (&self->header, gtk_widget_unparent);
  g_clear_pointer (&self->list, gtk_widget_unparent);
  g_clear_object (&self->state);

  G_OBJECT_CLASS (tl_tree_table_parent_class)->dispose (object);
}

static void
tl_tree_table_class_init (TlTreeTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_tree_table_dispose;
  widget_class->grab_focus = tl_tree_table_grab_focus;
  widget_class->measure = tl_tree_table_measure;
  widget_class->size_allocate = tl_tree_table_size_allocate;
  tl_scrolling_install (G_OBJECT_CLASS (klass));

  menu_signal = g_signal_new ("menu-wanted", TL_TYPE_TREE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                              NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
  leaf_signal = g_signal_new ("leaf-activated", TL_TYPE_TREE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL,
                              NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_install_action (widget_class, "table.toggle", "u", activate);
  gtk_widget_class_install_action (widget_class, "table.show-column", "u", activate);
  gtk_widget_class_install_action (widget_class, "table.menu", "(udd)", activate);
  gtk_widget_class_set_css_name (widget_class, "calltree");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TREE_GRID);
}

static void
tl_tree_table_init (TlTreeTable *self)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_signal_connect_swapped (factory, "setup", G_CALLBACK (on_setup), self);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), self);
  g_signal_connect (factory, "unbind", G_CALLBACK (on_bind), NULL);

  self->model = tl_tree_model_new ();
  self->selection = gtk_single_selection_new (G_LIST_MODEL (self->model));
  gtk_single_selection_set_autoselect (self->selection, FALSE);
  gtk_single_selection_set_can_unselect (self->selection, TRUE);
  tl_watch (self->selection, "notify::selected", on_selected, self);

  self->list = gtk_list_view_new (GTK_SELECTION_MODEL (self->selection), factory);
  gtk_widget_set_parent (self->list, GTK_WIDGET (self));
  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (toggle_row), self);
  g_object_bind_property (self, "vadjustment", self->list, "vadjustment", G_BINDING_DEFAULT);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (self->list, keys);

  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Call tree"), -1);
}

void
tl_tree_table_set_state (TlTreeTable *self, TlTreeState *state)
{
  self->state = g_object_ref (state);
  self->sorted_metric = tl_tree_state_get_question (state)->order.metric;
  self->header = tl_tree_header_new (state);
  gtk_widget_insert_before (self->header, GTK_WIDGET (self), self->list);

  tl_watch (state, "answered", on_answered, self);
  tl_watch (tl_tree_state_get_columns (state), "changed", gtk_widget_queue_allocate, self);
  tl_watch (tl_tree_state_get_columns (state), "wanted", show_column, self);
}

void
tl_tree_table_expand (TlTreeTable *self)
{
  const TlTreePick *root = tl_tree_state_get_question (self->state)->root;

  if (get_rows (self) != NULL)
    tl_tree_state_set_open (
        self->state,
        root != NULL
            ? root->node.key
            : tl_call_tree_get_node (tl_tree_rows_get_tree (get_rows (self)), TL_ROOT)->key,
        TL_OPEN_ALL, FALSE);
}
