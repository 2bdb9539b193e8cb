#include "tl-tree-pane.h"

#include "tl-column-chooser.h"
#include "tl-context-menu.h"
#include "tl-flame-view.h"
#include "tl-formula-editor.h"
#include "tl-row-finder.h"
#include "tl-save.h"
#include "tl-source-pane.h"
#include "tl-spread-pane.h"
#include "tl-tree-actions.h"
#include "tl-tree-chips.h"
#include "tl-tree-export.h"
#include "tl-tree-table.h"
#include "tl-units.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_TOTALS 8
#define MOST_METRICS_IN_MENU 40
#define SIDE_SHARE 0.45

struct _TlTreePane
{
  AdwBin parent_instance;

  GtkWidget *level_button;
  GtkMenuButton *metric_button;
  GMenu *metric_menu;
  GtkLabel *note;
  GtkMenuButton *columns_button;
  TlColumnChooser *chooser;
  GtkToggleButton *search_button;
  GtkToggleButton *source_button;
  GtkToggleButton *spread_button;
  GtkWidget *second_bar;
  GtkBox *chips;
  GtkEditable *search;
  GtkLabel *matches;
  GtkPaned *paned;
  GtkStack *stack;
  TlTreeTable *table;
  TlFlameView *flame;
  GtkLabel *placeholder;
  GtkStack *side;
  GMenuModel *row_menu;

  TlTreeState *state;
  TlQuery *exporter;
  TlQuery *finder;
};

G_DEFINE_FINAL_TYPE (TlTreePane, tl_tree_pane, ADW_TYPE_BIN)

static const TlTreeQuestion *
get_question (TlTreePane *self)
{
  return tl_tree_state_get_question (self->state);
}

static void
add_remark (GString *text, const char *remark)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? "  ·  " : "", remark);
}

static void
describe_totals (TlTreePane *self, gboolean was_limited)
{
  const TlTotals *totals = get_question (self)->totals;
  g_autoptr (GArray) ids = tl_tree_columns_list_metrics (tl_tree_state_get_columns (self->state));
  g_autoptr (GString) text = g_string_new (*tl_derived_get_problems (totals->derived));
  guint n_totals = 0;

  if (was_limited)
    add_remark (text, _ ("Too many rows to expand them all"));

  for (guint i = 0; i < ids->len && n_totals < MOST_TOTALS; i++)
    {
      guint id = g_array_index (ids, guint, i);
      const TlMetric *metric;

      if (id >= totals->n_metrics || !tl_totals_add_up (totals, id))
        continue;

      metric = tl_metric_set_get (totals->metrics, id);
      add_remark (text, metric->title);
      g_string_append_printf (
          text, " %s",
          tl_format_value (tl_totals_get (totals, id, TL_ROOT).inclusive, metric->unit).text);
      n_totals++;
    }

  if (n_totals > 0 && tl_trace_get_heap (totals->paths->trace)->is_sampled)
    add_remark (text, _ ("estimated from samples"));
  gtk_label_set_text (self->note, text->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->note), text->str);
}

static void
on_columns_changed (TlTreePane *self)
{
  g_autoptr (GArray) ids = tl_tree_columns_list_metrics (tl_tree_state_get_columns (self->state));

  g_menu_remove_all (self->metric_menu);
  for (guint i = 0; i < MIN (ids->len, MOST_METRICS_IN_MENU); i++)
    {
      guint id = g_array_index (ids, guint, i);

      tl_menu_append_text (self->metric_menu,
                           tl_metric_set_get (tl_tree_state_get_metrics (self->state), id)->title,
                           "tree.sort", g_variant_new ("(ub)", id, FALSE));
    }

  if (get_question (self)->totals != NULL)
    describe_totals (self, FALSE);
}

static void
describe_matches (TlTreePane *self, const TlTreeAnswer *answer)
{
  g_autofree char *share =
      /* Translators: how much of the total is spent in or below the rows that a search finds. */
      g_strdup_printf (_ ("%s of the total"),
                       tl_format_value (100 * answer->matched_share, TL_UNIT_PERCENT).text);

  gtk_label_set_text (self->matches, answer->matches == NULL || isnan (answer->matched_share) ? ""
                                     : answer->matched_share > 0 ? share
                                                                 : _ ("No matches"));
}

/* This comes before the views, which take the rows or the graph out of the answer. */
static void
on_answered (TlTreePane *self, const TlTreeAnswer *answer, const GError *error)
{
  gboolean had_focus =
      (gtk_widget_get_state_flags (GTK_WIDGET (self->stack)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
  const char *page = "placeholder";

  if (answer != NULL && answer->rows != NULL && tl_tree_rows_get_length (answer->rows) > 0)
    page = "rows";
  if (answer != NULL && answer->flame != NULL && tl_flame_get_n_rows (answer->flame) > 0)
    {
      page = "flame";
      gtk_menu_button_set_label (
          self->metric_button,
          tl_metric_set_get (answer->totals->metrics, tl_flame_get_metric (answer->flame))->title);
    }

  gtk_label_set_text (self->placeholder,
                      answer != NULL ? _ ("Nothing was recorded here") : error->message);
  if (!g_str_equal (page, gtk_stack_get_visible_child_name (self->stack)))
    {
      gtk_stack_set_visible_child_name (self->stack, page);
      if (had_focus)
        gtk_widget_grab_focus (GTK_WIDGET (self));
    }
  if (answer == NULL)
    return;

  describe_totals (self, answer->rows != NULL ? tl_tree_rows_were_limited (answer->rows)
                                              : tl_flame_was_limited (answer->flame));
  describe_matches (self, answer);
}

static void
update_controls (TlTreePane *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  TlTreeDirection direction = get_question (self)->order.direction;

  gtk_widget_set_visible (self->level_button, tl_direction_is_flat (direction));
  gtk_widget_set_visible (GTK_WIDGET (self->metric_button), direction == TL_MERGED);
  gtk_widget_action_set_enabled (widget, "tree.expand-all", direction != TL_MERGED);
  gtk_widget_action_set_enabled (widget, "tree.copy", direction != TL_MERGED);
  gtk_widget_action_set_enabled (
      widget, "tree.show-in-timeline",
      get_question (self)->from != NULL
          && tl_trace_has_times (tl_tree_state_get_metrics (self->state)->trace));
}

static void
update_second_bar (TlTreePane *self)
{
  gtk_widget_set_visible (self->second_bar,
                          gtk_toggle_button_get_active (self->search_button)
                              || gtk_widget_get_visible (GTK_WIDGET (self->chips)));
}

static void
on_search_toggled (TlTreePane *self)
{
  update_second_bar (self);
  if (gtk_toggle_button_get_active (self->search_button))
    {
      gtk_widget_grab_focus (GTK_WIDGET (self->search));
      return;
    }

  gtk_editable_set_text (self->search, "");
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_search_changed (TlTreePane *self)
{
  tl_tree_state_search (self->state, gtk_editable_get_text (self->search));
}

static void
on_search_activated (TlTreePane *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "tree.find", "i", 1);
}

static void
on_search_stopped (TlTreePane *self)
{
  gtk_toggle_button_set_active (self->search_button, FALSE);
}

static GtkWidget *
create_side (TlTreePane *self, GtkToggleButton *button)
{
#ifdef HAVE_SOURCEVIEW
  if (button == self->source_button)
    return tl_source_pane_new (self->state);
#endif
  return tl_spread_pane_new (self->state);
}

/* A side pane is made when it is first wanted. */
static void
on_side_toggled (TlTreePane *self, GtkToggleButton *button)
{
  GtkToggleButton *other =
      button == self->source_button ? self->spread_button : self->source_button;
  const char *name = button == self->source_button ? "source" : "spread";

  if (gtk_toggle_button_get_active (button))
    {
      if (gtk_stack_get_visible_child (self->side) == NULL)
        gtk_paned_set_position (
            self->paned, (int) ((1 - SIDE_SHARE) * gtk_widget_get_width (GTK_WIDGET (self))));
      if (gtk_stack_get_child_by_name (self->side, name) == NULL)
        gtk_stack_add_named (self->side, create_side (self, button), name);
      gtk_stack_set_visible_child_name (self->side, name);
      gtk_toggle_button_set_active (other, FALSE);
    }

  gtk_widget_set_visible (GTK_WIDGET (self->side), gtk_toggle_button_get_active (button)
                                                       || gtk_toggle_button_get_active (other));
}

static void
show_source (TlTreePane *self)
{
  if (gtk_widget_get_visible (GTK_WIDGET (self->source_button)))
    gtk_toggle_button_set_active (self->source_button, TRUE);
}

static void
toggle_side (TlTreePane *self, const char *name)
{
  GtkToggleButton *button =
      g_str_equal (name, "source") ? self->source_button : self->spread_button;

  if (gtk_widget_get_visible (GTK_WIDGET (button)))
    gtk_toggle_button_set_active (button, !gtk_toggle_button_get_active (button));
}

static void
on_menu_wanted (TlTreePane *self, double x, double y, GtkWidget *view)
{
  tl_context_menu_show (view, self->row_menu, x, y);
}

static void
export_to (GtkWidget *widget, GFile *file)
{
  tl_tree_export (TL_TREE_PANE (widget)->exporter, TL_TREE_PANE (widget)->state, file);
}

static void
activate (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTreePane *self = TL_TREE_PANE (widget);

  if (g_str_equal (action, "tree.toggle"))
    gtk_widget_activate_action_variant (GTK_WIDGET (self->table), "table.toggle", parameter);
  else if (g_str_equal (action, "tree.expand-all"))
    tl_tree_table_expand (self->table);
  else if (g_str_equal (action, "tree.choose-columns"))
    gtk_menu_button_popup (self->columns_button);
  else if (g_str_equal (action, "tree.formula"))
    tl_formula_editor_present (widget, self->state, g_variant_get_uint32 (parameter));
  else if (g_str_equal (action, "tree.copy"))
    export_to (widget, NULL);
  else if (g_str_equal (action, "tree.export"))
    tl_save_choose (widget, _ ("Export the Rows as CSV"), "call-tree.csv", export_to);
  else if (g_str_equal (action, "tree.show-in-timeline"))
    tl_row_finder_ask (self->finder, self->state);
  else if (g_str_equal (action, "tree.show-source"))
    show_source (self);
  else if (g_str_equal (action, "tree.show-distribution"))
    gtk_toggle_button_set_active (self->spread_button, TRUE);
  else if (g_str_equal (action, "tree.toggle-side"))
    toggle_side (self, g_variant_get_string (parameter, NULL));
  else if (gtk_toggle_button_get_active (self->search_button))
    gtk_widget_grab_focus (GTK_WIDGET (self->search));
  else
    gtk_toggle_button_set_active (self->search_button, TRUE);
}

static gboolean
tl_tree_pane_grab_focus (GtkWidget *widget)
{
  TlTreePane *self = TL_TREE_PANE (widget);
  GtkWidget *page = gtk_stack_get_visible_child (self->stack);

  return GTK_IS_SCROLLED_WINDOW (page)
         && gtk_widget_grab_focus (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (page)));
}

static void
on_map_changed (TlTreePane *self)
{
  if (self->state != NULL)
    tl_tree_state_set_paused (self->state, !gtk_widget_get_mapped (GTK_WIDGET (self)));
}

static void
tl_tree_pane_dispose (GObject *object)
{
  TlTreePane *self = TL_TREE_PANE (object);

  g_clear_pointer (&self->exporter, tl_query_free);
  g_clear_pointer (&self->finder, tl_query_free);
  if (self->state != NULL)
    g_object_run_dispose (G_OBJECT (self->state));
  gtk_widget_dispose_template (GTK_WIDGET (self), TL_TYPE_TREE_PANE);
  g_clear_object (&self->state);

  G_OBJECT_CLASS (tl_tree_pane_parent_class)->dispose (object);
}

static void
bind_template (GtkWidgetClass *widget_class)
{
  g_type_ensure (TL_TYPE_COLUMN_CHOOSER);
  g_type_ensure (TL_TYPE_FLAME_VIEW);
  g_type_ensure (TL_TYPE_TREE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/traceloom/Traceloom/tl-tree-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, level_button);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, metric_button);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, metric_menu);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, note);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, columns_button);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, chooser);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, search_button);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, source_button);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, spread_button);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, second_bar);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, chips);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, search);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, matches);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, paned);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, stack);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, table);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, flame);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, placeholder);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, side);
  gtk_widget_class_bind_template_child (widget_class, TlTreePane, row_menu);
  gtk_widget_class_bind_template_callback (widget_class, update_second_bar);
  gtk_widget_class_bind_template_callback (widget_class, on_search_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
  gtk_widget_class_bind_template_callback (widget_class, on_side_toggled);
  gtk_widget_class_bind_template_callback (widget_class, show_source);
  gtk_widget_class_bind_template_callback (widget_class, on_menu_wanted);
  gtk_widget_class_bind_template_callback (widget_class, on_map_changed);
}

static void
tl_tree_pane_class_init (TlTreePaneClass *klass)
{
  static const char *const actions[] = { "tree.expand-all",
                                         "tree.choose-columns",
                                         "tree.copy",
                                         "tree.export",
                                         "tree.show-in-timeline",
                                         "tree.show-source",
                                         "tree.show-distribution",
                                         "tree.search" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_tree_pane_dispose;
  widget_class->grab_focus = tl_tree_pane_grab_focus;
  bind_template (widget_class);

  gtk_widget_class_install_action (widget_class, "tree.toggle", "u", activate);
  gtk_widget_class_install_action (widget_class, "tree.formula", "u", activate);
  gtk_widget_class_install_action (widget_class, "tree.toggle-side", "s", activate);
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i], NULL, activate);
}

static void
tl_tree_pane_init (TlTreePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
#ifndef HAVE_SOURCEVIEW
  gtk_widget_set_visible (GTK_WIDGET (self->source_button), FALSE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "tree.show-source", FALSE);
#endif
}

void
tl_tree_pane_set_document (TlTreePane *self, TlDocument *document)
{
  GActionGroup *actions;

  self->state = tl_tree_state_new (document);
  self->exporter = tl_query_new (&tl_tree_export_query, document, self);
  self->finder = tl_query_new (&tl_row_finder_query, document, self);
  actions = tl_tree_actions_new (self->state);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "tree", actions);
  g_object_unref (actions);

  tl_watch (self->state, "answered", on_answered, self);
  tl_watch (self->state, "asked", update_controls, self);
  tl_watch (self->state, "picked", update_controls, self);
  tl_watch (tl_tree_state_get_columns (self->state), "changed", on_columns_changed, self);
  tl_tree_table_set_state (self->table, self->state);
  tl_flame_view_set_state (self->flame, self->state);
  tl_column_chooser_set_state (self->chooser, self->state);
  tl_tree_chips_bind (self->chips, self->state);
  on_columns_changed (self);
  update_controls (self);
}

TlTreeState *
tl_tree_pane_get_state (TlTreePane *self)
{
  return self->state;
}
