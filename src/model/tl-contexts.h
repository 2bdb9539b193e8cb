#pragma once

#include "tl-id-map.h"
#include "tl-vector.h"

/* The calling-context tree. Context 0 is the root, and a parent's id is below its children's, so
 * one backward pass sums subtrees. Real trees have millions of nodes and tens of thousands of
 * levels: never recurse over one. */
typedef struct
{
  guint32 parent;
  guint32 frame;
  guint32 depth; /* the root has 0 */
  guint32 jump;  /* a skew-binary jump pointer, for tl_context_get_ancestor() */
} TlContext;

/* The ancestor of `context` at `depth`, or itself if it is no deeper. Takes logarithmic time. */
guint32 tl_context_get_ancestor (const TlContext *contexts, guint32 context, guint32 depth);

/* Grows a tree, finding children by frame. */
typedef struct
{
  TlVector nodes;
  TlIdMap wide; /* (parent, frame) to child, for parents with many children */
  gboolean failed;
} TlContextWriter;

void tl_context_writer_init (TlContextWriter *self);
void tl_context_writer_clear (TlContextWriter *self);

/* Gives a new writer the tree of `from`, to be finished as it is. */
void tl_context_writer_copy (TlContextWriter *self, const TlContextWriter *from);

/* Finds or adds a child. If memory runs out, sets `failed` and returns the parent. */
guint32 tl_context_writer_get_child (TlContextWriter *self, guint32 parent, guint32 frame);

/* Hands over the tree, to be freed with g_free(), and leaves the writer cleared. */
TlContext *tl_context_writer_finish (TlContextWriter *self, guint32 *n_contexts);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlContextWriter, tl_context_writer_clear)
