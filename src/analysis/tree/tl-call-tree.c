#include "tl-call-tree-private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LINE_MASK 0xFFFFFFF
#define MOST_ROWS_TRIED 256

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
  const TlDraft *left = a, *right = b;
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

TlDraft *
tl_call_tree_add_draft (TlCallTree *self, guint32 parent, const TlCallPath *path, guint32 id)
{
  TlDraft *draft = tl_vector_push (&self->drafts, TlDraft);
  guint32 function = self->frames[path->frame].function;

  if (draft != NULL)
    *draft = (TlDraft){
      .label = self->functions[function].label,
      .id = id,
      .node = {
        .key = extend_key (get_node (self, parent)->key, id),
        .parent = parent,
        .depth = get_node (self, parent)->depth + 1,
        .function = function,
        .frame = path->frame,
        .line = path->line <= LINE_MASK ? path->line : 0,
        .is_inlined = path->is_inlined,
      },
    };

  return draft;
}

static void
rank_draft (const TlCallTree *self, TlDraft *draft, TlCost sorted, TlCost lead)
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
      TlDraft *draft =
          tl_call_tree_add_draft (self, parent, &self->paths[path], self->paths[path].frame);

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

static gboolean
draft_merged (TlCallTree *self, guint32 parent)
{
  if (!tl_call_tree_draft_members (self, parent))
    return FALSE;

  for (gsize i = 0; i < self->drafts.length && sorts_by_value (self); i++)
    {
      const TlCost *costs = &tl_vector_at (&self->draft_costs, TlCost, i * self->totals->n_metrics);

      rank_draft (self, &tl_vector_at (&self->drafts, TlDraft, i), costs[self->order.metric],
                  costs[self->lead_metric]);
    }

  return TRUE;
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
  if (!(is_top_down ? draft_callees (self, parent) : draft_merged (self, parent)))
    return FALSE;

  n_drafts = self->drafts.length;
  if (self->nodes.length + n_drafts > G_MAXINT32
      || !tl_vector_reserve (&self->nodes, sizeof (TlTreeNode), n_drafts))
    return FALSE;
  if (n_drafts > 1)
    qsort (self->drafts.data, n_drafts, sizeof (TlDraft), compare_drafts);

  get_node (self, parent)->first_child = (guint32) self->nodes.length;
  get_node (self, parent)->n_children = (guint32) n_drafts;

  for (gsize i = 0; i < n_drafts; i++)
    {
      const TlDraft *draft = &tl_vector_at (&self->drafts, TlDraft, reverse ? n_drafts - 1 - i : i);

      *get_node (self, (guint32) self->nodes.length++) = draft->node;
      for (guint metric = 0; !is_top_down && metric < n_metrics; metric++)
        tl_vector_at (&self->costs, TlCost, self->costs.length++) =
            tl_vector_at (&self->draft_costs, TlCost, (gsize) draft->costs * n_metrics + metric);
    }

  return TRUE;
}

TlCallTree *
tl_call_tree_new (TlTotals *totals, const TlTreeOrder *order)
{
  return tl_call_tree_new_around (totals, order, TL_NONE);
}

TlCallTree *
tl_call_tree_new_around (TlTotals *totals, const TlTreeOrder *order, guint32 centre)
{
  g_autoptr (TlCallTree) self = g_new0 (TlCallTree, 1);

  self->totals = tl_totals_ref (totals);
  self->paths = totals->paths->paths;
  self->frames = totals->paths->frames;
  self->functions = tl_symbols_get_functions (tl_trace_get_symbols (totals->paths->trace));
  self->order = *order;
  self->centre = centre;
  self->lead_metric = tl_totals_choose_measure (totals, TL_NONE);
  self->measure = tl_totals_choose_measure (totals, order->metric);
  if (self->measure != TL_NONE)
    self->total = tl_totals_get (totals, self->measure, TL_ROOT).inclusive;
  self->nodes = (TlVector){ g_new0 (TlTreeNode, 1), 1, 1 };
  get_node (self, TL_ROOT)->key = (guint64) order->direction << 60;
  get_node (self, TL_ROOT)->has_children = totals->has_cost[TL_ROOT];

  return order->direction == TL_TOP_DOWN || tl_call_tree_collect_members (self)
             ? g_steal_pointer (&self)
             : NULL;
}

void
tl_call_tree_free (TlCallTree *self)
{
  tl_totals_unref (self->totals);
  tl_vector_clear (&self->nodes);
  tl_vector_clear (&self->drafts);
  tl_vector_clear (&self->costs);
  tl_vector_clear (&self->draft_costs);
  tl_members_clear (&self->members);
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
  TlMetricSource source = tl_metric_set_get (self->totals->metrics, metric)->source;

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
  guint metric = tl_totals_add_up (self->totals, self->measure) ? self->measure : self->lead_metric;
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

guint
tl_call_tree_get_measure (const TlCallTree *self)
{
  return self->measure;
}

double
tl_call_tree_get_share (const TlCallTree *self, guint32 node)
{
  return self->total != 0
             ? fabs (tl_call_tree_get_cost (self, node, self->measure).inclusive / self->total)
             : 0;
}

const guint32 *
tl_call_tree_get_paths (const TlCallTree *self, guint32 id, gsize *n_paths)
{
  const TlTreeNode *node = get_node (self, id);
  gboolean is_one = id == TL_ROOT || self->order.direction == TL_TOP_DOWN;

  *n_paths = is_one ? 1 : node->n_members;
  return is_one ? &node->first : self->members.origins + node->first;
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
