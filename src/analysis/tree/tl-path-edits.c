#include "tl-path-edits.h"

#include "tl-call-paths-private.h"
#include "tl-error.h"
#include "tl-short-name.h"

#include <glib/gi18n-lib.h>

/* A cycle of more calls than this is not folded, which keeps folding linear. */
#define LONGEST_CYCLE 128

typedef struct
{
  const TlCallPaths *from;
  const TlFunction *functions;
  TlEdit edit;
  TlContextWriter writer;
  guint32 *nodes;      /* by old path: the new node, or TL_NONE */
  TlVector places;     /* by new node */
  guint32 outer_call;  /* the outermost call of the function that the walk was last in */
  guint32 focus_frame; /* the one that all those get in a focus */
} Editor;

typedef struct
{
  guint32 parent;
  guint32 function; /* TL_NONE for a loop or line */
} Place;

static guint32
add_child (Editor *self, guint32 parent, guint32 frame)
{
  const TlFrame *called = &self->from->frames[frame];
  guint32 node = tl_context_writer_get_child (&self->writer, parent, frame);
  Place *place = node == self->places.length ? tl_vector_push (&self->places, Place) : NULL;

  if (place != NULL)
    *place = (Place){ parent, tl_edge_is_lexical (called->edge) ? TL_NONE : called->function };
  self->writer.failed |= node >= self->places.length;
  return node;
}

static guint32
fold (Editor *self, guint32 parent, guint32 frame)
{
  const TlFrame *called = &self->from->frames[frame];
  guint32 outer = tl_edge_is_lexical (called->edge) ? TL_ROOT : parent;

  for (guint i = 0; i < LONGEST_CYCLE && outer != TL_ROOT; i++)
    {
      const Place *place = &tl_vector_at (&self->places, Place, outer);

      if (place->function == called->function)
        return outer;
      outer = place->parent;
    }

  return add_child (self, parent, frame);
}

/* Paths come in preorder. */
static guint32
place_path (Editor *self, guint32 id)
{
  const TlCallPath *path = &self->from->paths[id];
  const TlFrame *frame = &self->from->frames[path->frame];
  guint32 parent = self->nodes[path->parent];
  gboolean is_named =
      self->functions[frame->function].namesake == self->functions[self->edit.function].namesake;
  gboolean is_inside = self->outer_call != TL_ROOT && id < self->from->paths[self->outer_call].end;

  if (is_named && !is_inside)
    self->outer_call = id;

  switch (self->edit.kind)
    {
    case TL_EDIT_FOCUS:
      if (is_inside)
        break;
      if (is_named && self->focus_frame == TL_NONE)
        self->focus_frame = path->frame;
      return is_named ? add_child (self, TL_ROOT, self->focus_frame) : TL_NONE;
    case TL_EDIT_HIDE:
      if (is_named)
        return parent;
      break;
    case TL_EDIT_COLLAPSE:
      if (is_inside && tl_call_paths_get_function_path (self->from, id) != self->outer_call)
        return parent;
      break;
    case TL_EDIT_PRUNE:
      if (is_named || is_inside)
        return parent;
      break;
    default:
      return fold (self, parent, path->frame);
    }

  return add_child (self, parent, path->frame);
}

static void
clear_editor (Editor *self)
{
  tl_context_writer_clear (&self->writer);
  tl_vector_clear (&self->places);
  g_free (self->nodes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Editor, clear_editor)

/* Returns NULL if memory ran out. */
static TlCallPaths *
apply (const TlCallPaths *from, TlEdit edit)
{
  guint32 n_contexts = tl_trace_get_n_contexts (from->trace), no_path;
  g_autofree guint32 *node_of_context = g_try_new (guint32, n_contexts);
  g_auto (Editor) self = {
    .from = from,
    .functions = tl_symbols_get_functions (tl_trace_get_symbols (from->trace)),
    .edit = edit,
    .nodes = g_try_new0 (guint32, from->n_paths),
    .places = { g_new0 (Place, 1), 1, 1 },
    .focus_frame = TL_NONE,
  };

  tl_context_writer_init (&self.writer);
  if (self.nodes == NULL || node_of_context == NULL)
    return NULL;

  for (guint32 path = TL_ROOT + 1; path < from->n_paths && !self.writer.failed; path++)
    self.nodes[path] = place_path (&self, path);

  no_path = add_child (&self, TL_ROOT, TL_ROOT);
  for (guint32 i = 0; i < n_contexts; i++)
    {
      guint32 path = from->path_of_context[i];
      guint32 node = path != TL_NONE ? self.nodes[path] : TL_NONE;

      node_of_context[i] = node != TL_ROOT ? node : no_path;
    }

  return tl_call_paths_new_take (from->trace, &self.writer, g_steal_pointer (&node_of_context));
}

TlCallPaths *
tl_call_paths_new_edited (TlCallPaths *base,
                          GBytes *edits,
                          GCancellable *cancellable,
                          GError **error)
{
  g_autoptr (TlCallPaths) self = tl_call_paths_ref (base);
  gsize size = 0;
  const TlEdit *list = edits != NULL ? g_bytes_get_data (edits, &size) : NULL;

  for (gsize i = 0; i < size / sizeof (TlEdit); i++)
    {
      g_autoptr (TlCallPaths) from = g_steal_pointer (&self);

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      self = apply (from, list[i]);
      if (self == NULL)
        {
          tl_error_no_memory (error);
          return NULL;
        }

      self->base = tl_call_paths_ref (base);
      self->edits = g_bytes_ref (edits);
    }

  return g_steal_pointer (&self);
}

gboolean
tl_call_paths_have_edits (const TlCallPaths *self, GBytes *edits)
{
  if (self->edits == NULL || edits == NULL)
    return self->edits == NULL && (edits == NULL || g_bytes_get_size (edits) == 0);
  return g_bytes_equal (self->edits, edits);
}

char *
tl_edit_describe (const TlEdit *self, TlTrace *trace)
{
  g_autofree char *name =
      tl_shorten_name (tl_trace_get_function (trace, self->function)->label, 32);

  switch (self->kind)
    {
    case TL_EDIT_FOCUS:
      /* Translators: here and in the next three, %s is a function. */
      return g_strdup_printf (_ ("Only %s"), name);
    case TL_EDIT_HIDE:
      return g_strdup_printf (_ ("Without %s"), name);
    case TL_EDIT_COLLAPSE:
      return g_strdup_printf (_ ("%s collapsed"), name);
    case TL_EDIT_PRUNE:
      return g_strdup_printf (_ ("Without %s and its callees"), name);
    default:
      return g_strdup (_ ("Recursion folded"));
    }
}
