#include "tl-contexts.h"

#include <string.h>

/* Most nodes have a child or two, and the one used last is the likeliest next: a list per node,
 * last used first, is over twice as fast as one hash table. A node whose list gets long moves its
 * children to the table, which keeps wide trees linear. */
#define LONGEST_LIST 24
#define WIDE TL_NONE

/* A node under construction. It is turned into a TlContext in place. */
typedef struct
{
  guint32 parent;
  guint32 frame;
  guint32 first_child;
  guint32 next_sibling;
} Node;

G_STATIC_ASSERT (sizeof (Node) == sizeof (TlContext));

static inline guint32
add_node (TlContextWriter *self, guint32 parent, guint32 frame, guint32 next_sibling)
{
  Node *node = self->nodes.length < G_MAXINT32 ? tl_vector_push (&self->nodes, Node) : NULL;

  if (G_UNLIKELY (node == NULL))
    {
      self->failed = TRUE;
      return TL_NONE;
    }

  *node = (Node){ parent, frame, 0, next_sibling };
  return (guint32) self->nodes.length - 1;
}

static guint32
get_wide_child (TlContextWriter *self, guint32 parent, guint32 frame)
{
  guint32 child = tl_id_map_lookup (&self->wide, tl_id_pair (parent, frame));

  if (child != TL_NONE)
    return child;

  child = add_node (self, parent, frame, 0);
  if (child != TL_NONE && tl_id_map_insert (&self->wide, tl_id_pair (parent, frame), child))
    return child;

  self->failed = TRUE;
  return parent;
}

static void
make_wide (TlContextWriter *self, guint32 parent)
{
  Node *nodes = self->nodes.data;

  for (guint32 child = nodes[parent].first_child; child != 0; child = nodes[child].next_sibling)
    if (!tl_id_map_insert (&self->wide, tl_id_pair (parent, nodes[child].frame), child))
      self->failed = TRUE;

  nodes[parent].first_child = WIDE;
}

guint32
tl_context_get_ancestor (const TlContext *contexts, guint32 context, guint32 depth)
{
  while (contexts[context].depth > depth)
    {
      guint32 jump = contexts[context].jump;

      context = contexts[jump].depth >= depth ? jump : contexts[context].parent;
    }

  return context;
}

void
tl_context_writer_init (TlContextWriter *self)
{
  *self = (TlContextWriter){ .nodes = { g_new0 (Node, 1), 1, 1 } };
}

void
tl_context_writer_clear (TlContextWriter *self)
{
  tl_vector_clear (&self->nodes);
  tl_id_map_clear (&self->wide);
}

void
tl_context_writer_copy (TlContextWriter *self, const TlContextWriter *from)
{
  self->nodes.length = 0;
  self->failed = !tl_vector_extend (&self->nodes, &from->nodes, sizeof (Node));
  self->nodes.length = MAX (self->nodes.length, 1);
}

guint32
tl_context_writer_get_child (TlContextWriter *self, guint32 parent, guint32 frame)
{
  Node *nodes = self->nodes.data;
  guint32 first = nodes[parent].first_child;
  guint32 previous = 0, child;
  guint n_children = 0;

  if (G_UNLIKELY (first == WIDE))
    return get_wide_child (self, parent, frame);

  for (child = first; child != 0; child = nodes[child].next_sibling, n_children++)
    {
      if (nodes[child].frame == frame)
        {
          if (previous != 0)
            {
              nodes[previous].next_sibling = nodes[child].next_sibling;
              nodes[child].next_sibling = first;
              nodes[parent].first_child = child;
            }
          return child;
        }
      previous = child;
    }

  child = add_node (self, parent, frame, first);
  if (G_UNLIKELY (child == TL_NONE))
    return parent;

  tl_vector_at (&self->nodes, Node, parent).first_child = child;
  if (G_UNLIKELY (n_children == LONGEST_LIST))
    make_wide (self, parent);
  return child;
}

TlContext *
tl_context_writer_finish (TlContextWriter *self, guint32 *n_contexts)
{
  TlContext *contexts = g_steal_pointer (&self->nodes.data);

  *n_contexts = (guint32) self->nodes.length;
  tl_context_writer_clear (self);

  contexts[0] = (TlContext){ 0 };
  for (guint32 i = 1; i < *n_contexts; i++)
    {
      const TlContext *parent, *jump;
      Node node;

      memcpy (&node, &contexts[i], sizeof node);
      parent = &contexts[node.parent];
      jump = &contexts[parent->jump];
      contexts[i].depth = parent->depth + 1;
      contexts[i].jump = parent->depth - jump->depth == jump->depth - contexts[jump->jump].depth
                             ? jump->jump
                             : node.parent;
    }

  return contexts;
}
