#pragma once

#include "tl-flame.h"
#include "tl-path-edits.h"
#include "tl-tree-rows.h"
#include "tl-tree-search.h"

/* All the steps from a trace to the rows or the flame graph on screen, as one job for a worker. */

/* The node to go to. */
typedef enum
{
  TL_AIM_NONE,
  TL_AIM_HOT_PATH, /* down from `from`, while one child has at least half of its parent's value */
  TL_AIM_CONTEXT,  /* top-down its path, and otherwise its function */
  TL_AIM_MATCH,    /* these three go from `from` */
  TL_AIM_NEXT_MATCH,
  TL_AIM_PREVIOUS_MATCH,
} TlAim;

/* Owns what it points at, all of which but `metrics` may be NULL. */
typedef struct
{
  TlMetricSet *metrics;
  GBytes *edits;
  TlTreeOrder order; /* TL_MERGED asks for a flame graph */
  guint32 centre;    /* of that, or TL_NONE */
  TlTreePick *root;
  TlOpenings *openings; /* needed for rows */
  char *search;

  TlAim aim;
  TlTreePick *from;
  guint32 context;

  /* Of an earlier answer: what still holds of them is not worked out again. */
  TlTotals *totals;
  TlTreeSearch *matches;
} TlTreeQuestion;

TlTreeQuestion *tl_tree_question_copy (const TlTreeQuestion *self);
void tl_tree_question_clear (TlTreeQuestion *self);
void tl_tree_question_free (TlTreeQuestion *self);

typedef struct
{
  TlTotals *totals;
  TlTreeRows *rows; /* one of these two is NULL */
  TlFlame *flame;
  TlTreeSearch *matches; /* NULL without a search */
  double matched_share;

  TlTreePick *target;   /* what the aim led to, or NULL */
  TlOpenings *openings; /* with the way to it open; NULL if nothing had to be opened */
  gboolean left_root; /* the target is outside the root, so the rows are those of the whole tree */
  guint row;          /* that of the target, or else of `from`; or TL_NONE */
} TlTreeAnswer;

/* Fails when cancelled or when memory runs out. */
TlTreeAnswer *tl_tree_answer_new (const TlTreeQuestion *question,
                                  const TlFilter *filter,
                                  GCancellable *cancellable,
                                  GError **error);
void tl_tree_answer_free (TlTreeAnswer *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlTreeQuestion, tl_tree_question_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTreeAnswer, tl_tree_answer_free)
