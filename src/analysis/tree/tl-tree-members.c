/* The nodes that merge paths: those of the bottom-up, flat and merged views. */

#include "tl-call-tree-private.h"

#include <stdlib.h>

static inline gboolean
is_lexical (const TlCallTree *self, guint32 path)
{
  return tl_call_paths_get_function_path (self->totals->paths, path) != path;
}

/* From `path` up to `end`, the next loop or line with cost, or else the next call, which may be
 * inside loops. */
static inline guint32
find_inner (const TlCallTree *self, guint32 path, guint32 end, gboolean wants_lexical)
{
  if (wants_lexical && self->totals->paths->function_paths == NULL)
    return end;

  while (path < end && (!self->totals->has_cost[path] || is_lexical (self, path) != wants_lexical))
    path = self->totals->has_cost[path] && !wants_lexical ? path + 1 : self->paths[path].end;
  return path;
}

static guint32
stage_inner_paths (TlCallTree *self, const TlTreeNode *node, gboolean wants_lexical)
{
  guint32 *staged = self->members.staged_origins, n_staged = 0;
  gboolean is_sorted = TRUE;

  for (guint32 i = 0; i < node->n_members; i++)
    {
      guint32 top = self->members.origins[node->first + i], end = self->paths[top].end;

      for (guint32 path = find_inner (self, top + 1, end, wants_lexical); path < end;
           path = find_inner (self, self->paths[path].end, end, wants_lexical))
        {
          is_sorted &= n_staged == 0 || staged[n_staged - 1] < path;
          staged[n_staged++] = path;
        }
    }

  if (!is_sorted)
    qsort (staged, n_staged, sizeof (guint32), tl_call_paths_compare_ids);
  return n_staged;
}

/* With `moves_up` the cursors go to their callers, and members that reach the root end here. */
static guint32
stage_own_members (TlCallTree *self, const TlTreeNode *node, gboolean moves_up)
{
  TlMembers *members = &self->members;
  guint32 n_staged = 0;

  for (guint32 i = node->first; i < node->first + node->n_members; i++)
    {
      guint32 cursor = members->origins[i];

      if (moves_up)
        cursor = tl_call_paths_get_function_path (
            self->totals->paths,
            self->paths[node->depth > 1 ? members->cursors[i] : cursor].parent);
      if (cursor == TL_ROOT)
        continue;

      if (moves_up)
        members->staged_cursors[n_staged] = cursor;
      members->staged_origins[n_staged++] = members->origins[i];
    }

  return n_staged;
}

/* What a node's children are. */
typedef struct
{
  TlGroup group;
  gboolean are_inner; /* paths within its members */
  gboolean are_lexical;
  gboolean are_callers;
} Step;

static Step
choose_step (const TlCallTree *self, const TlTreeNode *node)
{
  gboolean is_root = node->depth == 0;
  TlGroup group = is_root ? TL_GROUP_MODULE : TL_GROUP_FILE;

  if (self->order.direction == TL_BOTTOM_UP)
    return (Step){ .are_callers = !is_root };
  if (self->order.direction == TL_MERGED)
    return (Step){ .are_inner = !is_root };
  if (!is_root && node->group != TL_GROUP_MODULE)
    return (Step){ .are_inner = node->group == TL_GROUP_NONE,
                   .are_lexical = node->group == TL_GROUP_NONE };

  while (group != TL_GROUP_NONE && self->members.firsts[group] == NULL)
    group = group == TL_GROUP_MODULE ? TL_GROUP_FILE : TL_GROUP_NONE;
  return (Step){ .group = group };
}

static inline gboolean
leads_on (const TlCallTree *self, const Step *step, guint32 path)
{
  if (self->order.direction == TL_BOTTOM_UP)
    return self->paths[path].parent != TL_ROOT;
  return step->group != TL_GROUP_NONE
         || find_inner (self, path + 1, self->paths[path].end, self->order.direction != TL_MERGED)
                < self->paths[path].end;
}

static gboolean
start_draft (TlCallTree *self, guint32 parent, const Step *step, const TlCallPath *path, guint32 id)
{
  TlDraft *draft = tl_call_tree_add_draft (self, parent, path, id);

  if (draft == NULL)
    return FALSE;

  draft->node.frame = step->are_lexical ? path->frame : TL_ROOT;
  draft->node.group = step->group;
  if (step->group != TL_GROUP_NONE)
    {
      const char *name =
          step->group == TL_GROUP_MODULE ? self->functions[id].module : self->functions[id].file;

      draft->label = name != NULL ? name : "";
      draft->node.function = id;
      draft->node.line = 0;
      draft->node.is_inlined = FALSE;
    }

  self->members.draft_of_id[id] = (guint32) self->drafts.length;
  return TRUE;
}

static gboolean
count_members (TlCallTree *self, guint32 parent, const Step *step, guint32 n_staged)
{
  TlMembers *members = &self->members;
  const guint32 *named = step->are_callers ? members->staged_cursors : members->staged_origins;
  const guint32 *firsts = members->firsts[step->group];

  for (guint32 i = 0; i < n_staged; i++)
    {
      const TlCallPath *path = &self->paths[named[i]];
      guint32 id = step->are_lexical ? path->frame : self->frames[path->frame].function;
      TlTreeNode *node;

      if (firsts != NULL)
        id = firsts[id];
      if (members->draft_of_id[id] == 0 && !start_draft (self, parent, step, path, id))
        return FALSE;

      members->staged_drafts[i] = members->draft_of_id[id] - 1;
      node = &tl_vector_at (&self->drafts, TlDraft, members->staged_drafts[i]).node;
      node->n_members++;
      if (!node->has_children && leads_on (self, step, named[i]))
        node->has_children = TRUE;
      if (node->is_inlined && !path->is_inlined)
        node->is_inlined = FALSE;
      if (node->line != 0 && node->line != path->line)
        node->line = 0;
    }

  return TRUE;
}

static void
place_members (TlCallTree *self, const Step *step, guint32 first, guint32 n_staged)
{
  TlMembers *members = &self->members;
  TlDraft *drafts = self->drafts.data;

  for (gsize i = 0; i < self->drafts.length; i++)
    {
      drafts[i].node.first = first;
      first += drafts[i].node.n_members;
      drafts[i].node.n_members = 0;
    }

  for (guint32 i = 0; i < n_staged; i++)
    {
      TlTreeNode *node = &drafts[members->staged_drafts[i]].node;
      guint32 place = node->first + node->n_members++;

      members->origins[place] = members->staged_origins[i];
      if (step->are_callers)
        members->cursors[place] = members->staged_cursors[i];
    }

  members->length = MAX (members->length, first);
}

gboolean
tl_call_tree_draft_members (TlCallTree *self, guint32 parent)
{
  const TlTreeNode node = *tl_call_tree_get_node (self, parent);
  Step step = choose_step (self, &node);
  guint32 n_staged = step.are_inner ? stage_inner_paths (self, &node, step.are_lexical)
                                    : stage_own_members (self, &node, step.are_callers);
  gboolean has_room = count_members (self, parent, &step, n_staged);
  gsize n_metrics = self->totals->n_metrics, n_costs = self->drafts.length * n_metrics;

  has_room = has_room && tl_vector_reserve (&self->draft_costs, sizeof (TlCost), n_costs)
             && tl_vector_reserve (&self->costs, sizeof (TlCost), n_costs)
             && tl_vector_reserve (&self->nodes, sizeof (TlTreeNode), self->drafts.length);
  if (has_room)
    place_members (self, &step, step.are_inner ? self->members.length : node.first, n_staged);

  for (gsize i = 0; i < self->drafts.length; i++)
    {
      TlDraft *draft = &tl_vector_at (&self->drafts, TlDraft, i);

      self->members.draft_of_id[draft->id] = 0;
      draft->costs = (guint32) i;
      if (has_room)
        tl_totals_sum (self->totals, self->members.origins + draft->node.first,
                       draft->node.n_members,
                       &tl_vector_at (&self->draft_costs, TlCost, i * n_metrics));
    }

  self->work += MAX (node.n_members, n_staged);
  return has_room;
}

/* Strings are interned. Returns NULL if no function has a name for that group. */
static guint32 *
group_functions (const TlCallTree *self, guint32 n_functions, TlGroup group)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autofree guint32 *firsts = g_new (guint32, n_functions);

  for (guint32 id = 0; id < n_functions; id++)
    {
      const TlFunction *function = &self->functions[id];
      const char *name = group == TL_GROUP_MODULE ? function->module : function->file;

      if (!g_hash_table_contains (seen, name))
        g_hash_table_insert (seen, (gpointer) name, GUINT_TO_POINTER (id));
      firsts[id] = GPOINTER_TO_UINT (g_hash_table_lookup (seen, name));
    }

  return g_hash_table_size (seen) > 1 ? g_steal_pointer (&firsts) : NULL;
}

gboolean
tl_call_tree_collect_members (TlCallTree *self)
{
  const TlSymbols *symbols = tl_trace_get_symbols (self->totals->paths->trace);
  guint32 n_paths = self->totals->paths->n_paths,
          n_functions = tl_symbols_get_n_functions (symbols);
  gboolean only_outermost = self->centre != TL_NONE || self->order.direction == TL_MERGED;
  TlMembers *members = &self->members;
  guint32 **arrays[] = { &members->origins, &members->cursors, &members->staged_origins,
                         &members->staged_cursors, &members->staged_drafts };

  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    if ((*arrays[i] = g_try_new (guint32, n_paths)) == NULL)
      return FALSE;

  members->draft_of_id = g_new0 (guint32, MAX (n_functions, tl_symbols_get_n_frames (symbols)));
  if (self->order.direction == TL_FLAT)
    members->firsts[TL_GROUP_MODULE] = group_functions (self, n_functions, TL_GROUP_MODULE);
  if (self->order.direction == TL_FLAT || self->order.direction == TL_FLAT_FILES)
    members->firsts[TL_GROUP_FILE] = group_functions (self, n_functions, TL_GROUP_FILE);

  for (guint32 path = TL_ROOT + 1; path < n_paths;)
    {
      gboolean is_member = self->totals->has_cost[path] && !is_lexical (self, path)
                           && (self->centre == TL_NONE
                               || self->centre == self->frames[self->paths[path].frame].function);

      if (is_member)
        members->origins[members->length++] = path;
      path = is_member && only_outermost ? self->paths[path].end : path + 1;
    }

  tl_vector_at (&self->nodes, TlTreeNode, TL_ROOT).n_members = members->length;
  tl_vector_at (&self->nodes, TlTreeNode, TL_ROOT).has_children = members->length > 0;
  return TRUE;
}

void
tl_members_clear (TlMembers *self)
{
  g_free (self->origins);
  g_free (self->cursors);
  g_free (self->staged_origins);
  g_free (self->staged_cursors);
  g_free (self->staged_drafts);
  g_free (self->draft_of_id);
  for (guint group = 0; group < TL_N_GROUPS; group++)
    g_free (self->firsts[group]);
}
