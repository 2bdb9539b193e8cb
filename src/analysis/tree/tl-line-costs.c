/* Works on contexts, since call paths merge lines. Each context has a chain of the file's lines
 * that its stack passes through, in which a line stands only once. */

#include "tl-line-costs.h"

#include "tl-costs.h"
#include "tl-error.h"

#include <math.h>
#include <stdlib.h>

/* A line that comes again further away than this is counted again, which keeps the work linear. */
#define LONGEST_CYCLE 512

typedef struct
{
  guint32 line;
  guint32 outer; /* link 0 is the end */
} Link;

typedef struct
{
  const TlTotals *totals;
  const char *file;
  GArray *inputs;
  guint *input_of_metric; /* plus one, or 0 */
  guint32 *chains;        /* by context: its innermost link */
  guint32 *own_links;     /* by context: the link of the line that it is at itself, or 0 */
  TlVector links;
  TlCost *costs; /* by link, then by input */
} Lines;

/* Returns the line's link, which becomes the chain's innermost if it is new; TL_NONE if memory ran
 * out. */
static guint32
pass_line (Lines *self, guint32 *chain, guint32 line)
{
  guint32 id = *chain;
  Link *link;

  for (guint i = 0; i < LONGEST_CYCLE && id != 0;
       i++, id = tl_vector_at (&self->links, Link, id).outer)
    if (tl_vector_at (&self->links, Link, id).line == line)
      return id;

  link = tl_vector_push (&self->links, Link);
  if (link == NULL)
    return TL_NONE;

  *link = (Link){ line, *chain };
  return *chain = (guint32) self->links.length - 1;
}

static gboolean
link_contexts (Lines *self)
{
  TlTrace *trace = self->totals->paths->trace;

  for (guint32 context = TL_ROOT + 1; context < tl_trace_get_n_contexts (trace); context++)
    {
      const TlFrame *frame = tl_trace_get_context_frame (trace, context);
      guint32 *chain = &self->chains[context], at_site = 0, at_line = 0;

      *chain = self->chains[tl_trace_get_contexts (trace)[context].parent];
      if (frame->site.file == self->file && frame->site.line > 0)
        at_site = pass_line (self, chain, frame->site.line);
      if (!tl_edge_is_lexical (frame->edge) && frame->line > 0
          && tl_trace_get_function (trace, frame->function)->file == self->file)
        at_line = pass_line (self, chain, frame->line);

      if (at_site == TL_NONE || at_line == TL_NONE)
        return FALSE;
      self->own_links[context] = tl_edge_is_lexical (frame->edge) ? at_site : at_line;
    }

  return TRUE;
}

static void
add_cost (guint metric, guint32 context, double own, double callees, gpointer user_data)
{
  Lines *self = user_data;
  gsize n_inputs = self->inputs->len, input = self->input_of_metric[metric];

  if (input-- == 0 || self->totals->paths->path_of_context[context] == TL_NONE)
    return;

  self->costs[self->own_links[context] * n_inputs + input].exclusive += own;
  self->costs[self->chains[context] * n_inputs + input].inclusive += own + callees;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return TL_COMPARE (((const TlLineCost *) a)->line, ((const TlLineCost *) b)->line);
}

static GArray *
sum_by_line (const Lines *self, guint metric)
{
  g_autoptr (GHashTable) sums = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (TlLineCost));
  gsize n_inputs = self->inputs->len;
  GHashTableIter iter;
  gpointer line, inputs;

  for (gsize id = self->links.length - 1; id > 0; id--)
    {
      const Link *link = &tl_vector_at (&self->links, Link, id);
      TlCost *sum = g_hash_table_lookup (sums, GUINT_TO_POINTER (link->line));

      if (sum == NULL)
        g_hash_table_insert (sums, GUINT_TO_POINTER (link->line),
                             sum = g_new0 (TlCost, n_inputs + 1));

      for (gsize input = 0; input < n_inputs; input++)
        {
          TlCost cost = self->costs[id * n_inputs + input];

          sum[input].exclusive += cost.exclusive;
          sum[input].inclusive += cost.inclusive;
          self->costs[link->outer * n_inputs + input].inclusive += cost.inclusive;
        }
    }

  g_hash_table_iter_init (&iter, sums);
  while (g_hash_table_iter_next (&iter, &line, &inputs))
    {
      TlLineCost entry = { GPOINTER_TO_UINT (line),
                           tl_derived_evaluate (self->totals->derived, metric, self->inputs,
                                                inputs) };

      if (fabs (entry.cost.inclusive) > 0 || fabs (entry.cost.exclusive) > 0)
        g_array_append_val (lines, entry);
    }

  g_array_sort (lines, compare_lines);
  return lines;
}

static void
clear_lines (Lines *self)
{
  g_array_unref (self->inputs);
  g_free (self->input_of_metric);
  g_free (self->chains);
  g_free (self->own_links);
  g_free (self->costs);
  tl_vector_clear (&self->links);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Lines, clear_lines)

GArray *
tl_line_costs_new (const TlTotals *totals,
                   const char *file,
                   guint metric,
                   GCancellable *cancellable,
                   GError **error)
{
  TlTrace *trace = totals->paths->trace;
  g_auto (Lines) self = {
    .totals = totals,
    .file = file,
    .inputs = tl_derived_list_inputs (totals->derived, metric),
    .input_of_metric = g_new0 (guint, totals->n_metrics),
    .chains = g_try_new0 (guint32, tl_trace_get_n_contexts (trace)),
    .own_links = g_try_new0 (guint32, tl_trace_get_n_contexts (trace)),
    .links = { g_new0 (Link, 1), 1, 1 },
  };

  for (guint i = 0; i < self.inputs->len; i++)
    self.input_of_metric[g_array_index (self.inputs, guint, i)] = i + 1;
  if (self.chains != NULL && self.own_links != NULL && link_contexts (&self))
    self.costs = g_try_malloc0_n (self.links.length, MAX (self.inputs->len, 1) * sizeof (TlCost));
  if (self.costs == NULL)
    {
      tl_error_no_memory (error);
      return NULL;
    }

  tl_costs_visit (trace, &totals->filter, add_cost, &self, cancellable);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL
                                                                   : sum_by_line (&self, metric);
}

const TlLineCost *
tl_line_costs_find (const GArray *costs, guint32 line)
{
  return costs->len > 0 ? bsearch (&(TlLineCost){ .line = line }, costs->data, costs->len,
                                   sizeof (TlLineCost), compare_lines)
                        : NULL;
}
