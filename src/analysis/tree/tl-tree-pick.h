#pragma once

#include "tl-call-tree.h"

/* One node, described so that any thread can find it again in a tree of its own, under any filter
 * and order. Immutable and reference-counted. */
typedef struct
{
  TlTreeDirection direction;
  guint32 centre; /* see tl_call_tree_new_around() */
  TlTreeNode node;
  guint64 keys[]; /* of the nodes down to it: as many as its depth */
} TlTreePick;

TlTreePick *tl_tree_pick_new (const TlCallTree *tree, guint32 node);

/* These two let NULL pass. */
TlTreePick *tl_tree_pick_ref (TlTreePick *self);
void tl_tree_pick_unref (TlTreePick *self);

/* The node, or TL_NONE if that tree does not have it. NULL picks TL_ROOT. */
guint32 tl_tree_pick_find (const TlTreePick *self, TlCallTree *tree);

/* The ids of the paths that it stands for, in rising order; none if it has no cost. Fails only when
 * memory runs out. */
GBytes *tl_tree_pick_list_paths (const TlTreePick *self, TlTotals *totals, GError **error);

/* For each context, whether it is of one of those paths, or of the function around a loop or line.
 */
GBytes *tl_flag_contexts (const TlCallPaths *paths, GBytes *ids);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTreePick, tl_tree_pick_unref)
