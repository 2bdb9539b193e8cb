#pragma once

#include "tl-call-tree.h"

/* Which nodes are open. The user's choices are kept by node key, so they outlast any one tree. */
typedef enum
{
  TL_OPEN_UNSET,
  TL_OPEN_NO,
  TL_OPEN_YES,
  TL_OPEN_ALL, /* and everything below that has no later choice of its own */
} TlOpenState;

typedef struct _TlOpenings TlOpenings;

/* Nodes without a choice are open above `depth`. With `follow_cost`, so are the top-down nodes,
 * modules and files that hold a large share. The work that TL_OPEN_ALL causes is bounded. */
TlOpenings *tl_openings_new (guint depth, gboolean follow_cost);
TlOpenings *tl_openings_copy (const TlOpenings *self);
void tl_openings_free (TlOpenings *self);
void tl_openings_set (TlOpenings *self, guint64 key, TlOpenState state);

/* Opens a node, but leaves a choice to open all below it as it is. */
void tl_openings_keep_open (TlOpenings *self, guint64 key);

/* The visible nodes of a tree, as a flat list. */
typedef struct _TlTreeRows TlTreeRows;

/* Fails when cancelled or when memory runs out. */
TlTreeRows *tl_tree_rows_new (TlTotals *totals,
                              const TlTreeOrder *order,
                              const TlOpenings *openings,
                              GCancellable *cancellable,
                              GError **error);

/* Takes `tree`. Unless `top` is TL_ROOT, the rows are that node and those below; none for TL_NONE.
 */
TlTreeRows *tl_tree_rows_new_take (TlCallTree *tree,
                                   guint32 top,
                                   const TlOpenings *openings,
                                   GCancellable *cancellable,
                                   GError **error);
void tl_tree_rows_free (TlTreeRows *self);

const TlCallTree *tl_tree_rows_get_tree (const TlTreeRows *self);
guint tl_tree_rows_get_length (const TlTreeRows *self);
guint32 tl_tree_rows_get_node (const TlTreeRows *self, guint row);
gboolean tl_tree_rows_is_open (const TlTreeRows *self, guint row);

/* The levels above the first row. */
guint32 tl_tree_rows_get_hidden_depth (const TlTreeRows *self);

/* Whether opening a row takes so long that it is work for another thread. */
gboolean tl_tree_rows_is_slow_to_open (const TlTreeRows *self, guint row);

/* Whether the bound on work left nodes closed that were to be open. */
gboolean tl_tree_rows_were_limited (const TlTreeRows *self);

/* These return TL_NONE if there is no such row. */
guint tl_tree_rows_find_key (const TlTreeRows *self, guint64 key);
guint tl_tree_rows_find_parent (const TlTreeRows *self, guint row);

/* Each returns the number of rows that it added or removed after `row`. */
guint tl_tree_rows_open (TlTreeRows *self, guint row, const TlOpenings *openings);
guint tl_tree_rows_close (TlTreeRows *self, guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlOpenings, tl_openings_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTreeRows, tl_tree_rows_free)
