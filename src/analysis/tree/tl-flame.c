#include "tl-flame.h"

#include "tl-error.h"

#include <math.h>

#define NARROWEST (1.0 / 4096)
#define MOST_BOXES ((gsize) 1 << 20)
#define MOST_WORK ((guint64) 16 << 20)

typedef struct
{
  guint32 first;
  guint32 n_boxes;
} Row;

struct _TlFlame
{
  TlTotals *totals;
  guint metric;
  TlCallTree *callees;
  TlCallTree *callers; /* or NULL */
  TlVector boxes;
  TlVector rows;
  guint32 main_box;
  gboolean was_limited;
};

static TlFlameBox *
get_box (const TlFlame *self, gsize index)
{
  return &tl_vector_at (&self->boxes, TlFlameBox, index);
}

static double
get_value (const TlFlame *self, const TlCallTree *tree, guint32 node)
{
  return fmax (tl_call_tree_get_cost (tree, node, self->metric).inclusive, 0);
}

static gboolean
add_box (TlFlame *self, const TlCallTree *tree, guint32 node, double begin, double end)
{
  TlFlameBox *box = tl_vector_push (&self->boxes, TlFlameBox);

  if (box != NULL)
    *box = (TlFlameBox){ begin, end, get_value (self, tree, node), 0, node, tree, FALSE };
  return box != NULL;
}

/* Children that add up to more than their parent, as a difference of metrics can, are squeezed. */
static gboolean
add_children (TlFlame *self, TlCallTree *tree, TlFlameBox parent)
{
  double sum = 0, x = parent.begin;
  guint32 first, n_children;

  if (!tl_call_tree_get_children (tree, parent.node, &first, &n_children))
    return FALSE;

  for (guint32 node = first; node < first + n_children; node++)
    sum += get_value (self, tree, node);

  for (guint32 node = first; node < first + n_children; node++)
    {
      double width =
          (parent.end - parent.begin) * get_value (self, tree, node) / fmax (sum, parent.value);

      if (!(width >= NARROWEST))
        break;
      if (!add_box (self, tree, node, x, fmin (x + width, parent.end)))
        return FALSE;
      x += width;
    }

  return TRUE;
}

static gboolean
add_row (TlFlame *self, gsize first)
{
  Row *row = tl_vector_push (&self->rows, Row);

  if (row != NULL)
    *row = (Row){ (guint32) first, (guint32) (self->boxes.length - first) };
  return row != NULL;
}

/* A row for each node from depth `least_depth` down to `top`, and then all that is below it. */
static gboolean
add_rows (TlFlame *self,
          TlCallTree *tree,
          guint32 top,
          guint32 least_depth,
          GCancellable *cancellable)
{
  gsize first = self->boxes.length,
        n_above = tl_call_tree_get_node (tree, top)->depth - least_depth;
  guint64 most_work = tl_call_tree_get_work (tree) + MOST_WORK;

  for (gsize i = 0; i <= n_above; i++)
    if (!add_box (self, tree, top, 0, 1) || !add_row (self, first + i))
      return FALSE;

  for (gsize i = n_above; i-- > 0;)
    {
      TlFlameBox *box = get_box (self, first + i);

      box->node = tl_flame_box_get_node (box + 1)->parent;
      box->value = get_value (self, tree, box->node);
      box->is_outside = TRUE;
    }

  first += n_above;
  if (n_above > 0 || self->main_box == TL_NONE)
    self->main_box = n_above > 0 || tree == self->callees ? (guint32) first : TL_NONE;

  while (!g_cancellable_is_cancelled (cancellable))
    {
      gsize end = self->boxes.length;

      for (gsize i = first; i < end; i++)
        if (!add_children (self, tree, *get_box (self, i)))
          return FALSE;
      if (self->boxes.length == end)
        break;
      if (!add_row (self, end))
        return FALSE;

      first = end;
      if (self->boxes.length > MOST_BOXES || tl_call_tree_get_work (tree) > most_work)
        return self->was_limited = TRUE;
    }

  return TRUE;
}

/* The node that is zoomed to if it is in this tree, and else the centre or the root. TL_NONE if
 * that has no cost. */
static guint32
find_top (const TlFlame *self, TlCallTree *tree, guint32 centre, const TlTreePick *zoom)
{
  guint32 top = TL_ROOT, n_children = 1;

  if (zoom != NULL && zoom->direction == tl_call_tree_get_order (tree)->direction)
    top = tl_tree_pick_find (zoom, tree);
  else if (centre != TL_NONE && !tl_call_tree_get_children (tree, TL_ROOT, &top, &n_children))
    return TL_NONE;
  return top != TL_NONE && n_children > 0 && get_value (self, tree, top) > 0 ? top : TL_NONE;
}

/* Callers are laid out like callees and then turned over; both halves start with the centre. */
static gboolean
lay_out (TlFlame *self, guint32 centre, const TlTreePick *zoom, GCancellable *cancellable)
{
  guint32 below = find_top (self, self->callees, centre, zoom);
  guint32 above = centre != TL_NONE ? find_top (self, self->callers, centre, zoom) : TL_ROOT;

  if (below == TL_NONE || above == TL_NONE)
    return TRUE;

  if (centre != TL_NONE)
    {
      if (!add_rows (self, self->callers, above, 1, cancellable))
        return FALSE;

      for (Row *low = self->rows.data, *high = low + self->rows.length - 1; low < high;
           low++, high--)
        {
          Row row = *low;

          *low = *high;
          *high = row;
        }
      self->rows.length--;
    }

  if (!add_rows (self, self->callees, below, centre != TL_NONE, cancellable))
    return FALSE;

  for (guint32 i = 0; i < self->rows.length; i++)
    {
      const Row *row = &tl_vector_at (&self->rows, Row, i);

      for (guint32 j = 0; j < row->n_boxes; j++)
        get_box (self, row->first + j)->row = i;
    }

  return TRUE;
}

TlFlame *
tl_flame_new (TlTotals *totals,
              guint metric,
              guint32 centre,
              const TlTreePick *zoom,
              GCancellable *cancellable,
              GError **error)
{
  g_autoptr (TlFlame) self = g_new0 (TlFlame, 1);

  self->totals = tl_totals_ref (totals);
  self->metric = tl_totals_choose_measure (totals, metric);
  self->main_box = TL_NONE;
  if (self->metric == TL_NONE)
    return g_steal_pointer (&self);

  self->callees = tl_call_tree_new_around (
      totals, &(TlTreeOrder){ TL_MERGED, self->metric, FALSE, FALSE }, centre);
  if (centre != TL_NONE)
    self->callers = tl_call_tree_new_around (
        totals, &(TlTreeOrder){ TL_BOTTOM_UP, self->metric, FALSE, FALSE }, centre);

  if (self->callees == NULL || (centre != TL_NONE && self->callers == NULL)
      || !lay_out (self, centre, zoom, cancellable))
    {
      tl_error_no_memory (error);
      return NULL;
    }

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

void
tl_flame_free (TlFlame *self)
{
  tl_totals_unref (self->totals);
  g_clear_pointer (&self->callees, tl_call_tree_free);
  g_clear_pointer (&self->callers, tl_call_tree_free);
  tl_vector_clear (&self->boxes);
  tl_vector_clear (&self->rows);
  g_free (self);
}

const TlTotals *
tl_flame_get_totals (const TlFlame *self)
{
  return self->totals;
}

guint
tl_flame_get_metric (const TlFlame *self)
{
  return self->metric;
}

guint
tl_flame_get_n_rows (const TlFlame *self)
{
  return (guint) self->rows.length;
}

guint
tl_flame_get_main_row (const TlFlame *self)
{
  return self->main_box != TL_NONE ? get_box (self, self->main_box)->row : 0;
}

const TlFlameBox *
tl_flame_get_row (const TlFlame *self, guint row, guint *n_boxes)
{
  *n_boxes = row < self->rows.length ? tl_vector_at (&self->rows, Row, row).n_boxes : 0;
  return *n_boxes > 0 ? get_box (self, tl_vector_at (&self->rows, Row, row).first) : NULL;
}

const TlFlameBox *
tl_flame_find_at (const TlFlame *self, guint row, double x)
{
  guint n_boxes;
  const TlFlameBox *boxes = tl_flame_get_row (self, row, &n_boxes);

  for (guint i = 0; i < n_boxes && boxes[i].begin <= x; i++)
    if (x < boxes[i].end)
      return &boxes[i];
  return NULL;
}

const TlFlameBox *
tl_flame_find_key (const TlFlame *self, guint64 key)
{
  /* The first box of a graph around a centre is the callers' copy of it, which is in no row. */
  for (gsize i = self->callers != NULL; i < self->boxes.length; i++)
    if (tl_flame_box_get_node (get_box (self, i))->key == key)
      return get_box (self, i);
  return NULL;
}

gboolean
tl_flame_was_limited (const TlFlame *self)
{
  return self->was_limited;
}
