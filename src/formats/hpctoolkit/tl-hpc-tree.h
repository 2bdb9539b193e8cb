#pragma once

#include "tl-hpc-meta.h"

/* The contexts that the nodes of meta.db became. */
typedef struct
{
  guint32 parent; /* its place, or TL_NONE */
  guint32 point;  /* the context of its own cost */
  guint32 call;   /* that of the function around it */
  guint8 is_called;
  guint8 has_row; /* of its own */
  guint8 is_line;
} TlHpcTreeNode;

typedef struct
{
  TlVector nodes;  /* the first is the root, which has id 0 */
  TlIdMap places;  /* by id; profiles also have values for ids that are not here */
  TlIdMap sampled; /* contexts by id, with TL_ROOT for idleness */
} TlHpcTree;

/* `self` starts as all zeros. */
gboolean tl_hpc_tree_import (TlHpcTree *self, TlHpcMeta *meta, TlBuilder *builder, GError **error);
void tl_hpc_tree_clear (TlHpcTree *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlHpcTree, tl_hpc_tree_clear)
