#include "tl-call-tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LINE_MASK 0x3FFFFFFF
#define MOST_ROWS_TRIED 256

/* Bottom-up, a node stands for the paths that end in its chain of callers. Those of a node are a
 * range of one array, in preorder, and its children split that range in place. So memory stays
 * linear in the number of paths, however much is opened. */
typedef struct
{
  guint32 origin; /* the path whose cost this is */
  guint32 cursor; /* its ancestor that the node names */
} Member;

/* A child that is still to be sorted. */
typedef struct
{
  double value;
  double tie_breaker;
  const char *label;
  guint32 costs; /* bottom-up: where its costs are in the scratch space */
  TlTreeNode node;
} Draft;

struct _TlCallTree
{
  TlTotals *totals;
  const TlCallPath *paths;
  const TlFrame *frames;
  const TlFunction *functions;
  TlTreeOrder order;
  guint lead_metric; /* or TL_NONE */
  guint64 work;

  TlVector nodes;
  TlVector drafts;

  /* Bottom-up only. */
  TlVector costs; /* n_metrics for each node */
  TlVector draft_costs;
  Member *members;
  Member *scratch;
  guint32 *draft_of_function; /* plus one; all zeros between uses */
};

static inline TlTreeNode *
get_node (const TlCallTree *self, guint32 node)
{
  return &tl_vector_at (&self->nodes, TlTreeNode, node);
}

static guint64
extend_key (guint64 key, guint32 id)
{
  key = (key + id + 1) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
  return key ^ (key >> 29);
}

static int
compare_drafts (gconstpointer a, gconstpointer b)
{
  const Draft *left = a, *right = b;
  int order;

  if (left->value != right->value)
    return TL_COMPARE (right->value, left->value);
  if (left->tie_breaker != right->tie_breaker)
    return TL_COMPARE (right->tie_breaker, left->tie_breaker);

  order = g_ascii_strcasecmp (left->label, right->label);
  if (order == 0)
    order = TL_COMPARE (left->node.function, right->node.function);
  return order != 0 ? order : TL_COMPARE (left->node.frame, right->node.frame);
}

static Draft *
add_draft (TlCallTree *self, guint32 parent, const TlCallPath *path)
{
  Draft *draft = tl_vector_push (&self->drafts, Draft);
  guint32 function = self->frames[path->frame].function;
  gboolean is_top_down = self->order.direction == TL_TOP_DOWN;

  if (draft != NULL)
    *draft = (Draft){
      .label = self->functions[function].label,
      .node = {
        .key = extend_key (get_node (self, parent)->key, is_top_down ? path->frame : function),
        .parent = parent,
        .depth = get_node (self, parent)->depth + 1,
        .function = function,
        .frame = is_top_down ? path->frame : TL_ROOT,
        .line = path->line <= LINE_MASK ? path->line : 0,
        .is_inlined = path->is_inlined,
      },
    };

  return draft;
}

static void
rank_draft (const TlCallTree *self, Draft *draft, TlCost sorted, TlCost lead)
{
  double value = self->order.by_exclusive ? sorted.exclusive : sorted.inclusive;

  draft->value = isnan (value) ? 0 : value;
  value = self->order.by_exclusive ? lead.exclusive : lead.inclusive;
  draft->tie_breaker = isnan (value) ? 0 : value;
}

static gboolean
sorts_by_value (const TlCallTree *self)
{
  return self->order.metric != TL_NONE && self->lead_metric != TL_NONE;
}

/* The first path with cost among the siblings from `path` up to `end`. */
static guint32
skip_empty (const TlCallTree *self, guint32 path, guint32 end)
{
  while (path < end && !self->totals->has_cost[path])
    path = self->paths[path].end;
  return path;
}

static gboolean
draft_callees (TlCallTree *self, guint32 parent)
{
  guint32 first = get_node (self, parent)->first, end = self->paths[first].end;

  for (guint32 path = skip_empty (self, first + 1, end); path < end;
       path = skip_empty (self, self->paths[path].end, end))
    {
      Draft *draft = add_draft (self, parent, &self->paths[path]);

      if (draft == NULL)
        return FALSE;

      draft->node.first = path;
      draft->node.has_children =
          skip_empty (self, path + 1, self->paths[path].end) < self->paths[path].end;
      if (sorts_by_value (self))
        rank_draft (self, draft, tl_totals_get (self->totals, self->order.metric, path),
                    tl_totals_get (self->totals, self->lead_metric, path));
      self->work++;
    }

  return TRUE;
}

static void
sum_members (const TlCallTree *self, const TlTreeNode *node, guint metric, TlCost *sum)
{
  const TlCost *costs = self->totals->costs[metric];
  const Member *members = self->members + node->first;
  guint32 covered_end = 0;

  if (tl_trace_get_metric (self->totals->paths->trace, metric)->source == TL_METRIC_STATED)
    {
      *sum = (TlCost){ NAN, NAN };
      return;
    }

  *sum = (TlCost){ 0, 0 };
  for (guint32 i = 0; costs != NULL && i < node->n_members; i++)
    {
      guint32 origin = members[i].origin;

      sum->exclusive += costs[origin].exclusive;
      if (origin >= covered_end)
        {
          sum->inclusive += costs[origin].inclusive;
          covered_end = self->paths[origin].end;
        }
    }
}

/* Moves the members' cursors up to their callers, and counts them by function. Members that reach
 * the root end here. Returns how many go on, in `scratch`, or TL_NONE if memory ran out. */
static guint32
count_callers (TlCallTree *self, guint32 parent)
{
  const TlTreeNode node = *get_node (self, parent);
  guint32 n_going_on = 0;

  for (guint32 i = 0; i < node.n_members; i++)
    {
      Member member = self->members[node.first + i];
      const TlCallPath *path;
      guint32 *slot;
      Draft *draft;

      if (parent != TL_ROOT)
        member.cursor = tl_call_paths_get_function_path (self->totals->paths,
                                                         self->paths[member.cursor].parent);
      if (member.cursor == TL_ROOT)
        continue;

      path = &self->paths[member.cursor];
      slot = &self->draft_of_function[self->frames[path->frame].function];
      if (*slot == 0)
        {
          if (add_draft (self, parent, path) == NULL)
            return TL_NONE;
          *slot = (guint32) self->drafts.length;
        }

      draft = &tl_vector_at (&self->drafts, Draft, *slot - 1);
      draft->node.n_members++;
      draft->node.has_children |= path->parent != TL_ROOT;
      draft->node.is_inlined &= path->is_inlined;
      if (draft->node.line != path->line)
        draft->node.line = 0;
      self->scratch[n_going_on++] = member;
    }

  self->work += node.n_members;
  return n_going_on;
}

static void
split_members (TlCallTree *self, guint32 first, guint32 n_members)
{
  Draft *drafts = self->drafts.data;

  for (gsize i = 0; i < self->drafts.length; i++)
    {
      drafts[i].node.first = first;
      first += drafts[i].node.n_members;
      drafts[i].node.n_members = 0;
    }

  for (guint32 i = 0; i < n_members; i++)
    {
      guint32 function = self->frames[self->paths[self->scratch[i].cursor].frame].function;
      TlTreeNode *node = &drafts[self->draft_of_function[function] - 1].node;

      self->members[node->first + node->n_members++] = self->scratch[i];
    }
}

static gboolean
draft_callers (TlCallTree *self, guint32 parent)
{
  guint n_metrics = self->totals->n_metrics;
  guint32 n_members = count_callers (self, parent);
  gsize n_costs = self->drafts.length * n_metrics;
  gboolean has_room = n_members != TL_NONE
                      && tl_vector_reserve (&self->draft_costs, sizeof (TlCost), n_costs)
                      && tl_vector_reserve (&self->costs, sizeof (TlCost), n_costs)
                      && tl_vector_reserve (&self->nodes, sizeof (TlTreeNode), self->drafts.length);

  if (has_room)
    split_members (self, get_node (self, parent)->first, n_members);

  for (gsize i = 0; i < self->drafts.length; i++)
    {
      Draft *draft = &tl_vector_at (&self->drafts, Draft, i);
      TlCost *costs;

      self->draft_of_function[draft->node.function] = 0;
      if (!has_room)
        continue;

      draft->costs = (guint32) i;
      costs = &tl_vector_at (&self->draft_costs, TlCost, i * n_metrics);
      for (guint metric = 0; metric < n_metrics; metric++)
        sum_members (self, &draft->node, metric, &costs[metric]);
      tl_derived_fill (self->totals->derived, costs);
      if (sorts_by_value (self))
        rank_draft (self, draft, costs[self->order.metric], costs[self->lead_metric]);
    }

  return has_room;
}

static gboolean
make_children (TlCallTree *self, guint32 parent)
{
  gboolean is_top_down = self->order.direction == TL_TOP_DOWN;
  /* Drafts sort by falling value but by rising name. */
  gboolean reverse = !!self->order.ascending == (self->order.metric != TL_NONE);
  guint n_metrics = self->totals->n_metrics;
  gsize n_drafts;

  self->drafts.length = 0;
  if (!(is_top_down ? draft_callees (self, parent) : draft_callers (self, parent)))
    return FALSE;

  n_drafts = self->drafts.length;
  if (self->nodes.length + n_drafts > G_MAXINT32
      || !tl_vector_reserve (&self->nodes, sizeof (TlTreeNode), n_drafts))
    return FALSE;
  if (n_drafts > 1)
    qsort (self->drafts.data, n_drafts, sizeof (Draft), compare_drafts);

  get_node (self, parent)->first_child = (guint32) self->nodes.length;
  get_node (self, parent)->n_children = (guint32) n_drafts;

  for (gsize i = 0; i < n_drafts; i++)
    {
      const Draft *draft = &tl_vector_at (&self->drafts, Draft, reverse ? n_drafts - 1 - i : i);

      *get_node (self, (guint32) self->nodes.length++) = draft->node;
      for (guint metric = 0; !is_top_down && metric < n_metrics; metric++)
        tl_vector_at (&self->costs, TlCost, self->costs.length++) =
            tl_vector_at (&self->draft_costs, TlCost, (gsize) draft->costs * n_metrics + metric);
    }

  return TRUE;
}

static gboolean
collect_members (TlCallTree *self)
{
  const TlCallPaths *paths = self->totals->paths;
  TlTreeNode *root = get_node (self, TL_ROOT);

  self->members = g_try_new (Member, paths->n_paths);
  self->scratch = g_try_new (Member, paths->n_paths);
  self->draft_of_function =
      g_try_new0 (guint32, tl_symbols_get_n_functions (tl_trace_get_symbols (paths->trace)));
  if (self->members == NULL || self->scratch == NULL || self->draft_of_function == NULL)
    return FALSE;

  for (guint32 path = TL_ROOT + 1; path < paths->n_paths; path++)
    if (self->totals->has_cost[path] && tl_call_paths_get_function_path (paths, path) == path)
      self->members[root->n_members++] = (Member){ path, path };
  return TRUE;
}

static gboolean
adds_up (const TlTotals *totals, guint metric)
{
  return metric != TL_NONE && totals->costs[metric] != NULL
         && tl_trace_get_metric (totals->paths->trace, metric)->source != TL_METRIC_STATED;
}

static guint
choose_lead_metric (const TlTotals *totals, guint sorted)
{
  if (adds_up (totals, sorted))
    return sorted;

  for (guint metric = 0; metric < totals->n_metrics; metric++)
    if (adds_up (totals, metric))
      return metric;
  return TL_NONE;
}

TlCallTree *
tl_call_tree_new (TlTotals *totals, const TlTreeOrder *order)
{
  g_autoptr (TlCallTree) self = g_new0 (TlCallTree, 1);

  self->totals = tl_totals_ref (totals);
  self->paths = totals->paths->paths;
  self->frames = totals->paths->frames;
  self->functions = tl_symbols_get_functions (tl_trace_get_symbols (totals->paths->trace));
  self->order = *order;
  self->lead_metric = choose_lead_metric (totals, TL_NONE);
  self->nodes = (TlVector){ g_new0 (TlTreeNode, 1), 1, 1 };
  get_node (self, TL_ROOT)->key = (guint64) order->direction << 63;
  get_node (self, TL_ROOT)->has_children = totals->has_cost[TL_ROOT];

  return order->direction == TL_TOP_DOWN || collect_members (self) ? g_steal_pointer (&self) : NULL;
}

void
tl_call_tree_free (TlCallTree *self)
{
  tl_totals_unref (self->totals);
  tl_vector_clear (&self->nodes);
  tl_vector_clear (&self->drafts);
  tl_vector_clear (&self->costs);
  tl_vector_clear (&self->draft_costs);
  g_free (self->members);
  g_free (self->scratch);
  g_free (self->draft_of_function);
  g_free (self);
}

TlTotals *
tl_call_tree_get_totals (const TlCallTree *self)
{
  return self->totals;
}

const TlTreeOrder *
tl_call_tree_get_order (const TlCallTree *self)
{
  return &self->order;
}

const TlTreeNode *
tl_call_tree_get_node (const TlCallTree *self, guint32 node)
{
  return get_node (self, node);
}

TlCost
tl_call_tree_get_cost (const TlCallTree *self, guint32 node, guint metric)
{
  if (node == TL_ROOT || self->order.direction == TL_TOP_DOWN)
    return tl_totals_get (self->totals, metric, get_node (self, node)->first);

  return tl_vector_at (&self->costs, TlCost, (gsize) (node - 1) * self->totals->n_metrics + metric);
}

void
tl_call_tree_get_costs (const TlCallTree *self, guint32 node, TlCost *costs)
{
  if (node == TL_ROOT || self->order.direction == TL_TOP_DOWN)
    tl_totals_get_all (self->totals, get_node (self, node)->first, costs);
  else
    for (guint metric = 0; metric < self->totals->n_metrics; metric++)
      costs[metric] = tl_call_tree_get_cost (self, node, metric);
}

/* A derived metric is judged by its total and the top rows. */
gboolean
tl_call_tree_has_values (const TlCallTree *self, guint metric)
{
  const TlTreeNode *root = get_node (self, TL_ROOT);
  TlMetricSource source = tl_trace_get_metric (self->totals->paths->trace, metric)->source;

  if (source != TL_METRIC_DERIVED)
    return self->totals->costs[metric] != NULL
           && (source != TL_METRIC_STATED || self->order.direction == TL_TOP_DOWN);

  for (guint32 i = 0; i < MIN (root->n_children, MOST_ROWS_TRIED); i++)
    {
      TlCost cost = tl_call_tree_get_cost (self, root->first_child + i, metric);

      if (fabs (cost.inclusive) > 0 || fabs (cost.exclusive) > 0)
        return TRUE;
    }

  return self->order.direction == TL_TOP_DOWN
         && fabs (tl_call_tree_get_cost (self, TL_ROOT, metric).inclusive) > 0;
}

gboolean
tl_call_tree_leads_to_user (const TlCallTree *self, guint32 node, double share)
{
  guint metric = choose_lead_metric (self->totals, self->order.metric);
  const TlCost *costs = metric != TL_NONE ? self->totals->costs[metric] : NULL;
  guint32 top = get_node (self, node)->first;

  for (guint32 path = top + 1; costs != NULL && path < self->paths[top].end;)
    if (fabs (costs[path].inclusive) < share * fabs (costs[TL_ROOT].inclusive))
      path = self->paths[path].end;
    else if (self->functions[self->frames[self->paths[path].frame].function].role == TL_ROLE_USER)
      return TRUE;
    else
      path++;

  return FALSE;
}

double
tl_call_tree_get_share (const TlCallTree *self, guint32 node)
{
  guint metric = choose_lead_metric (self->totals, self->order.metric);
  double total = metric != TL_NONE ? tl_totals_get (self->totals, metric, TL_ROOT).inclusive : 0;

  return total != 0 ? fabs (tl_call_tree_get_cost (self, node, metric).inclusive / total) : 0;
}

gboolean
tl_call_tree_get_children (TlCallTree *self,
                           guint32 node,
                           guint32 *first_child,
                           guint32 *n_children)
{
  if (get_node (self, node)->has_children && get_node (self, node)->first_child == 0
      && !make_children (self, node))
    return FALSE;

  *first_child = get_node (self, node)->first_child;
  *n_children = get_node (self, node)->n_children;
  return TRUE;
}

guint64
tl_call_tree_get_work (const TlCallTree *self)
{
  return self->work;
}
