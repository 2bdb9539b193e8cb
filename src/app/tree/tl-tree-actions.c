#include "tl-tree-actions.h"

#include "tl-added-metrics.h"

#define STATE_KEY "tl-tree-state"

static const char *const direction_names[] = {
  [TL_TOP_DOWN] = "top-down",     [TL_BOTTOM_UP] = "bottom-up",           [TL_FLAT] = "flat",
  [TL_FLAT_FILES] = "flat-files", [TL_FLAT_FUNCTIONS] = "flat-functions", [TL_MERGED] = "flame",
};

static const TlEdit fold_edit = { TL_EDIT_FOLD, 0 };

static const TlTreeOrder *
get_order (TlTreeState *state)
{
  return &tl_tree_state_get_question (state)->order;
}

static TlTreePick *
get_pick (TlTreeState *state)
{
  return tl_tree_state_get_question (state)->from;
}

static gboolean
is_metric (TlTreeState *state, guint metric)
{
  return metric < tl_tree_state_get_metrics (state)->n_metrics;
}

static void
on_direction (GSimpleAction *action, GVariant *name, gpointer state)
{
  for (guint i = 0; i < G_N_ELEMENTS (direction_names); i++)
    if (g_str_equal (g_variant_get_string (name, NULL), direction_names[i]))
      tl_tree_state_set_direction (state, i);
}

static void
on_sort (GSimpleAction *action, GVariant *column, gpointer state)
{
  gboolean by_exclusive;
  guint metric;

  g_variant_get (column, "(ub)", &metric, &by_exclusive);
  if (metric == TL_NONE || is_metric (state, metric))
    tl_tree_state_sort (state, metric, by_exclusive);
}

static void
on_ascending (GSimpleAction *action, GVariant *ascending, gpointer state)
{
  tl_tree_state_set_ascending (state, g_variant_get_boolean (ascending));
}

static void
on_column (GSimpleAction *action, GVariant *choice, gpointer state)
{
  gboolean is_chosen;
  guint metric;

  g_variant_get (choice, "(ub)", &metric, &is_chosen);
  tl_tree_columns_choose (tl_tree_state_get_columns (state), &metric, 1, is_chosen);
}

static void
on_hide_column (GSimpleAction *action, GVariant *index, gpointer state)
{
  TlTreeColumns *columns = tl_tree_state_get_columns (state);

  if (g_variant_get_uint32 (index) < tl_tree_columns_get_length (columns))
    tl_tree_columns_remove (columns, g_variant_get_uint32 (index));
}

static void
on_move_column (GSimpleAction *action, GVariant *move, gpointer state)
{
  TlTreeColumns *columns = tl_tree_state_get_columns (state);
  guint from, to;

  g_variant_get (move, "(uu)", &from, &to);
  if (MAX (from, to) < tl_tree_columns_get_length (columns))
    tl_tree_columns_move (columns, from, to);
}

static void
on_statistic (GSimpleAction *action, GVariant *choice, gpointer state)
{
  TlMetricSet *old = tl_tree_state_get_metrics (state);
  g_autoptr (TlMetricSet) metrics = NULL;
  guint metric, statistic, id;

  g_variant_get (choice, "(uu)", &metric, &statistic);
  if (!is_metric (state, metric) || statistic == TL_STATISTIC_NONE || statistic >= TL_N_STATISTICS)
    return;

  metrics =
      tl_metric_set_new_with_statistic (old, tl_metric_set_get_base (old, metric), statistic, &id);
  tl_tree_state_set_metrics (state, metrics);
  tl_tree_columns_choose (tl_tree_state_get_columns (state), &id, 1, TRUE);
  tl_tree_columns_show (tl_tree_state_get_columns (state), id);
}

static void
on_remove_metric (GSimpleAction *action, GVariant *metric, gpointer state)
{
  TlMetricSet *old = tl_tree_state_get_metrics (state);
  g_autoptr (TlMetricSet) metrics = NULL;

  if (tl_metric_set_get_added (old, g_variant_get_uint32 (metric)) == NULL)
    return;

  metrics = tl_metric_set_new_without (old, g_variant_get_uint32 (metric));
  tl_tree_state_set_metrics (state, metrics);
}

static void
on_collapse_all (GSimpleAction *action, GVariant *parameter, gpointer state)
{
  tl_tree_state_close_all (state);
}

static void
on_hot_path (GSimpleAction *action, GVariant *parameter, gpointer state)
{
  tl_tree_state_aim (state, TL_AIM_HOT_PATH);
}

static void
on_find (GSimpleAction *action, GVariant *step, gpointer state)
{
  tl_tree_state_aim (state,
                     g_variant_get_int32 (step) < 0 ? TL_AIM_PREVIOUS_MATCH : TL_AIM_NEXT_MATCH);
}

static void
on_make_root (GSimpleAction *action, GVariant *parameter, gpointer state)
{
  tl_tree_state_set_root (state, get_pick (state));
}

static void
on_leave_root (GSimpleAction *action, GVariant *parameter, gpointer state)
{
  if (tl_tree_state_get_question (state)->root != NULL)
    tl_tree_state_leave_root (state);
  else
    tl_tree_state_set_centre (state, TL_NONE);
}

static void
on_callers (GSimpleAction *action, GVariant *parameter, gpointer state)
{
  tl_tree_state_set_centre (state, get_pick (state)->node.function);
}

static void
on_edit (GSimpleAction *action, GVariant *name, gpointer state)
{
  static const char *const names[] = { [TL_EDIT_FOCUS] = "focus",
                                       [TL_EDIT_HIDE] = "hide",
                                       [TL_EDIT_COLLAPSE] = "collapse",
                                       [TL_EDIT_PRUNE] = "prune" };

  for (guint kind = 0; kind < G_N_ELEMENTS (names); kind++)
    if (g_str_equal (g_variant_get_string (name, NULL), names[kind]))
      tl_tree_state_set_edit (state, (TlEdit){ kind, get_pick (state)->node.function }, TRUE);
}

static void
on_undo_edit (GSimpleAction *action, GVariant *index, gpointer state)
{
  gsize n_edits;
  const TlEdit *edits = tl_tree_state_get_edits (state, &n_edits);

  if (g_variant_get_uint32 (index) < n_edits)
    tl_tree_state_set_edit (state, edits[g_variant_get_uint32 (index)], FALSE);
}

static void
on_fold (GSimpleAction *action, GVariant *is_folded, gpointer state)
{
  tl_tree_state_set_edit (state, fold_edit, g_variant_get_boolean (is_folded));
}

static GSimpleAction *
look_up (GActionMap *actions, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (actions, name));
}

static void
update (GActionMap *actions, TlTreeState *state)
{
  const TlTreeQuestion *question = tl_tree_state_get_question (state);
  const TlTreeOrder *order = get_order (state);
  const TlTreePick *pick = question->from;
  gboolean has_function =
      pick != NULL && pick->node.group == TL_GROUP_NONE && pick->node.function != TL_ROOT;
  gboolean is_folded = FALSE;
  gsize n_edits;
  const TlEdit *edits = tl_tree_state_get_edits (state, &n_edits);

  for (gsize i = 0; i < n_edits; i++)
    is_folded |= edits[i].kind == TL_EDIT_FOLD;

  g_simple_action_set_state (
      look_up (actions, "direction"),
      g_variant_new_string (
          direction_names[tl_direction_is_flat (order->direction) ? TL_FLAT : order->direction]));
  g_simple_action_set_state (look_up (actions, "level"),
                             g_variant_new_string (direction_names[order->direction]));
  g_simple_action_set_state (look_up (actions, "sort"),
                             g_variant_new ("(ub)", order->metric, order->by_exclusive));
  g_simple_action_set_state (look_up (actions, "ascending"),
                             g_variant_new_boolean (order->ascending));
  g_simple_action_set_state (look_up (actions, "fold-recursion"),
                             g_variant_new_boolean (is_folded));

  g_simple_action_set_enabled (look_up (actions, "collapse-all"), order->direction != TL_MERGED);
  g_simple_action_set_enabled (look_up (actions, "find"), question->search != NULL);
  g_simple_action_set_enabled (look_up (actions, "make-root"), pick != NULL);
  g_simple_action_set_enabled (look_up (actions, "leave-root"),
                               question->root != NULL || question->centre != TL_NONE);
  g_simple_action_set_enabled (look_up (actions, "callers"), has_function);
  g_simple_action_set_enabled (look_up (actions, "edit"), has_function);
}

/* An answer may have left the root. */
static void
on_answered (GActionMap *actions, TlTreeAnswer *answer, const GError *error, TlTreeState *state)
{
  update (actions, state);
}

GActionGroup *
tl_tree_actions_new (TlTreeState *state)
{
  static const GActionEntry entries[] = {
    { .name = "direction", .parameter_type = "s", .state = "''", .change_state = on_direction },
    { .name = "level", .parameter_type = "s", .state = "''", .change_state = on_direction },
    { .name = "sort", .parameter_type = "(ub)", .state = "(@u 0, false)", .change_state = on_sort },
    { .name = "ascending", .state = "false", .change_state = on_ascending },
    { .name = "column", .activate = on_column, .parameter_type = "(ub)" },
    { .name = "hide-column", .activate = on_hide_column, .parameter_type = "u" },
    { .name = "move-column", .activate = on_move_column, .parameter_type = "(uu)" },
    { .name = "statistic", .activate = on_statistic, .parameter_type = "(uu)" },
    { .name = "remove-metric", .activate = on_remove_metric, .parameter_type = "u" },
    { .name = "collapse-all", .activate = on_collapse_all },
    { .name = "hot-path", .activate = on_hot_path },
    { .name = "find", .activate = on_find, .parameter_type = "i" },
    { .name = "make-root", .activate = on_make_root },
    { .name = "leave-root", .activate = on_leave_root },
    { .name = "callers", .activate = on_callers },
    { .name = "edit", .activate = on_edit, .parameter_type = "s" },
    { .name = "undo-edit", .activate = on_undo_edit, .parameter_type = "u" },
    { .name = "fold-recursion", .state = "false", .change_state = on_fold },
  };
  GActionMap *actions = G_ACTION_MAP (g_simple_action_group_new ());

  g_object_set_data_full (G_OBJECT (actions), STATE_KEY, g_object_ref (state), g_object_unref);
  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), state);
  tl_watch (state, "asked", update, actions);
  tl_watch (state, "picked", update, actions);
  tl_watch (state, "answered", on_answered, actions);
  update (actions, state);
  return G_ACTION_GROUP (actions);
}
