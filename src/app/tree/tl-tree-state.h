#pragma once

#include "tl-document.h"
#include "tl-tree-answer.h"
#include "tl-tree-columns.h"

/* What the user has made of one call tree: its view, order, metrics, edits, root, search and picked
 * row. The tree's widgets change it and observe it, and never talk to each other. Each change is
 * answered on a worker.
 *
 * - "asked": the question has changed.
 * - "answered" (TlTreeAnswer *, const GError *): one of the two is NULL. A handler may steal the
 *   rows or the flame graph.
 * - "picked": another row is picked, or none.
 * - "metrics-changed": a metric was added, changed or removed. */
#define TL_TYPE_TREE_STATE (tl_tree_state_get_type ())
G_DECLARE_FINAL_TYPE (TlTreeState, tl_tree_state, TL, TREE_STATE, GObject)

TlTreeState *tl_tree_state_new (TlDocument *document);

TlDocument *tl_tree_state_get_document (TlTreeState *self);
TlTreeColumns *tl_tree_state_get_columns (TlTreeState *self);

/* Its `from` is the picked row, and its `totals` and `matches` are those of the last answer. */
const TlTreeQuestion *tl_tree_state_get_question (TlTreeState *self);
gboolean tl_tree_state_is_working (TlTreeState *self);

/* While paused, it puts off its questions. */
void tl_tree_state_set_paused (TlTreeState *self, gboolean is_paused);

/* Takes over the view, order and open rows of a tree of an earlier reading of the trace. */
void tl_tree_state_imitate (TlTreeState *self, TlTreeState *other);

/* TL_MERGED is the flame graph. */
void tl_tree_state_set_direction (TlTreeState *self, TlTreeDirection direction);

/* The flame graph of a function's callers and callees, or with TL_NONE of everything. */
void tl_tree_state_set_centre (TlTreeState *self, guint32 function);

/* TL_NONE sorts by name. The rows start again from the top. */
void tl_tree_state_sort (TlTreeState *self, guint metric, gboolean by_exclusive);
void tl_tree_state_set_ascending (TlTreeState *self, gboolean ascending);

/* Takes `pick`, which may be NULL. */
void tl_tree_state_take_pick (TlTreeState *self, TlTreePick *pick);

/* Goes to a row. Searching goes to the first match by itself. */
void tl_tree_state_aim (TlTreeState *self, TlAim aim);
void tl_tree_state_search (TlTreeState *self, const char *text);

/* Shows an item in the timeline without going to its row, as any other new focus would. */
void tl_tree_state_reveal (TlTreeState *self, const TlFocus *focus);

/* Shows only a row and those below it, or with NULL all. Leaving goes back to the root before. */
void tl_tree_state_set_root (TlTreeState *self, TlTreePick *root);
void tl_tree_state_leave_root (TlTreeState *self);

/* With `is_shown`, the caller has opened or closed the row itself. */
void tl_tree_state_set_open (TlTreeState *self, guint64 key, TlOpenState state, gboolean is_shown);
void tl_tree_state_close_all (TlTreeState *self);

const TlEdit *tl_tree_state_get_edits (TlTreeState *self, gsize *n_edits);
void tl_tree_state_set_edit (TlTreeState *self, TlEdit edit, gboolean is_applied);

/* The trace's metrics and then the user's; see tl_metric_set_get_added(). */
TlMetricSet *tl_tree_state_get_metrics (TlTreeState *self);

/* Changes to a set from tl-added-metrics.h. Metrics that are new in it get columns. */
void tl_tree_state_set_metrics (TlTreeState *self, TlMetricSet *metrics);
