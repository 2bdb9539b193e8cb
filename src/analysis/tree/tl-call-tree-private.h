#pragma once

#include "tl-call-tree.h"

/* A child that is still to be sorted. */
typedef struct
{
  double value;
  double tie_breaker;
  const char *label;
  guint32 id;    /* what sets it apart from its siblings: a frame or a function */
  guint32 costs; /* where its costs are in the scratch space */
  TlTreeNode node;
} TlDraft;

/* In all views but top-down, a node stands for several paths, its members. Those of a node are a
 * range of one array, in preorder. Children either split that range in place or list paths that
 * lie within its members, so memory stays linear in the number of paths, however much is opened. */
typedef struct
{
  guint32 *origins; /* the path whose cost this is */
  guint32 *cursors; /* bottom-up: its ancestor that the node names */
  guint32 length;
  guint32 *staged_origins; /* these three hold the members of the children in the making */
  guint32 *staged_cursors;
  guint32 *staged_drafts;
  guint32 *draft_of_id;         /* plus one; all zeros between uses */
  guint32 *firsts[TL_N_GROUPS]; /* by function, the first of its group; NULL for a level left out */
} TlMembers;

struct _TlCallTree
{
  TlTotals *totals;
  const TlCallPath *paths;
  const TlFrame *frames;
  const TlFunction *functions;
  TlTreeOrder order;
  guint32 centre;
  guint lead_metric; /* these two may be TL_NONE */
  guint measure;
  double total; /* of the measure */
  guint64 work;

  TlVector nodes;
  TlVector drafts;

  /* Not top-down. */
  TlVector costs; /* n_metrics for each node */
  TlVector draft_costs;
  TlMembers members;
};

/* These return NULL or FALSE if memory ran out. */
TlDraft *tl_call_tree_add_draft (TlCallTree *self,
                                 guint32 parent,
                                 const TlCallPath *path,
                                 guint32 id);
gboolean tl_call_tree_collect_members (TlCallTree *self);
gboolean tl_call_tree_draft_members (TlCallTree *self, guint32 parent);

void tl_members_clear (TlMembers *self);
