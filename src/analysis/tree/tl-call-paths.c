#include "tl-call-paths-private.h"

#include "tl-error.h"

#define LINE_MASK 0x7FFFFFFF

static guint
hash_row (gconstpointer data)
{
  const TlFrame *frame = data;

  return frame->function * 0x9E3779B1U + frame->site.line * 31 + g_direct_hash (frame->site.file);
}

static gboolean
is_same_row (gconstpointer a, gconstpointer b)
{
  const TlFrame *left = a, *right = b;

  return left->function == right->function && left->site.file == right->site.file
         && left->site.line == right->site.line && left->mark == right->mark
         && (left->edge == right->edge
             || (!tl_edge_is_lexical (left->edge) && !tl_edge_is_lexical (right->edge)));
}

/* For each frame, the first that is the same row. */
static guint32 *
merge_frames (const TlSymbols *symbols)
{
  const TlFrame *frames = tl_symbols_get_frames (symbols);
  g_autoptr (GHashTable) firsts = g_hash_table_new (hash_row, is_same_row);
  guint32 *merged = g_new0 (guint32, tl_symbols_get_n_frames (symbols));

  for (guint32 i = 0; i < tl_symbols_get_n_frames (symbols); i++)
    {
      const TlFrame *first = g_hash_table_lookup (firsts, &frames[i]);

      if (first == NULL)
        g_hash_table_add (firsts, (gpointer) &frames[i]);
      merged[i] = first != NULL ? (guint32) (first - frames) : i;
    }

  return merged;
}

/* Builds the tree over functions, and points each context at its node. */
static void
merge_by_function (TlTrace *trace, TlContextWriter *writer, guint32 *node_of_context)
{
  const TlContext *contexts = tl_trace_get_contexts (trace);
  g_autofree guint32 *merged = merge_frames (tl_trace_get_symbols (trace));
  guint32 n_contexts = tl_trace_get_n_contexts (trace);

  node_of_context[TL_ROOT] = TL_ROOT;
  for (guint32 i = TL_ROOT + 1; i < n_contexts; i++)
    node_of_context[i] = tl_context_writer_get_child (writer, node_of_context[contexts[i].parent],
                                                      merged[contexts[i].frame]);
  node_of_context[TL_ROOT] = tl_context_writer_get_child (writer, TL_ROOT, TL_ROOT);
}

/* Reuses two fields of the nodes: `depth` for the subtree's size and then its next free id, and
 * `jump` for the node's own id. */
static void
number_in_preorder (TlContext *nodes, guint32 n_nodes, TlCallPath *paths)
{
  for (guint32 i = 0; i < n_nodes; i++)
    nodes[i].depth = 1;
  for (guint32 i = n_nodes - 1; i > TL_ROOT; i--)
    nodes[nodes[i].parent].depth += nodes[i].depth;

  paths[TL_ROOT] = (TlCallPath){ .end = n_nodes };
  nodes[TL_ROOT] = (TlContext){ .depth = 1 };

  for (guint32 i = TL_ROOT + 1; i < n_nodes; i++)
    {
      TlContext *parent = &nodes[nodes[i].parent];
      guint32 id = parent->depth;

      parent->depth += nodes[i].depth;
      paths[id] = (TlCallPath){ parent->jump, parent->depth, nodes[i].frame, LINE_MASK, TRUE };
      nodes[i].jump = id;
      nodes[i].depth = id + 1;
    }
}

static void
describe_paths (TlCallPaths *self, const TlContext *nodes)
{
  const TlContext *contexts = tl_trace_get_contexts (self->trace);

  guint32 n_contexts = tl_trace_get_n_contexts (self->trace);

  for (guint32 i = 0; i < n_contexts; i++)
    {
      const TlFrame *frame = &self->frames[contexts[i].frame];
      guint32 line = frame->line < LINE_MASK ? frame->line : 0;
      TlCallPath *path;

      if (self->path_of_context[i] == TL_NONE)
        continue;

      self->path_of_context[i] = nodes[self->path_of_context[i]].jump;
      path = &self->paths[self->path_of_context[i]];
      if (frame->function != self->frames[path->frame].function)
        continue;

      path->line = path->line == LINE_MASK || path->line == line ? line : 0;
      path->is_inlined &= frame->edge == TL_EDGE_INLINED;
    }
}

/* Returns FALSE if memory ran out. */
static gboolean
find_function_paths (TlCallPaths *self)
{
  guint32 n_frames = tl_symbols_get_n_frames (tl_trace_get_symbols (self->trace)), frame = 0;

  while (frame < n_frames && !tl_edge_is_lexical (self->frames[frame].edge))
    frame++;
  if (frame == n_frames)
    return TRUE;

  self->function_paths = g_try_new0 (guint32, self->n_paths);
  for (guint32 path = TL_ROOT + 1; self->function_paths != NULL && path < self->n_paths; path++)
    self->function_paths[path] = tl_edge_is_lexical (tl_call_paths_get_frame (self, path)->edge)
                                     ? self->function_paths[self->paths[path].parent]
                                     : path;
  return self->function_paths != NULL;
}

static void
clear_paths (gpointer data)
{
  TlCallPaths *self = data;

  g_object_unref (self->trace);
  g_free (self->paths);
  g_free (self->path_of_context);
  g_free (self->function_paths);
  g_clear_pointer (&self->base, tl_call_paths_unref);
  g_clear_pointer (&self->edits, g_bytes_unref);
}

TlCallPaths *
tl_call_paths_new_take (TlTrace *trace, TlContextWriter *writer, guint32 *node_of_context)
{
  g_autoptr (TlCallPaths) self = g_atomic_rc_box_new0 (TlCallPaths);
  g_autofree TlContext *nodes =
      writer->failed ? NULL : tl_context_writer_finish (writer, &self->n_paths);

  self->trace = g_object_ref (trace);
  self->frames = tl_symbols_get_frames (tl_trace_get_symbols (trace));
  self->path_of_context = node_of_context;
  self->paths = nodes != NULL ? g_try_new (TlCallPath, self->n_paths) : NULL;
  if (self->paths == NULL)
    return NULL;

  number_in_preorder (nodes, self->n_paths, self->paths);
  describe_paths (self, nodes);
  return find_function_paths (self) ? g_steal_pointer (&self) : NULL;
}

TlCallPaths *
tl_call_paths_new (TlTrace *trace, GError **error)
{
  guint32 *node_of_context = g_try_new0 (guint32, tl_trace_get_n_contexts (trace));
  g_auto (TlContextWriter) writer;
  TlCallPaths *self = NULL;

  tl_context_writer_init (&writer);
  if (node_of_context != NULL)
    {
      merge_by_function (trace, &writer, node_of_context);
      self = tl_call_paths_new_take (trace, &writer, node_of_context);
    }

  if (self == NULL)
    tl_error_no_memory (error);
  return self;
}

int
tl_call_paths_compare_ids (gconstpointer a, gconstpointer b)
{
  return TL_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

TlCallPaths *
tl_call_paths_ref (TlCallPaths *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
tl_call_paths_unref (TlCallPaths *self)
{
  g_atomic_rc_box_release_full (self, clear_paths);
}
