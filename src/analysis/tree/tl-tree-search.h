#pragma once

#include "tl-call-tree.h"

/* The rows whose name holds a text or matches it as a regular expression, in any case. Immutable
 * and reference-counted. */
typedef struct _TlTreeSearch TlTreeSearch;

TlTreeSearch *tl_tree_search_new (TlTrace *trace, const char *text);

/* These two let NULL pass. */
TlTreeSearch *tl_tree_search_ref (TlTreeSearch *self);
void tl_tree_search_unref (TlTreeSearch *self);

const char *tl_tree_search_get_text (const TlTreeSearch *self);
gboolean tl_tree_search_matches (const TlTreeSearch *self, const TlTreeNode *node);

/* The share of a metric's total that is spent in or below what matches; NaN if it has no total. */
double tl_tree_search_get_share (const TlTreeSearch *self, const TlTotals *totals, guint metric);

/* The next node at or below `top` that matches, in the order of the rows if all were open, and
 * going round. It may be `from` itself only with a `step` of 0, or if there is no other. Bottom-up
 * it is one of the first level. TL_NONE if there is none. */
guint32 tl_tree_search_find (const TlTreeSearch *self,
                             TlCallTree *tree,
                             guint32 top,
                             guint32 from,
                             int step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTreeSearch, tl_tree_search_unref)
