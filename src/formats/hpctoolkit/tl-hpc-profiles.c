/* Most `point` values are on instructions that meta.db leaves out, so a node's own cost is taken
 * from the `function` scope: its value, less those of its loops and lines. */

#include "tl-hpc-profiles.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A difference this small beside what it was taken from is an error of rounding. */
#define CRUMB 1e-12
#define UNEXPLAINED 1e-9

/* In rising order of use for finding a node's own cost. */
typedef enum
{
  OTHER,
  POINT,
  EXECUTION,
  FUNCTION,
  LEX_AWARE,
} Scope;

/* What an id in a profile is. */
typedef struct
{
  guint32 metric;
  Scope scope; /* OTHER if the id is not used */
  gboolean is_stated;
  gboolean gives_cost;
  guint32 base; /* if it is a sum of squares, the metric of the plain sum plus one */
} Use;

typedef struct
{
  guint32 place;
  double value;
} Entry;

/* One metric's part of the profile in hand. */
typedef struct
{
  TlVector entries;
  Scope scope;
  double total;
  double stated_total;
} Pile;

struct _TlHpcProfiles
{
  const TlHpcTree *tree;
  TlHpcValues *values;
  GArray *uses[2]; /* by id: of threads, and of the summary */
  GArray *piles;   /* by metric */
  double *own;     /* by place; all zeros between uses */

  TlHpcDb *file;
  guint n_threads;
  GArray *current; /* these are for the profile in hand */
  guint32 id;
  guint32 place;
  gboolean has_stated;
  gboolean has_room;
};

static Scope
get_scope (const char *name)
{
  static const char *const names[] = {
    [POINT] = "point", [EXECUTION] = "execution", [FUNCTION] = "function", [LEX_AWARE] = "lex_aware"
  };

  for (Scope scope = POINT; scope <= LEX_AWARE; scope++)
    if (g_str_equal (name, names[scope]))
      return scope;
  return OTHER;
}

static void
clear_pile (gpointer data)
{
  tl_vector_clear (&((Pile *) data)->entries);
}

static void
add_use (TlHpcProfiles *self, const TlHpcVariant *variant, TlMetricFlags flags)
{
  g_autofree char *name = tl_hpc_name_variant (variant->name, variant->formula, variant->combine);
  GArray *uses = self->uses[variant->is_summary];
  Use use = { .scope = get_scope (variant->scope),
              .is_stated = !g_str_equal (name, variant->name) };

  use.metric = tl_hpc_values_add_metric (
      self->values,
      &(TlMetric){ .name = name,
                   .source = use.is_stated ? TL_METRIC_STATED : TL_METRIC_STORED,
                   .flags = use.is_stated ? TL_METRIC_INTERNAL | TL_METRIC_AUXILIARY : flags });
  if (variant->combine == TL_COMBINE_SUM && g_str_equal (variant->formula, "($$^2)"))
    use.base = 1
               + tl_hpc_values_add_metric (self->values, &(TlMetric){ .name = variant->name,
                                                                      .source = TL_METRIC_STORED,
                                                                      .flags = flags });
  g_array_set_size (self->piles, MAX (self->piles->len, MAX (use.metric + 1, use.base)));
  g_array_set_size (uses, MAX (uses->len, variant->id + 1U));
  g_array_index (uses, Use, variant->id) = use;
}

/* Of a metric's scopes, one gives its cost; for a stated one, its exclusive value. */
static void
choose_scopes (GArray *uses, guint n_metrics)
{
  g_autofree Scope *best = g_new0 (Scope, n_metrics + 1);

  for (guint i = 0; i < uses->len; i++)
    {
      const Use *use = &g_array_index (uses, Use, i);

      if (use->scope != (use->is_stated ? EXECUTION : LEX_AWARE))
        best[use->metric] = MAX (best[use->metric], use->scope);
    }

  for (guint i = 0; i < uses->len; i++)
    {
      Use *use = &g_array_index (uses, Use, i);

      use->gives_cost = use->scope != OTHER && use->scope == best[use->metric];
    }
}

static const TlHpcTreeNode *
get_node (const TlHpcProfiles *self, guint32 place)
{
  return &tl_vector_at (&self->tree->nodes, TlHpcTreeNode, place);
}

/* Some builds of hpcprof store the plain sum as the sum of squares, which shows at the root. The
 * two are rightly equal only if each thread has 0 or 1. */
static void
drop_false_squares (TlHpcProfiles *self)
{
  gboolean found = FALSE;

  for (guint i = 0; i < self->current->len; i++)
    {
      Use *use = &g_array_index (self->current, Use, i);
      double sum = use->base > 0 ? g_array_index (self->piles, Pile, use->base - 1).total : 0;

      if ((sum != floor (sum) || sum > self->n_threads)
          && sum == g_array_index (self->piles, Pile, use->metric).stated_total)
        {
          tl_hpc_values_state (self->values, use->metric, use->scope == EXECUTION, 0);
          *use = (Use){ 0 };
          found = TRUE;
        }
    }

  if (found)
    tl_builder_warn (self->file->builder, "profile.db", TL_NO_OFFSET,
                     _ ("hpcprof stored plain sums in place of sums of squares, so standard "
                        "deviations are left out"));
}

static void
end_node (TlHpcProfiles *self)
{
  const TlHpcTreeNode *node = self->has_stated ? get_node (self, self->place) : NULL;

  if (node != NULL && self->id == 0)
    drop_false_squares (self);
  if (node != NULL)
    tl_hpc_values_end_node (self->values, node->has_row ? node->point : TL_NONE, node->is_line);
  self->has_stated = FALSE;
}

static void
on_value (guint32 id, guint32 variant, double value, gpointer user_data)
{
  TlHpcProfiles *self = user_data;
  const Use *use =
      variant < self->current->len ? &g_array_index (self->current, Use, variant) : NULL;
  Pile *pile;

  if (id != self->id)
    {
      end_node (self);
      self->id = id;
      self->place = tl_id_map_lookup (&self->tree->places, id);
    }

  if (self->place == TL_NONE || use == NULL || (!use->gives_cost && use->scope != EXECUTION))
    return;

  pile = &g_array_index (self->piles, Pile, use->metric);
  if (id == 0 && use->scope == EXECUTION)
    *(use->is_stated ? &pile->stated_total : &pile->total) = value;

  if (use->is_stated)
    {
      tl_hpc_values_state (self->values, use->metric, use->scope == EXECUTION, value);
      self->has_stated = TRUE;
      return;
    }

  if (use->gives_cost)
    {
      Entry *entry = tl_vector_push (&pile->entries, Entry);

      if (entry != NULL)
        *entry = (Entry){ self->place, value };
      pile->scope = use->scope;
      self->has_room &= entry != NULL;
    }
}

/* The node whose value takes in this one's, or TL_NONE. */
static guint32
get_holder (const TlHpcProfiles *self, const Pile *pile, guint32 place)
{
  return pile->scope == EXECUTION || (pile->scope == FUNCTION && !get_node (self, place)->is_called)
             ? get_node (self, place)->parent
             : TL_NONE;
}

static double
write_own (TlHpcProfiles *self, guint32 track, guint32 metric, guint32 place, double whole)
{
  double own = self->own[place];

  self->own[place] = 0;
  if (fabs (own) <= CRUMB * fabs (whole))
    return 0;

  tl_hpc_values_add (self->values, track, metric, get_node (self, place)->point, own);
  return own;
}

/* What the nodes leave of the total has no call path. */
static void
write_pile (TlHpcProfiles *self, guint32 track, guint32 metric)
{
  Pile *pile = &g_array_index (self->piles, Pile, metric);
  const Entry *entries = pile->entries.data;
  double sum = 0;

  for (gsize i = 0; i < pile->entries.length; i++)
    {
      self->own[entries[i].place] += entries[i].value;
      if (get_holder (self, pile, entries[i].place) != TL_NONE)
        self->own[get_holder (self, pile, entries[i].place)] -= entries[i].value;
    }

  for (gsize i = 0; i < pile->entries.length; i++)
    sum += write_own (self, track, metric, entries[i].place, entries[i].value);

  /* A holder with no value of its own does not hold these after all. */
  for (gsize i = 0; i < pile->entries.length; i++)
    if (get_holder (self, pile, entries[i].place) != TL_NONE)
      self->own[get_holder (self, pile, entries[i].place)] = 0;

  if (pile->total != 0 && fabs (pile->total - sum) > UNEXPLAINED * fabs (pile->total))
    tl_hpc_values_add (self->values, track, metric, TL_ROOT, pile->total - sum);
  pile->entries.length = 0;
  pile->total = 0;
}

TlHpcProfiles *
tl_hpc_profiles_new (const TlHpcMeta *meta,
                     const TlHpcTree *tree,
                     TlHpcValues *values,
                     TlMetricFlags flags)
{
  g_autoptr (TlHpcProfiles) self = g_new (TlHpcProfiles, 1);

  *self = (TlHpcProfiles){ .tree = tree,
                           .values = values,
                           .uses = { g_array_new (FALSE, TRUE, sizeof (Use)),
                                     g_array_new (FALSE, TRUE, sizeof (Use)) },
                           .piles = g_array_new (FALSE, TRUE, sizeof (Pile)),
                           .own = g_try_new0 (double, tree->nodes.length),
                           .has_room = TRUE };
  g_array_set_clear_func (self->piles, clear_pile);

  for (guint i = 0; i < meta->variants->len; i++)
    add_use (self, &g_array_index (meta->variants, TlHpcVariant, i), flags);
  choose_scopes (self->uses[FALSE], self->piles->len);
  choose_scopes (self->uses[TRUE], self->piles->len);
  return self->own != NULL ? g_steal_pointer (&self) : NULL;
}

void
tl_hpc_profiles_free (TlHpcProfiles *self)
{
  g_array_unref (self->uses[FALSE]);
  g_array_unref (self->uses[TRUE]);
  g_array_unref (self->piles);
  g_free (self->own);
  g_free (self);
}

gboolean
tl_hpc_profiles_import (TlHpcProfiles *self,
                        TlHpcDb *file,
                        const TlHpcBlock *block,
                        guint32 track,
                        guint n_threads,
                        GError **error)
{
  gboolean succeeded;

  self->current = self->uses[block->is_summary];
  self->file = file;
  self->n_threads = n_threads;
  self->id = self->place = 0;
  succeeded = tl_hpc_db_read_values (file, block, on_value, self, error);
  end_node (self);

  for (guint32 metric = 0; metric < self->piles->len; metric++)
    write_pile (self, track, metric);
  tl_hpc_values_seal (self->values);
  return succeeded && (self->has_room || tl_error_no_memory (error));
}
