#include "tl-tree-search.h"

#include "tl-row-text.h"

#include <math.h>

struct _TlTreeSearch
{
  TlTrace *trace;
  char *text;
  GRegex *literal;
  GRegex *pattern; /* NULL if the text is none */
  guint8 *functions;
  guint8 *frames;
};

typedef struct
{
  const TlTreeSearch *search;
  TlCallTree *tree;
  guint32 top;
  guint32 *n_before; /* top-down, by path: how many earlier paths match */
} Walk;

static gboolean
matches_text (const TlTreeSearch *self, const char *text)
{
  return (self->literal != NULL && g_regex_match (self->literal, text, 0, NULL))
         || (self->pattern != NULL
             && g_regex_match (self->pattern, text, G_REGEX_MATCH_NOTEMPTY, NULL));
}

static gboolean
matches_label (const TlTreeSearch *self, const TlTreeNode *node)
{
  g_autofree char *label = tl_row_dup_label (self->trace, node);

  return matches_text (self, label);
}

TlTreeSearch *
tl_tree_search_new (TlTrace *trace, const char *text)
{
  const TlSymbols *symbols = tl_trace_get_symbols (trace);
  const TlFrame *frames = tl_symbols_get_frames (symbols);
  TlTreeSearch *self = g_atomic_rc_box_new0 (TlTreeSearch);
  g_autofree char *escaped = g_regex_escape_string (text, -1);

  *self = (TlTreeSearch){
    g_object_ref (trace),
    g_strdup (text),
    g_regex_new (escaped, G_REGEX_CASELESS, 0, NULL),
    g_str_equal (escaped, text) ? NULL : g_regex_new (text, G_REGEX_CASELESS, 0, NULL),
    g_new0 (guint8, tl_symbols_get_n_functions (symbols)),
    g_new0 (guint8, tl_symbols_get_n_frames (symbols)),
  };

  for (guint32 id = 0; id < tl_symbols_get_n_functions (symbols); id++)
    self->functions[id] = matches_text (self, tl_trace_get_function (trace, id)->label);
  for (guint32 id = 0; id < tl_symbols_get_n_frames (symbols); id++)
    self->frames[id] = tl_edge_is_lexical (frames[id].edge)
                           ? matches_label (self, &(TlTreeNode){ .frame = id })
                           : self->functions[frames[id].function];
  return self;
}

static void
clear_search (gpointer data)
{
  TlTreeSearch *self = data;

  g_object_unref (self->trace);
  g_free (self->text);
  g_clear_pointer (&self->literal, g_regex_unref);
  g_clear_pointer (&self->pattern, g_regex_unref);
  g_free (self->functions);
  g_free (self->frames);
}

TlTreeSearch *
tl_tree_search_ref (TlTreeSearch *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

void
tl_tree_search_unref (TlTreeSearch *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, clear_search);
}

const char *
tl_tree_search_get_text (const TlTreeSearch *self)
{
  return self->text;
}

gboolean
tl_tree_search_matches (const TlTreeSearch *self, const TlTreeNode *node)
{
  if (node->group != TL_GROUP_NONE)
    return matches_label (self, node);
  return node->depth > 0
         && (node->frame != TL_ROOT ? self->frames[node->frame] : self->functions[node->function]);
}

double
tl_tree_search_get_share (const TlTreeSearch *self, const TlTotals *totals, guint metric)
{
  const TlCallPaths *paths = totals->paths;
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree TlCost *costs = g_new (TlCost, totals->n_metrics + 1);

  if (metric == TL_NONE)
    return NAN;

  for (guint32 path = TL_ROOT + 1; path < paths->n_paths;)
    {
      gboolean is_match = self->frames[paths->paths[path].frame];

      if (is_match)
        g_array_append_val (found, path);
      path = is_match || !totals->has_cost[path] ? paths->paths[path].end : path + 1;
    }

  tl_totals_sum (totals, (const guint32 *) found->data, found->len, costs);
  return MIN (costs[metric].inclusive / tl_totals_get (totals, metric, TL_ROOT).inclusive, 1);
}

/* Returns the number of children, or 0 if none of them can lead to a match. */
static guint32
enter (const Walk *self, guint32 id, guint32 *first)
{
  const TlTreeNode *node = tl_call_tree_get_node (self->tree, id);
  const TlCallPath *paths = tl_call_tree_get_totals (self->tree)->paths->paths;
  gboolean may_match =
      self->n_before != NULL
          ? self->n_before[paths[node->first].end] > self->n_before[node->first + 1]
          : id == self->top || tl_call_tree_get_order (self->tree)->direction != TL_BOTTOM_UP;
  guint32 n_children;

  return may_match && tl_call_tree_get_children (self->tree, id, first, &n_children) ? n_children
                                                                                     : 0;
}

static guint32
get_next (const Walk *self, guint32 id)
{
  guint32 first;

  if (enter (self, id, &first) > 0)
    return first;

  for (; id != self->top; id = tl_call_tree_get_node (self->tree, id)->parent)
    {
      const TlTreeNode *parent =
          tl_call_tree_get_node (self->tree, tl_call_tree_get_node (self->tree, id)->parent);

      if (id + 1 < parent->first_child + parent->n_children)
        return id + 1;
    }

  return id;
}

static guint32
get_previous (const Walk *self, guint32 id)
{
  guint32 parent = tl_call_tree_get_node (self->tree, id)->parent, first, n_children;

  if (id != self->top && id == tl_call_tree_get_node (self->tree, parent)->first_child)
    return parent;

  id -= id != self->top;
  while ((n_children = enter (self, id, &first)) > 0)
    id = first + n_children - 1;
  return id;
}

guint32
tl_tree_search_find (const TlTreeSearch *self,
                     TlCallTree *tree,
                     guint32 top,
                     guint32 from,
                     int step)
{
  const TlTotals *totals = tl_call_tree_get_totals (tree);
  g_autofree guint32 *n_before = tl_call_tree_get_order (tree)->direction == TL_TOP_DOWN
                                     ? g_try_new0 (guint32, (gsize) totals->paths->n_paths + 1)
                                     : NULL;
  Walk walk = { self, tree, top, n_before };

  for (guint32 path = TL_ROOT + 1; n_before != NULL && path < totals->paths->n_paths; path++)
    n_before[path + 1] =
        n_before[path] + (totals->has_cost[path] && self->frames[totals->paths->paths[path].frame]);

  if (step == 0 && tl_tree_search_matches (self, tl_call_tree_get_node (tree, from)))
    return from;

  /* The walk may never come back to `from`, but it passes the top once in each round. */
  for (guint n_rounds = 0; n_rounds < 2; n_rounds += from == top)
    {
      from = step < 0 ? get_previous (&walk, from) : get_next (&walk, from);
      if (tl_tree_search_matches (self, tl_call_tree_get_node (tree, from)))
        return from;
    }

  return TL_NONE;
}
