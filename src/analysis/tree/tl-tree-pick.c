#include "tl-tree-pick.h"

#include "tl-call-tree-private.h"
#include "tl-error.h"

TlTreePick *
tl_tree_pick_new (const TlCallTree *tree, guint32 id)
{
  const TlTreeNode *node = tl_call_tree_get_node (tree, id);
  TlTreePick *self = g_atomic_rc_box_alloc (sizeof *self + node->depth * sizeof (guint64));

  self->direction = tree->order.direction;
  self->centre = tree->centre;
  self->node = *node;
  for (; node->depth > 0; node = tl_call_tree_get_node (tree, node->parent))
    self->keys[node->depth - 1] = node->key;
  return self;
}

TlTreePick *
tl_tree_pick_ref (TlTreePick *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

void
tl_tree_pick_unref (TlTreePick *self)
{
  if (self != NULL)
    g_atomic_rc_box_release (self);
}

guint32
tl_tree_pick_find (const TlTreePick *self, TlCallTree *tree)
{
  guint32 node = TL_ROOT;

  for (guint32 level = 0; self != NULL && level < self->node.depth; level++)
    {
      guint32 first, n_children;

      if (!tl_call_tree_get_children (tree, node, &first, &n_children))
        return TL_NONE;

      node = first;
      while (node < first + n_children
             && tl_call_tree_get_node (tree, node)->key != self->keys[level])
        node++;
      if (node == first + n_children)
        return TL_NONE;
    }

  return node;
}

GBytes *
tl_tree_pick_list_paths (const TlTreePick *self, TlTotals *totals, GError **error)
{
  g_autoptr (TlCallTree) tree = tl_call_tree_new_around (
      totals, &(TlTreeOrder){ self->direction, TL_NONE, FALSE, TRUE }, self->centre);
  guint32 node = tree != NULL ? tl_tree_pick_find (self, tree) : TL_NONE;
  gsize n_paths = 0;
  const guint32 *paths = node != TL_NONE ? tl_call_tree_get_paths (tree, node, &n_paths) : NULL;

  return tree != NULL || tl_error_no_memory (error) ? g_bytes_new (paths, n_paths * sizeof *paths)
                                                    : NULL;
}

GBytes *
tl_flag_contexts (const TlCallPaths *paths, GBytes *ids)
{
  guint32 n_contexts = tl_trace_get_n_contexts (paths->trace);
  g_autofree guint8 *is_listed = g_new0 (guint8, paths->n_paths);
  guint8 *flags = g_new0 (guint8, n_contexts);
  gsize size;
  const guint32 *list = g_bytes_get_data (ids, &size);

  for (gsize i = 0; i < size / sizeof *list; i++)
    is_listed[tl_call_paths_get_function_path (paths, list[i])] = TRUE;

  /* An edit gives a path the contexts of other functions too. */
  for (guint32 context = TL_ROOT + 1; context < n_contexts; context++)
    {
      guint32 path = paths->path_of_context[context];

      flags[context] = path != TL_NONE && is_listed[tl_call_paths_get_function_path (paths, path)]
                       && tl_call_paths_is_own_context (paths, path, context);
    }

  return g_bytes_new_take (flags, n_contexts);
}
