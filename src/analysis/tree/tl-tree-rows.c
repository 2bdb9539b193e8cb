#include "tl-tree-rows.h"

#include "tl-error.h"
#include "tl-row-text.h"

#include <string.h>

#define HEAVY_SHARE 0.15
#define DULL_HEAVY_SHARE 0.75
#define HEAVY_DEPTH 16

/* Every caller chain of a large bottom-up tree would be hundreds of millions of rows. */
#define MOST_WORK ((guint64) 16 << 20)
#define MOST_ROWS ((gsize) 4 << 20)
#define MOST_QUICK_MEMBERS 50000
#define ROWS_BETWEEN_CHECKS 4096

/* A choice is its state and when it was made: a later choice above overrules it. */
#define STATE_BITS 2

struct _TlOpenings
{
  GHashTable *choices;
  guint n_choices;
  guint depth;
  gboolean follow_cost;
};

struct _TlTreeRows
{
  TlCallTree *tree;
  TlVector nodes;
  guint32 top;
  guint32 hidden_depth;
  double top_share;
  gboolean were_limited;
};

typedef struct
{
  guint32 next;
  guint32 end;
  guint all_since; /* when an ancestor was opened whole, or 0 */
} Level;

static guint
get_choice (const TlOpenings *self, guint64 key)
{
  return self->n_choices > 0 ? GPOINTER_TO_UINT (g_hash_table_lookup (self->choices, &key))
                             : TL_OPEN_UNSET;
}

/* By exclusive cost, since every module that a thread starts in has all of the inclusive. */
static gboolean
is_heavy_group (const TlTreeRows *self, guint32 id)
{
  guint measure = tl_call_tree_get_measure (self->tree);

  return measure != TL_NONE
         && tl_call_tree_get_cost (self->tree, id, measure).exclusive
                >= HEAVY_SHARE * tl_call_tree_get_cost (self->tree, self->top, measure).exclusive;
}

/* The insides of a library and the repeats of a recursion would push the rest out of sight.
 * But native code is mostly started by a library, which then has to be passed through. */
static gboolean
is_heavy (const TlTreeRows *self, guint32 id)
{
  const TlCallTree *tree = self->tree;
  const TlTreeNode *node = tl_call_tree_get_node (tree, id);
  TlTrace *trace = tl_call_tree_get_totals (tree)->paths->trace;
  const TlFunction *function = tl_trace_get_function (trace, node->function);
  gboolean is_dull = function->role == TL_ROLE_LIBRARY
                     || (node->function == tl_call_tree_get_node (tree, node->parent)->function
                         && !tl_edge_is_lexical (tl_row_get_frame (trace, node)->edge));

  if (node->group != TL_GROUP_NONE)
    return is_heavy_group (self, id);
  if (tl_call_tree_get_order (tree)->direction != TL_TOP_DOWN
      || node->depth - self->hidden_depth >= HEAVY_DEPTH)
    return FALSE;
  return tl_call_tree_get_share (tree, id)
             >= self->top_share * (is_dull ? DULL_HEAVY_SHARE : HEAVY_SHARE)
         || (function->module != NULL && function->role == TL_ROLE_LIBRARY
             && tl_call_tree_leads_to_user (tree, id, self->top_share * HEAVY_SHARE));
}

/* Updates `all_since` for the node's children. */
static gboolean
is_to_open (const TlOpenings *self, const TlTreeRows *rows, guint32 id, guint *all_since)
{
  const TlTreeNode *node = tl_call_tree_get_node (rows->tree, id);
  guint choice = node->has_children ? get_choice (self, node->key) : TL_OPEN_UNSET;
  TlOpenState state = choice & ((1U << STATE_BITS) - 1);

  if (choice >> STATE_BITS > *all_since)
    {
      *all_since = state == TL_OPEN_ALL ? choice >> STATE_BITS : 0;
      return state != TL_OPEN_NO;
    }

  return node->has_children
         && (*all_since > 0 || id == rows->top || node->depth < self->depth
             || (self->follow_cost && is_heavy (rows, id)));
}

static gboolean
push_level (TlTreeRows *self, TlVector *stack, guint32 parent, guint all_since)
{
  Level *level = tl_vector_push (stack, Level);
  guint32 n_children;

  if (level == NULL || !tl_call_tree_get_children (self->tree, parent, &level->next, &n_children))
    return FALSE;

  level->end = level->next + n_children;
  level->all_since = all_since;
  return TRUE;
}

/* Lists what is visible below `top`. Returns FALSE if memory ran out. */
static gboolean
flatten (TlTreeRows *self,
         guint32 top,
         const TlOpenings *openings,
         TlVector *nodes,
         GCancellable *cancellable)
{
  g_auto (TlVector) stack = { 0 };
  guint64 most_work = tl_call_tree_get_work (self->tree) + MOST_WORK;
  guint all_since = 0;

  is_to_open (openings, self, top, &all_since);
  if (!push_level (self, &stack, top, all_since))
    return FALSE;

  while (stack.length > 0)
    {
      Level *level = &tl_vector_at (&stack, Level, stack.length - 1);
      guint32 *row;

      if (level->next == level->end)
        {
          stack.length--;
          continue;
        }

      if (nodes->length % ROWS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled (cancellable))
        break;

      row = tl_vector_push (nodes, guint32);
      if (row == NULL)
        return FALSE;

      *row = level->next++;
      all_since = level->all_since;
      if (!is_to_open (openings, self, *row, &all_since))
        continue;

      if (all_since > 0
          && (tl_call_tree_get_work (self->tree) > most_work || nodes->length > MOST_ROWS))
        self->were_limited = TRUE;
      else if (!push_level (self, &stack, *row, all_since))
        return FALSE;
    }

  return TRUE;
}

static guint32
get_depth (const TlTreeRows *self, guint row)
{
  return tl_call_tree_get_node (self->tree, tl_tree_rows_get_node (self, row))->depth;
}

TlOpenings *
tl_openings_new (guint depth, gboolean follow_cost)
{
  TlOpenings *self = g_new (TlOpenings, 1);

  *self = (TlOpenings){ g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL), 0, depth,
                        follow_cost };
  return self;
}

TlOpenings *
tl_openings_copy (const TlOpenings *self)
{
  TlOpenings *copy = tl_openings_new (self->depth, self->follow_cost);
  GHashTableIter iter;
  gpointer key, choice;

  copy->n_choices = self->n_choices;
  g_hash_table_iter_init (&iter, self->choices);
  while (g_hash_table_iter_next (&iter, &key, &choice))
    g_hash_table_insert (copy->choices, g_memdup2 (key, sizeof (guint64)), choice);
  return copy;
}

void
tl_openings_free (TlOpenings *self)
{
  g_hash_table_unref (self->choices);
  g_free (self);
}

void
tl_openings_set (TlOpenings *self, guint64 key, TlOpenState state)
{
  guint choice = ++self->n_choices << STATE_BITS | state;

  g_hash_table_insert (self->choices, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (choice));
}

void
tl_openings_keep_open (TlOpenings *self, guint64 key)
{
  TlOpenState state = get_choice (self, key) & ((1U << STATE_BITS) - 1);
  guint64 *copy =
      state != TL_OPEN_YES && state != TL_OPEN_ALL ? g_memdup2 (&key, sizeof key) : NULL;

  /* As the oldest of all choices, it gives way to any that opens all from above. */
  self->n_choices = MAX (self->n_choices, 1);
  if (copy != NULL)
    g_hash_table_insert (self->choices, copy, GUINT_TO_POINTER (1U << STATE_BITS | TL_OPEN_YES));
}

TlTreeRows *
tl_tree_rows_new (TlTotals *totals,
                  const TlTreeOrder *order,
                  const TlOpenings *openings,
                  GCancellable *cancellable,
                  GError **error)
{
  return tl_tree_rows_new_take (tl_call_tree_new (totals, order), TL_ROOT, openings, cancellable,
                                error);
}

static gboolean
list_rows (TlTreeRows *self, const TlOpenings *openings, GCancellable *cancellable)
{
  guint all_since = 0;

  self->top_share = 1;
  if (self->top != TL_ROOT)
    {
      self->nodes = (TlVector){ g_memdup2 (&self->top, sizeof self->top), 1, 1 };
      self->hidden_depth = tl_call_tree_get_node (self->tree, self->top)->depth - 1;
      self->top_share = tl_call_tree_get_share (self->tree, self->top);
      if (!is_to_open (openings, self, self->top, &all_since))
        return TRUE;
    }

  return flatten (self, self->top, openings, &self->nodes, cancellable);
}

TlTreeRows *
tl_tree_rows_new_take (TlCallTree *tree,
                       guint32 top,
                       const TlOpenings *openings,
                       GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (TlTreeRows) self = g_new0 (TlTreeRows, 1);

  self->tree = tree;
  self->top = top;
  if (tree == NULL || (top != TL_NONE && !list_rows (self, openings, cancellable)))
    {
      tl_error_no_memory (error);
      return NULL;
    }

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

void
tl_tree_rows_free (TlTreeRows *self)
{
  g_clear_pointer (&self->tree, tl_call_tree_free);
  tl_vector_clear (&self->nodes);
  g_free (self);
}

const TlCallTree *
tl_tree_rows_get_tree (const TlTreeRows *self)
{
  return self->tree;
}

guint
tl_tree_rows_get_length (const TlTreeRows *self)
{
  return (guint) self->nodes.length;
}

guint32
tl_tree_rows_get_node (const TlTreeRows *self, guint row)
{
  return tl_vector_at (&self->nodes, guint32, row);
}

gboolean
tl_tree_rows_is_open (const TlTreeRows *self, guint row)
{
  return row + 1 < self->nodes.length && get_depth (self, row + 1) > get_depth (self, row);
}

guint32
tl_tree_rows_get_hidden_depth (const TlTreeRows *self)
{
  return self->hidden_depth;
}

gboolean
tl_tree_rows_is_slow_to_open (const TlTreeRows *self, guint row)
{
  const TlTreeNode *node = tl_call_tree_get_node (self->tree, tl_tree_rows_get_node (self, row));

  return node->first_child == 0 && node->n_members > MOST_QUICK_MEMBERS;
}

gboolean
tl_tree_rows_were_limited (const TlTreeRows *self)
{
  return self->were_limited;
}

guint
tl_tree_rows_find_key (const TlTreeRows *self, guint64 key)
{
  for (guint row = 0; row < self->nodes.length; row++)
    if (tl_call_tree_get_node (self->tree, tl_tree_rows_get_node (self, row))->key == key)
      return row;
  return TL_NONE;
}

guint
tl_tree_rows_find_parent (const TlTreeRows *self, guint row)
{
  guint32 parent = tl_call_tree_get_node (self->tree, tl_tree_rows_get_node (self, row))->parent;

  while (parent != TL_ROOT && row-- > 0)
    if (tl_tree_rows_get_node (self, row) == parent)
      return row;
  return TL_NONE;
}

guint
tl_tree_rows_open (TlTreeRows *self, guint row, const TlOpenings *openings)
{
  g_auto (TlVector) added = { 0 };
  guint32 *after;

  if (tl_tree_rows_is_open (self, row)
      || !flatten (self, tl_tree_rows_get_node (self, row), openings, &added, NULL)
      || added.length == 0 || !tl_vector_reserve (&self->nodes, sizeof (guint32), added.length))
    return 0;

  after = &tl_vector_at (&self->nodes, guint32, row + 1);
  memmove (after + added.length, after, (self->nodes.length - row - 1) * sizeof (guint32));
  memcpy (after, added.data, added.length * sizeof (guint32));
  self->nodes.length += added.length;
  return (guint) added.length;
}

guint
tl_tree_rows_close (TlTreeRows *self, guint row)
{
  guint32 *nodes = self->nodes.data;
  guint32 depth = get_depth (self, row);
  guint end = row + 1;

  while (end < self->nodes.length && get_depth (self, end) > depth)
    end++;

  memmove (nodes + row + 1, nodes + end, (self->nodes.length - end) * sizeof (guint32));
  self->nodes.length -= end - row - 1;
  return end - row - 1;
}
