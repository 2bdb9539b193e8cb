#include "tl-tree-row.h"

#include "tl-name-cell.h"
#include "tl-row-text.h"

#define MOST_COLUMNS_SPOKEN 4

typedef struct
{
  GskRenderNode *node; /* NULL for a blank */
  int width;           /* 0 until it is drawn */
} Drawn;

struct _TlTreeRow
{
  GtkWidget parent_instance;

  TlTreeState *state;
  TlTreeColumns *columns;
  TlTreeItem *item;
  GArray *drawn; /* by column, so that scrolling sideways lays out no text again */
};

G_DEFINE_FINAL_TYPE (TlTreeRow, tl_tree_row, GTK_TYPE_WIDGET)

static void
clear_drawn (gpointer drawn)
{
  g_clear_pointer (&((Drawn *) drawn)->node, gsk_render_node_unref);
}

static void
redraw (TlTreeRow *self)
{
  g_array_set_size (self->drawn, 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_changed (TlTreeRow *self)
{
  g_autofree char *text = self->item != NULL ? tl_tree_row_describe (self) : NULL;

  if (text != NULL)
    gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
  redraw (self);
}

/* A metric that was just added has its column before the rows have its values. */
static gboolean
has_value (const TlTreeItem *item, const TlTreeColumn *column)
{
  return column->metric < item->metrics->n_metrics;
}

static double
get_value (const TlTreeItem *item, const TlTreeColumn *column)
{
  TlCost cost = item->values[column->metric].cost;

  return column->is_exclusive ? cost.exclusive : cost.inclusive;
}

static GskRenderNode *
draw_cell (TlTreeRow *self, const TlTreeColumn *column)
{
  const TlTreeSearch *matches = tl_tree_state_get_question (self->state)->matches;
  const TlTreeItem *item = self->item;
  TlCell cell = tl_cell_make (GTK_WIDGET (self), gtk_snapshot_new (), column->width,
                              gtk_widget_get_height (GTK_WIDGET (self)));
  g_autofree char *source =
      column->metric == TL_COLUMN_SOURCE ? tl_row_dup_source (item->trace, &item->node) : NULL;

  if (column->metric == TL_COLUMN_FUNCTION)
    tl_name_cell_snapshot (&cell, item,
                           matches != NULL && tl_tree_search_matches (matches, &item->node));
  else if (source != NULL)
    tl_cell_snapshot_remark (&cell, source);
  else if (has_value (item, column))
    tl_value_cell_snapshot (&cell, get_value (item, column), item->values[column->metric].total,
                            tl_metric_set_get (item->metrics, column->metric));
  return gtk_snapshot_free_to_node (cell.snapshot);
}

static void
snapshot_cell (TlTreeRow *self, GtkSnapshot *snapshot, guint index)
{
  const TlTreeColumn *column = tl_tree_columns_get (self->columns, index);
  Drawn *drawn = &g_array_index (self->drawn, Drawn, index);
  int left = index > 0 ? MAX (tl_tree_columns_get (self->columns, 0)->width - column->x, 0) : 0;

  if (drawn->width != column->width)
    {
      clear_drawn (drawn);
      *drawn = (Drawn){ draw_cell (self, column), column->width };
    }
  if (drawn->node == NULL)
    return;

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT ((float) column->x, 0));
  gtk_snapshot_push_clip (snapshot,
                          &GRAPHENE_RECT_INIT ((float) left, 0, (float) (column->width - left),
                                               (float) gtk_widget_get_height (GTK_WIDGET (self))));
  gtk_snapshot_append_node (snapshot, drawn->node);
  gtk_snapshot_pop (snapshot);
  gtk_snapshot_restore (snapshot);
}

static void
tl_tree_row_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TlTreeRow *self = TL_TREE_ROW (widget);

  g_array_set_size (self->drawn, tl_tree_columns_get_length (self->columns));
  for (guint i = 0; i < self->drawn->len && self->item != NULL; i++)
    if (tl_tree_columns_is_in_sight (self->columns, i))
      snapshot_cell (self, snapshot, i);
}

static void
tl_tree_row_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  GTK_WIDGET_CLASS (tl_tree_row_parent_class)->css_changed (widget, change);
  redraw (TL_TREE_ROW (widget));
}

static gboolean
tl_tree_row_query_tooltip (GtkWidget *widget,
                           int x,
                           int y,
                           gboolean by_keyboard,
                           GtkTooltip *tooltip)
{
  TlTreeRow *self = TL_TREE_ROW (widget);
  guint index = by_keyboard ? 0 : tl_tree_columns_find_at (self->columns, x);
  g_autofree char *text = NULL;

  if (self->item != NULL && index != TL_NONE
      && !tl_tree_column_has_values (tl_tree_columns_get (self->columns, index)))
    text = tl_row_describe (self->item->trace, &self->item->node);
  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
on_pressed (TlTreeRow *self, int n_press, double x, double y, GtkGesture *gesture)
{
  GdkEvent *event = gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (gesture));
  gboolean wants_menu = gdk_event_triggers_context_menu (event);

  if (self->item == NULL || (!wants_menu && !tl_name_cell_is_expander (self->item, x)))
    return;

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  if (wants_menu
      && gtk_widget_translate_coordinates (
          GTK_WIDGET (self), gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_LIST_VIEW), x, y,
          &x, &y))
    gtk_widget_activate_action (GTK_WIDGET (self), "table.menu", "(udd)", self->item->row, x, y);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "table.toggle", "u", self->item->row);
}

static void
tl_tree_row_finalize (GObject *object)
{
  TlTreeRow *self = TL_TREE_ROW (object);

  g_clear_object (&self->item);
  g_array_unref (self->drawn);
  g_object_unref (self->state);

  G_OBJECT_CLASS (tl_tree_row_parent_class)->finalize (object);
}

static void
tl_tree_row_class_init (TlTreeRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_tree_row_finalize;
  widget_class->snapshot = tl_tree_row_snapshot;
  widget_class->css_changed = tl_tree_row_css_changed;
  widget_class->query_tooltip = tl_tree_row_query_tooltip;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
tl_tree_row_init (TlTreeRow *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  self->drawn = g_array_new (FALSE, TRUE, sizeof (Drawn));
  g_array_set_clear_func (self->drawn, clear_drawn);

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, TL_TREE_ROW_HEIGHT);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

GtkWidget *
tl_tree_row_new (TlTreeState *state)
{
  TlTreeRow *self = g_object_new (TL_TYPE_TREE_ROW, NULL);

  self->state = g_object_ref (state);
  self->columns = tl_tree_state_get_columns (state);
  tl_watch (self->columns, "changed", on_changed, self);
  tl_watch (self->columns, "moved", gtk_widget_queue_draw, self);
  return GTK_WIDGET (self);
}

void
tl_tree_row_set_item (TlTreeRow *self, TlTreeItem *item)
{
  if (self->item != NULL)
    g_signal_handlers_disconnect_by_data (self->item, self);
  g_set_object (&self->item, item);
  if (item != NULL)
    tl_watch (item, "changed", on_changed, self);
  on_changed (self);
}

char *
tl_tree_row_describe (TlTreeRow *self)
{
  const TlTreeItem *item = self->item;
  g_autofree char *label = tl_row_dup_label (item->trace, &item->node);
  GString *text = g_string_new (label);

  for (guint i = 1, n_spoken = 0;
       i < tl_tree_columns_get_length (self->columns) && n_spoken < MOST_COLUMNS_SPOKEN; i++)
    {
      const TlTreeColumn *column = tl_tree_columns_get (self->columns, i);
      g_autofree char *title = NULL;
      TlNumber number;

      if (column->width == 0 || !has_value (item, column))
        continue;

      n_spoken++;
      title = tl_tree_columns_dup_title (self->columns, i, ", ");
      number = tl_row_format_value (get_value (item, column), item->values[column->metric].total,
                                    tl_metric_set_get (item->metrics, column->metric));
      if (*number.text != '\0')
        g_string_append_printf (text, ". %s: %s", title, number.text);
    }

  return g_string_free (text, FALSE);
}
