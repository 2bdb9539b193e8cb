#include "tl-tree-pane.h"

#include "tl-column-chooser.h"
#include "tl-query.h"
#include "tl-tree-columns.h"
#include "tl-tree-model.h"
#include "tl-units.h"

#include <glib/gi18n.h>

typedef struct
{
  TlCallPaths *paths; /* NULL until the first answer */
  TlTotals *totals;   /* NULL if the selection has changed */
  TlTreeOrder order;
  TlOpenings *openings;
} Request;

struct _TlTreePane
{
  AdwBin parent_instance;

  GtkColumnView *view;
  GtkSingleSelection *selection;
  GtkStack *stack;
  GtkLabel *placeholder;
  GtkLabel *note;
  GtkSpinner *spinner;
  GMenu *sort_columns;
  GtkMenuButton *columns_button;
  TlColumnChooser *chooser;

  TlTrace *trace;
  GSimpleActionGroup *actions;
  TlTreeModel *model;
  TlQuery *query;
  TlOpenings *openings;
  TlTreeOrder order;
  gboolean totals_are_stale;
  gboolean is_setting_order;
  guint focus_tick;
};

G_DEFINE_FINAL_TYPE (TlTreePane, tl_tree_pane, ADW_TYPE_BIN)

static void
free_request (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->paths, tl_call_paths_unref);
  g_clear_pointer (&request->totals, tl_totals_unref);
  tl_openings_free (request->openings);
  g_free (request);
}

static gpointer
build_rows (TlTrace *trace,
            const TlFilter *filter,
            gconstpointer data,
            GCancellable *cancellable,
            GError **error)
{
  const Request *request = data;
  g_autoptr (TlCallPaths) paths = request->paths != NULL ? tl_call_paths_ref (request->paths)
                                                         : tl_call_paths_new (trace, error);
  g_autoptr (TlTotals) totals = NULL;

  if (paths != NULL)
    totals = request->totals != NULL ? tl_totals_ref (request->totals)
                                     : tl_totals_new (paths, filter, cancellable, error);
  return totals != NULL
             ? tl_tree_rows_new (totals, &request->order, request->openings, cancellable, error)
             : NULL;
}

static const TlTreeRows *
get_rows (TlTreePane *self)
{
  return tl_tree_model_get_rows (self->model);
}

static const TlTreeNode *
get_node (TlTreePane *self, guint row)
{
  return tl_call_tree_get_node (tl_tree_rows_get_tree (get_rows (self)),
                                tl_tree_rows_get_node (get_rows (self), row));
}

static void
rebuild (TlTreePane *self)
{
  TlTotals *totals = get_rows (self) != NULL
                         ? tl_call_tree_get_totals (tl_tree_rows_get_tree (get_rows (self)))
                         : NULL;
  Request *request = g_new (Request, 1);

  *request = (Request){ totals != NULL ? tl_call_paths_ref (totals->paths) : NULL,
                        totals != NULL && !self->totals_are_stale ? tl_totals_ref (totals) : NULL,
                        self->order, tl_openings_copy (self->openings) };
  gtk_spinner_start (self->spinner);
  tl_query_ask (self->query, request);
}

static void
on_selection_changed (TlTreePane *self)
{
  self->totals_are_stale = TRUE;
  rebuild (self);
}

/* GTK 4.8 has no call to scroll to a row or focus it, so these two reach into the view's list. */
static GtkWidget *
get_list (TlTreePane *self)
{
  GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->view));

  while (child != NULL && !GTK_IS_LIST_VIEW (child))
    child = gtk_widget_get_next_sibling (child);
  return child;
}

static gboolean
focus_selected_row (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TlTreePane *self = TL_TREE_PANE (widget);
  GtkWidget *row = gtk_widget_get_first_child (get_list (self));

  while (row != NULL && !(gtk_widget_get_state_flags (row) & GTK_STATE_FLAG_SELECTED))
    row = gtk_widget_get_next_sibling (row);
  if (row != NULL)
    gtk_widget_grab_focus (row);

  self->focus_tick = 0;
  return G_SOURCE_REMOVE;
}

static void
go_to_row (TlTreePane *self, guint row, gboolean take_focus)
{
  if (row >= g_list_model_get_n_items (G_LIST_MODEL (self->model)))
    tl_tree_model_finish_growing (self->model);

  gtk_single_selection_set_selected (self->selection, row);
  gtk_widget_activate_action (get_list (self), "list.scroll-to-item", "u", row);
  if (take_focus && self->focus_tick == 0)
    self->focus_tick =
        gtk_widget_add_tick_callback (GTK_WIDGET (self), focus_selected_row, NULL, NULL);
}

static void
go_to_top (TlTreePane *self)
{
  gtk_single_selection_set_selected (self->selection, GTK_INVALID_LIST_POSITION);
  gtk_widget_activate_action (get_list (self), "list.scroll-to-item", "u", 0);
}

static void
describe_totals (TlTreePane *self, const TlTreeRows *rows)
{
  const TlTotals *totals = tl_call_tree_get_totals (tl_tree_rows_get_tree (rows));
  g_autoptr (GString) text =
      g_string_new (tl_tree_rows_were_limited (rows) ? _ ("Too many rows to expand them all") : "");

  for (guint id = 0; id < totals->n_metrics; id++)
    {
      const TlMetric *metric = tl_trace_get_metric (totals->paths->trace, id);

      if (totals->costs[id] != NULL && metric->source != TL_METRIC_STATED
          && tl_tree_columns_has_metric (self->view, id))
        g_string_append_printf (
            text, "%s%s %s", text->len > 0 ? "  ·  " : "", metric->title,
            tl_format_value (tl_totals_get (totals, id, TL_ROOT).inclusive, metric->unit).text);
    }

  if (text->len > 0 && tl_trace_get_heap (totals->paths->trace)->is_sampled)
    g_string_append_printf (text, "  ·  %s", _ ("estimated from samples"));
  if (*tl_derived_get_problems (totals->derived) != NULL)
    g_string_prepend (g_string_prepend (text, text->len > 0 ? "  ·  " : ""),
                      *tl_derived_get_problems (totals->derived));
  gtk_label_set_text (self->note, text->str);
}

static void
update_columns (TlTreePane *self)
{
  if (get_rows (self) != NULL)
    {
      tl_tree_columns_hide_empty (self->view, tl_tree_rows_get_tree (get_rows (self)));
      describe_totals (self, get_rows (self));
    }

  tl_tree_columns_fill_menu (self->view, self->sort_columns, "tree.sort");
}

static void
on_rows_built (gpointer owner, gpointer rows, const GError *error)
{
  TlTreePane *self = owner;
  TlTreeItem *selected = gtk_single_selection_get_selected_item (self->selection);
  gboolean had_focus =
      (gtk_widget_get_state_flags (GTK_WIDGET (self->view)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
  guint row =
      selected != NULL && rows != NULL ? tl_tree_rows_find_key (rows, selected->node.key) : TL_NONE;
  gboolean has_rows = rows != NULL && tl_tree_rows_get_length (rows) > 0;

  gtk_spinner_stop (self->spinner);
  gtk_label_set_text (self->placeholder,
                      rows != NULL ? _ ("Nothing was recorded here") : error->message);
  gtk_stack_set_visible_child_name (self->stack, has_rows ? "rows" : "placeholder");
  if (rows == NULL)
    return;

  self->totals_are_stale = FALSE;
  tl_tree_model_take_rows (self->model, rows);
  update_columns (self);
  if (row != TL_NONE || (has_rows && had_focus))
    go_to_row (self, row != TL_NONE ? row : 0, had_focus);
  else if (has_rows)
    go_to_top (self);
}

static const TlQueryKind rows_query = { build_rows, on_rows_built, free_request,
                                        (GDestroyNotify) tl_tree_rows_free };

static void
set_state (TlTreePane *self, const char *action, GVariant *state)
{
  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), action)), state);
}

static void
set_order (TlTreePane *self, const TlTreeOrder *order)
{
  self->order = *order;
  self->is_setting_order = TRUE;
  tl_tree_columns_set_order (self->view, &self->order);
  tl_tree_columns_get_order (self->view, &self->order);
  self->is_setting_order = FALSE;

  set_state (
      self, "direction",
      g_variant_new_string (self->order.direction == TL_TOP_DOWN ? "top-down" : "bottom-up"));
  set_state (self, "sort", g_variant_new ("(ub)", self->order.metric, self->order.by_exclusive));
  set_state (self, "ascending", g_variant_new_boolean (self->order.ascending));
  rebuild (self);
}

/* Whoever sorts by a new column wants its heaviest rows, which have to be at the top. */
static void
sort_by (TlTreePane *self, guint metric, gboolean by_exclusive)
{
  gtk_single_selection_set_selected (self->selection, GTK_INVALID_LIST_POSITION);
  set_order (self,
             &(TlTreeOrder){ self->order.direction, metric, by_exclusive, metric == TL_NONE });
}

static void
on_header_clicked (TlTreePane *self)
{
  TlTreeOrder order = self->order;

  if (self->is_setting_order || !tl_tree_columns_get_order (self->view, &order))
    return;

  if (order.metric != self->order.metric || order.by_exclusive != self->order.by_exclusive)
    sort_by (self, order.metric, order.by_exclusive);
  else
    set_order (self, &order);
}

static void
set_open (TlTreePane *self, guint row, TlOpenState state)
{
  if (row >= g_list_model_get_n_items (G_LIST_MODEL (self->model))
      || !get_node (self, row)->has_children)
    return;

  tl_openings_set (self->openings, get_node (self, row)->key, state);
  if (state != TL_OPEN_ALL)
    tl_tree_model_set_open (self->model, row, state == TL_OPEN_YES, self->openings);

  /* Rows that are under way would undo the change. */
  if (state == TL_OPEN_ALL || tl_query_is_running (self->query))
    rebuild (self);
}

static void
toggle_row (TlTreePane *self, guint row)
{
  if (row < g_list_model_get_n_items (G_LIST_MODEL (self->model)))
    set_open (self, row, tl_tree_rows_is_open (get_rows (self), row) ? TL_OPEN_NO : TL_OPEN_YES);
}

static void
step_out (TlTreePane *self, guint row)
{
  if (tl_tree_rows_is_open (get_rows (self), row))
    set_open (self, row, TL_OPEN_NO);
  else if (get_node (self, row)->depth > 1)
    go_to_row (self, tl_tree_rows_find_parent (get_rows (self), row), TRUE);
}

static void
step_in (TlTreePane *self, guint row)
{
  if (tl_tree_rows_is_open (get_rows (self), row))
    go_to_row (self, row + 1, TRUE);
  else
    set_open (self, row, TL_OPEN_YES);
}

static gboolean
on_key_pressed (TlTreePane *self, guint key, guint code, GdkModifierType modifiers)
{
  guint row = gtk_single_selection_get_selected (self->selection);
  gboolean is_right = key == GDK_KEY_Right,
           is_all = key == GDK_KEY_asterisk || key == GDK_KEY_KP_Multiply;

  if ((!is_right && !is_all && key != GDK_KEY_Left)
      || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)))
    return GDK_EVENT_PROPAGATE;

  if (row == GTK_INVALID_LIST_POSITION)
    go_to_row (self, 0, TRUE);
  else if (is_all || (is_right && (modifiers & GDK_SHIFT_MASK)))
    set_open (self, row, TL_OPEN_ALL);
  else if (is_right)
    step_in (self, row);
  else
    step_out (self, row);
  return GDK_EVENT_STOP;
}

static void
on_toggle (GSimpleAction *action, GVariant *row, gpointer self)
{
  toggle_row (self, g_variant_get_uint32 (row));
}

static void
on_expand_all (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TlTreePane *self = user_data;

  if (get_rows (self) == NULL)
    return;

  tl_openings_set (self->openings,
                   tl_call_tree_get_node (tl_tree_rows_get_tree (get_rows (self)), TL_ROOT)->key,
                   TL_OPEN_ALL);
  rebuild (self);
}

static void
on_collapse_all (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TlTreePane *self = user_data;

  tl_openings_free (self->openings);
  self->openings = tl_openings_new (0, FALSE);
  rebuild (self);
}

/* Bottom-up is read for where the cost itself lies, and top-down for what it lies under. */
static void
on_direction (GSimpleAction *action, GVariant *name, gpointer user_data)
{
  TlTreePane *self = user_data;
  TlTreeOrder order = self->order;

  order.direction =
      g_str_equal (g_variant_get_string (name, NULL), "bottom-up") ? TL_BOTTOM_UP : TL_TOP_DOWN;
  order.by_exclusive = order.direction == TL_BOTTOM_UP;
  if (order.direction != self->order.direction)
    set_order (self, &order);
}

static void
on_sort (GSimpleAction *action, GVariant *column, gpointer self)
{
  gboolean by_exclusive;
  guint metric;

  g_variant_get (column, "(ub)", &metric, &by_exclusive);
  if (metric == TL_NONE || metric < tl_trace_get_n_metrics (TL_TREE_PANE (self)->trace))
    sort_by (self, metric, by_exclusive);
}

static void
on_column (GSimpleAction *action, GVariant *choice, gpointer user_data)
{
  TlTreePane *self = user_data;
  gboolean is_chosen;
  guint metric;

  g_variant_get (choice, "(ub)", &metric, &is_chosen);
  if (metric >= tl_trace_get_n_metrics (self->trace))
    return;

  if (!is_chosen && metric == self->order.metric)
    {
      guint other = 0;

      while (other < tl_trace_get_n_metrics (self->trace)
             && (other == metric || !tl_tree_columns_has_metric (self->view, other)))
        other++;
      sort_by (self, other < tl_trace_get_n_metrics (self->trace) ? other : TL_NONE,
               self->order.by_exclusive);
    }

  tl_tree_columns_set_metric (self->view, self->trace, metric, is_chosen);
  update_columns (self);
}

static void
on_choose_columns (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_menu_button_popup (TL_TREE_PANE (self)->columns_button);
}

static void
on_ascending (GSimpleAction *action, GVariant *state, gpointer user_data)
{
  TlTreeOrder order = TL_TREE_PANE (user_data)->order;

  order.ascending = g_variant_get_boolean (state);
  set_order (user_data, &order);
}

static gboolean
tl_tree_pane_grab_focus (GtkWidget *widget)
{
  TlTreePane *self = TL_TREE_PANE (widget);
  guint row = gtk_single_selection_get_selected (self->selection);

  if (g_list_model_get_n_items (G_LIST_MODEL (self->model)) == 0)
    return FALSE;

  go_to_row (self, row != GTK_INVALID_LIST_POSITION ? row : 0, TRUE);
  return TRUE;
}

static void
tl_tree_pane_dispose (GObject *object)
{
  TlTreePane *self = TL_TREE_PANE (object);

  self->is_setting_order = TRUE;
  g_clear_pointer (&self->query, tl_query_free);
  g_clear_pointer (&self->openings, tl_openings_free);
  g_clear_object (&self->actions);
  g_clear_object (&self->model);
  g_clear_object (&self->trace);
  gtk_widget_dispose_template (GTK_WIDGET (self), TL_TYPE_TREE_PANE);

  G_OBJECT_CLASS (tl_tree_pane_parent_class)->dispose (object);
}

static void
tl_tree_pane_class_init (TlTreePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_tree_pane_dispose;
  widget_class->grab_focus = tl_tree_pane_grab_focus;

  g_type_ensure (TL_TYPE_COLUMN_CHOOSER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-tree-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, view);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, selection);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, stack);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, placeholder);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, note);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, spinner);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, sort_columns);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, columns_button);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, chooser);
  gtk_widget_class_bind_template_callback (widget_class, toggle_row);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
tl_tree_pane_init (TlTreePane *self)
{
  static const GActionEntry actions[] = {
    { .name = "toggle", .activate = on_toggle, .parameter_type = "u" },
    { .name = "expand-all", .activate = on_expand_all },
    { .name = "collapse-all", .activate = on_collapse_all },
    { .name = "direction",
      .parameter_type = "s",
      .state = "'top-down'",
      .change_state = on_direction },
    { .name = "sort", .parameter_type = "(ub)", .state = "(@u 0, false)", .change_state = on_sort },
    { .name = "column", .activate = on_column, .parameter_type = "(ub)" },
    { .name = "choose-columns", .activate = on_choose_columns },
    { .name = "ascending", .state = "false", .change_state = on_ascending },
  };

  self->model = tl_tree_model_new ();
  self->openings = tl_openings_new (0, TRUE);
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "tree", G_ACTION_GROUP (self->actions));

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_single_selection_set_model (self->selection, G_LIST_MODEL (self->model));
}

void
tl_tree_pane_set_document (TlTreePane *self, TlDocument *document)
{
  TlTrace *trace = tl_document_get_trace (document);

  self->trace = g_object_ref (trace);
  tl_tree_columns_add (self->view, trace);
  tl_column_chooser_set_view (self->chooser, self->view, trace);
  update_columns (self);

  self->query = tl_query_new (&rows_query, document, self);
  g_signal_connect_object (gtk_column_view_get_sorter (self->view), "changed",
                           G_CALLBACK (on_header_clicked), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tl_document_get_selection (document), "changed",
                           G_CALLBACK (on_selection_changed), self, G_CONNECT_SWAPPED);
  sort_by (self, tl_trace_get_main_metric (trace), FALSE);
}
