#pragma once

#include "tl-tree-pick.h"

/* The boxes of a flame graph, in rows from the top: callers above their callees, each as wide as
 * its inclusive value. Around a centre, that function's callers lead down to it from above. Boxes
 * too narrow for any screen are left out, so the size does not grow with the tree. Immutable. */
typedef struct _TlFlame TlFlame;

typedef struct
{
  double begin; /* these two from 0 to 1 */
  double end;
  double value;
  guint32 row;
  guint32 node;
  const TlCallTree *tree;
  gboolean is_outside; /* it holds the box that is zoomed to, and more */
} TlFlameBox;

/* `centre` is a function or TL_NONE, and `zoom` a pick of such a graph or NULL. The metric is the
 * given one's tl_totals_choose_measure(). Fails when cancelled or when memory runs out. */
TlFlame *tl_flame_new (TlTotals *totals,
                       guint metric,
                       guint32 centre,
                       const TlTreePick *zoom,
                       GCancellable *cancellable,
                       GError **error);
void tl_flame_free (TlFlame *self);

const TlTotals *tl_flame_get_totals (const TlFlame *self);
guint tl_flame_get_metric (const TlFlame *self);

/* 0 if there is no cost. */
guint tl_flame_get_n_rows (const TlFlame *self);

/* That of the box that is zoomed to, or else of the centre or the whole. */
guint tl_flame_get_main_row (const TlFlame *self);

/* From left to right. */
const TlFlameBox *tl_flame_get_row (const TlFlame *self, guint row, guint *n_boxes);

/* These return NULL if there is no such box. */
const TlFlameBox *tl_flame_find_at (const TlFlame *self, guint row, double x);
const TlFlameBox *tl_flame_find_key (const TlFlame *self, guint64 key);

/* Whether the bound on work left rows out. */
gboolean tl_flame_was_limited (const TlFlame *self);

static inline const TlTreeNode *
tl_flame_box_get_node (const TlFlameBox *self)
{
  return tl_call_tree_get_node (self->tree, self->node);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlFlame, tl_flame_free)
