#pragma once

#include "tl-totals.h"

/* A sorted view of some totals. Nodes are made only when their parent is opened, and paths without
 * cost have none. One thread at a time may use a tree.
 *
 * Top-down, a node is a call path. Bottom-up, the top nodes are functions and a node's children
 * split its cost by caller; under recursion, an inclusive value counts only outermost calls. Loops,
 * lines and stated values are only top-down. */
typedef struct _TlCallTree TlCallTree;

typedef enum
{
  TL_TOP_DOWN,
  TL_BOTTOM_UP
} TlTreeDirection;

typedef struct
{
  TlTreeDirection direction;
  guint metric; /* TL_NONE sorts by name */
  gboolean by_exclusive;
  gboolean ascending;
} TlTreeOrder;

/* Node TL_ROOT is not shown; its inclusive values are the totals. */
typedef struct
{
  guint64 key; /* a hash of the functions down to here: the same in any tree of this direction */
  guint32 parent;
  guint32 depth; /* 1 for the root's children */
  guint32 function;
  guint32 frame;     /* for its kind, site and mark; TL_ROOT bottom-up, where those are merged */
  guint32 line : 30; /* or 0 */
  guint32 is_inlined : 1;
  guint32 has_children : 1;

  /*< private >*/
  guint32 first_child; /* 0 until they are made */
  guint32 n_children;
  guint32 first; /* top-down the path; bottom-up where its members start */
  guint32 n_members;
} TlTreeNode;

/* Returns NULL if memory ran out. */
TlCallTree *tl_call_tree_new (TlTotals *totals, const TlTreeOrder *order);
void tl_call_tree_free (TlCallTree *self);

TlTotals *tl_call_tree_get_totals (const TlCallTree *self);
const TlTreeOrder *tl_call_tree_get_order (const TlCallTree *self);

/* Valid until more children are made. */
const TlTreeNode *tl_call_tree_get_node (const TlCallTree *self, guint32 node);
TlCost tl_call_tree_get_cost (const TlCallTree *self, guint32 node, guint metric);

void tl_call_tree_get_costs (const TlCallTree *self, guint32 node, TlCost *costs);

/* Whether a metric can have a value other than 0 on some node. */
gboolean tl_call_tree_has_values (const TlCallTree *self, guint metric);

/* Whether the user's own code holds at least that share somewhere below a top-down node. */
gboolean tl_call_tree_leads_to_user (const TlCallTree *self, guint32 node, double share);

/* The node's inclusive share of the sorted metric, or, if that does not add up, of the first that
 * has any cost. */
double tl_call_tree_get_share (const TlCallTree *self, guint32 node);

/* A node's children are consecutive ids, in order. Returns FALSE if memory ran out. */
gboolean tl_call_tree_get_children (TlCallTree *self,
                                    guint32 node,
                                    guint32 *first_child,
                                    guint32 *n_children);

/* The steps that making nodes has taken. Bottom-up, all nodes can take the square of the depth. */
guint64 tl_call_tree_get_work (const TlCallTree *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCallTree, tl_call_tree_free)
