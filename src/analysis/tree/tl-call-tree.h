#pragma once

#include "tl-totals.h"

/* A sorted view of some totals. Nodes are made only when their parent is opened, and paths without
 * cost have none. One thread at a time may use a tree.
 *
 * Top-down, a node is a call path. In the other directions it is a set of paths, and under
 * recursion an inclusive value counts only the outermost of them. Stated values are only top-down.
 */
typedef struct _TlCallTree TlCallTree;

typedef enum
{
  TL_TOP_DOWN,
  TL_BOTTOM_UP,      /* functions; a node's children split its cost by caller */
  TL_FLAT,           /* modules, files, functions, loops and lines, less the levels with no names */
  TL_FLAT_FILES,     /* the same from files down */
  TL_FLAT_FUNCTIONS, /* and from functions down */
  TL_MERGED,         /* top-down by function alone, whatever the loops and sites */
} TlTreeDirection;

static inline gboolean
tl_direction_is_flat (TlTreeDirection direction)
{
  return direction >= TL_FLAT && direction <= TL_FLAT_FUNCTIONS;
}

/* A flat node that holds several functions. */
typedef enum
{
  TL_GROUP_NONE,
  TL_GROUP_MODULE,
  TL_GROUP_FILE,
  TL_N_GROUPS
} TlGroup;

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
  guint32 depth;     /* 1 for the root's children */
  guint32 function;  /* of a group, one with its module or file */
  guint32 frame;     /* for its kind, site and mark; TL_ROOT where those are merged */
  guint32 line : 28; /* or 0 */
  guint32 group : 2; /* a TlGroup */
  guint32 is_inlined : 1;
  guint32 has_children : 1;

  /*< private >*/
  guint32 first_child; /* 0 until they are made */
  guint32 n_children;
  guint32 first; /* top-down the path; otherwise where its members start */
  guint32 n_members;
} TlTreeNode;

/* Returns NULL if memory ran out. */
TlCallTree *tl_call_tree_new (TlTotals *totals, const TlTreeOrder *order);

/* A bottom-up or merged tree of the outermost calls of one function, which is its only top node.
 * TL_NONE is all functions, in any direction. */
TlCallTree *tl_call_tree_new_around (TlTotals *totals, const TlTreeOrder *order, guint32 centre);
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

/* The sorted metric's tl_totals_choose_measure(), and the node's inclusive share of it. */
guint tl_call_tree_get_measure (const TlCallTree *self);
double tl_call_tree_get_share (const TlCallTree *self, guint32 node);

/* A node's children are consecutive ids, in order. Returns FALSE if memory ran out. */
gboolean tl_call_tree_get_children (TlCallTree *self,
                                    guint32 node,
                                    guint32 *first_child,
                                    guint32 *n_children);

/* The paths that a node stands for, in rising order. Its children must not have been made. */
const guint32 *tl_call_tree_get_paths (const TlCallTree *self, guint32 node, gsize *n_paths);

/* The steps that making nodes has taken. Bottom-up, all nodes can take the square of the depth. */
guint64 tl_call_tree_get_work (const TlCallTree *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCallTree, tl_call_tree_free)
