#include "tl-tree-answer.h"

#include <math.h>

#define HOT_SHARE 0.5

/* Bottom-up, each level of a deep recursion costs as much as its depth. */
#define MOST_WORK ((guint64) 16 << 20)

TlTreeQuestion *
tl_tree_question_copy (const TlTreeQuestion *self)
{
  TlTreeQuestion *copy = g_memdup2 (self, sizeof *self);

  tl_metric_set_ref (copy->metrics);
  tl_tree_pick_ref (copy->root);
  tl_tree_pick_ref (copy->from);
  tl_tree_search_ref (copy->matches);
  copy->edits = self->edits != NULL ? g_bytes_ref (self->edits) : NULL;
  copy->totals = self->totals != NULL ? tl_totals_ref (self->totals) : NULL;
  copy->openings = self->openings != NULL ? tl_openings_copy (self->openings) : NULL;
  copy->search = g_strdup (self->search);
  return copy;
}

void
tl_tree_question_clear (TlTreeQuestion *self)
{
  g_clear_pointer (&self->metrics, tl_metric_set_unref);
  g_clear_pointer (&self->root, tl_tree_pick_unref);
  g_clear_pointer (&self->from, tl_tree_pick_unref);
  g_clear_pointer (&self->matches, tl_tree_search_unref);
  g_clear_pointer (&self->edits, g_bytes_unref);
  g_clear_pointer (&self->totals, tl_totals_unref);
  g_clear_pointer (&self->openings, tl_openings_free);
  g_clear_pointer (&self->search, g_free);
}

void
tl_tree_question_free (TlTreeQuestion *self)
{
  tl_tree_question_clear (self);
  g_free (self);
}

static TlCallPaths *
ref_paths (const TlTreeQuestion *question, GCancellable *cancellable, GError **error)
{
  TlCallPaths *old = question->totals != NULL ? question->totals->paths : NULL;
  g_autoptr (TlCallPaths) base = NULL;

  if (old != NULL && tl_call_paths_have_edits (old, question->edits))
    return tl_call_paths_ref (old);

  base = old != NULL ? tl_call_paths_ref (old->base != NULL ? old->base : old)
                     : tl_call_paths_new (question->metrics->trace, error);
  return base != NULL ? tl_call_paths_new_edited (base, question->edits, cancellable, error) : NULL;
}

static TlTotals *
ref_totals (const TlTreeQuestion *question,
            const TlFilter *filter,
            GCancellable *cancellable,
            GError **error)
{
  g_autoptr (TlCallPaths) paths = ref_paths (question, cancellable, error);
  TlTotals *old = question->totals;

  if (paths == NULL)
    return NULL;
  if (old != NULL && old->paths == paths && old->metrics == question->metrics
      && tl_filter_equal (&old->filter, filter))
    return tl_totals_ref (old);
  return tl_totals_new_for_set (paths, question->metrics, filter, cancellable, error);
}

/* With no row to start from, the first step is taken however small. A module or file is entered
 * by exclusive value, since those that threads start in have all of the inclusive. */
static guint32
follow_hot_path (TlCallTree *tree, guint32 node)
{
  guint64 most_work = tl_call_tree_get_work (tree) + MOST_WORK;
  guint measure = tl_call_tree_get_measure (tree);
  TlTreeDirection direction = tl_call_tree_get_order (tree)->direction;
  guint32 first, n_children;

  while (measure != TL_NONE && tl_call_tree_get_work (tree) < most_work
         && tl_call_tree_get_children (tree, node, &first, &n_children))
    {
      gboolean is_above_functions =
          node == TL_ROOT || tl_call_tree_get_node (tree, node)->group != TL_GROUP_NONE;
      gboolean by_exclusive = direction == TL_BOTTOM_UP
                                  ? tl_call_tree_get_order (tree)->by_exclusive
                                  : tl_direction_is_flat (direction) && is_above_functions;
      TlCost cost = tl_call_tree_get_cost (tree, node, measure);
      double least = is_above_functions
                         ? 0
                         : HOT_SHARE * (by_exclusive ? cost.exclusive : cost.inclusive),
             most = 0;
      guint32 hottest = TL_NONE;

      for (guint32 child = first; child < first + n_children; child++)
        {
          cost = tl_call_tree_get_cost (tree, child, measure);
          if ((by_exclusive ? cost.exclusive : cost.inclusive) > most)
            {
              most = by_exclusive ? cost.exclusive : cost.inclusive;
              hottest = child;
            }
        }

      if (hottest == TL_NONE || most < least)
        break;
      node = hottest;
    }

  return node;
}

static gboolean
leads_to (const TlCallTree *tree, const TlTreeNode *node, guint32 path)
{
  const TlCallPaths *paths = tl_call_tree_get_totals (tree)->paths;
  guint32 function = tl_call_paths_get_frame (paths, path)->function;
  const TlFunction *wanted = tl_trace_get_function (paths->trace, function);
  const TlFunction *own = tl_trace_get_function (paths->trace, node->function);

  if (tl_call_tree_get_order (tree)->direction == TL_TOP_DOWN)
    return node->first <= path && path < paths->paths[node->first].end;
  if (node->group != TL_GROUP_NONE)
    return node->group == TL_GROUP_MODULE ? own->module == wanted->module
                                          : own->file == wanted->file;
  return node->function == function;
}

/* TL_NONE if there is none. */
static guint32
find_child (TlCallTree *tree, guint32 node, guint32 path)
{
  guint32 first, n_children;

  if (node != TL_NONE && tl_call_tree_get_children (tree, node, &first, &n_children))
    for (guint32 child = first; child < first + n_children; child++)
      if (leads_to (tree, tl_call_tree_get_node (tree, child), path))
        return child;
  return TL_NONE;
}

static guint32
find_context (TlCallTree *tree, guint32 context)
{
  const TlCallPaths *paths = tl_call_tree_get_totals (tree)->paths;
  TlTreeDirection direction = tl_call_tree_get_order (tree)->direction;
  guint32 path =
      context < tl_trace_get_n_contexts (paths->trace) ? paths->path_of_context[context] : TL_NONE;
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint32 node = TL_ROOT;

  if (path == TL_NONE)
    return TL_NONE;

  if (direction == TL_MERGED)
    {
      for (path = tl_call_paths_get_function_path (paths, path); path != TL_ROOT;
           path = tl_call_paths_get_function_path (paths, paths->paths[path].parent))
        g_array_append_val (calls, path);
      for (guint i = calls->len; i-- > 0;)
        node = find_child (tree, node, g_array_index (calls, guint32, i));
      return node;
    }

  do
    node = find_child (tree, node, path);
  while (node != TL_NONE
         && (direction == TL_TOP_DOWN
                 ? tl_call_tree_get_node (tree, node)->first != path
                 : tl_call_tree_get_node (tree, node)->group != TL_GROUP_NONE));
  return node;
}

static gboolean
is_within (const TlCallTree *tree, guint32 node, guint32 top)
{
  while (node != TL_NONE && node != top && node != TL_ROOT)
    node = tl_call_tree_get_node (tree, node)->parent;
  return node != TL_NONE && node == top;
}

static guint32
find_target (TlTreeAnswer *self, const TlTreeQuestion *question, TlCallTree *tree, guint32 top)
{
  guint32 from;

  if (question->aim == TL_AIM_CONTEXT)
    return question->centre == TL_NONE ? find_context (tree, question->context) : TL_NONE;
  if (top == TL_NONE)
    return TL_NONE;

  from = tl_tree_pick_find (question->from, tree);
  if (!is_within (tree, from, top))
    from = top;

  if (question->aim == TL_AIM_HOT_PATH)
    return follow_hot_path (tree, from);
  if (self->matches == NULL)
    return TL_NONE;
  return tl_tree_search_find (self->matches, tree, top, from,
                              question->aim == TL_AIM_MATCH        ? 0
                              : question->aim == TL_AIM_NEXT_MATCH ? 1
                                                                   : -1);
}

/* Returns the top of the rows. */
static guint32
take_aim (TlTreeAnswer *self, const TlTreeQuestion *question, TlCallTree *tree)
{
  guint32 top = tl_tree_pick_find (question->root, tree);
  guint32 target = question->aim != TL_AIM_NONE ? find_target (self, question, tree, top) : TL_NONE;

  if (target == TL_NONE || target == TL_ROOT)
    return top;

  self->target = tl_tree_pick_new (tree, target);
  self->left_root = !is_within (tree, target, top);
  return self->left_root ? TL_ROOT : top;
}

static gboolean
make_rows (TlTreeAnswer *self,
           const TlTreeQuestion *question,
           GCancellable *cancellable,
           GError **error)
{
  TlCallTree *tree = tl_call_tree_new (self->totals, &question->order);
  guint32 top = tree != NULL ? take_aim (self, question, tree) : TL_NONE;
  const TlTreePick *shown = self->target != NULL ? self->target : question->from;

  if (self->target != NULL)
    {
      self->openings = tl_openings_copy (question->openings);
      for (guint32 level = 0; level + 1 < self->target->node.depth; level++)
        tl_openings_keep_open (self->openings, self->target->keys[level]);
    }

  self->rows = tl_tree_rows_new_take (
      tree, top, self->openings != NULL ? self->openings : question->openings, cancellable, error);
  if (self->rows != NULL && shown != NULL)
    self->row = tl_tree_rows_find_key (self->rows, shown->node.key);
  return self->rows != NULL;
}

static gboolean
make_flame (TlTreeAnswer *self,
            const TlTreeQuestion *question,
            GCancellable *cancellable,
            GError **error)
{
  TlTreeOrder order = { TL_MERGED, tl_totals_choose_measure (self->totals, question->order.metric),
                        FALSE, FALSE };
  g_autoptr (TlCallTree) tree =
      question->aim != TL_AIM_NONE
          ? tl_call_tree_new_around (self->totals, &order, question->centre)
          : NULL;

  if (tree != NULL)
    take_aim (self, question, tree);

  self->flame = tl_flame_new (self->totals, order.metric, question->centre,
                              self->left_root ? NULL : question->root, cancellable, error);
  return self->flame != NULL;
}

TlTreeAnswer *
tl_tree_answer_new (const TlTreeQuestion *question,
                    const TlFilter *filter,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (TlTreeAnswer) self = g_new0 (TlTreeAnswer, 1);

  self->row = TL_NONE;
  self->totals = ref_totals (question, filter, cancellable, error);
  if (self->totals == NULL)
    return NULL;

  if (question->search != NULL && *question->search != '\0')
    {
      self->matches =
          question->matches != NULL
                  && g_str_equal (tl_tree_search_get_text (question->matches), question->search)
              ? tl_tree_search_ref (question->matches)
              : tl_tree_search_new (question->metrics->trace, question->search);
      self->matched_share = tl_tree_search_get_share (
          self->matches, self->totals,
          tl_totals_choose_measure (self->totals, question->order.metric));
    }

  return (question->order.direction == TL_MERGED ? make_flame : make_rows) (self, question,
                                                                            cancellable, error)
             ? g_steal_pointer (&self)
             : NULL;
}

void
tl_tree_answer_free (TlTreeAnswer *self)
{
  g_clear_pointer (&self->totals, tl_totals_unref);
  g_clear_pointer (&self->rows, tl_tree_rows_free);
  g_clear_pointer (&self->flame, tl_flame_free);
  g_clear_pointer (&self->openings, tl_openings_free);
  tl_tree_search_unref (self->matches);
  tl_tree_pick_unref (self->target);
  g_free (self);
}
