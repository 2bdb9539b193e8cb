#include "tl-derived.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* How long a chain of formulas that use later ones may be. */
#define MOST_ROUNDS 32

typedef struct
{
  guint metric;
  TlFormula *formula;      /* NULL if either is faulty */
  TlFormula *self_formula; /* or NULL */
} Entry;

struct _TlDerived
{
  GArray *entries;
  GPtrArray *problems;
  guint n_metrics;
};

static void
clear_entry (gpointer data)
{
  g_clear_pointer (&((Entry *) data)->formula, tl_formula_free);
  g_clear_pointer (&((Entry *) data)->self_formula, tl_formula_free);
}

static void
give_up (TlDerived *self, const TlMetricSet *metrics, Entry *entry, const char *reason)
{
  clear_entry (entry);
  g_ptr_array_add (self->problems,
                   g_strdup_printf (_ ("The formula of “%s” cannot be worked out: %s"),
                                    tl_metric_set_get (metrics, entry->metric)->name, reason));
}

static Entry
compile (TlDerived *self, const TlMetricSet *metrics, guint id)
{
  const TlMetric *metric = tl_metric_set_get (metrics, id);
  g_autoptr (GError) error = NULL;
  Entry entry = { id, tl_formula_new_for_set (metric->formula, metrics, &error), NULL };

  if (error == NULL && metric->self_formula != NULL)
    entry.self_formula = tl_formula_new_for_set (metric->self_formula, metrics, &error);
  if (error != NULL)
    give_up (self, metrics, &entry, error->message);
  return entry;
}

static gboolean
uses_any (const TlFormula *formula, const guint8 *is_waiting)
{
  guint n_inputs = 0;
  const guint *inputs = formula != NULL ? tl_formula_get_inputs (formula, &n_inputs) : NULL;

  for (guint i = 0; i < n_inputs; i++)
    if (is_waiting[inputs[i]])
      return TRUE;
  return FALSE;
}

TlDerived *
tl_derived_new (TlTrace *trace)
{
  g_autoptr (TlMetricSet) metrics = tl_metric_set_new (trace);

  return tl_derived_new_for_set (metrics);
}

TlDerived *
tl_derived_new_for_set (const TlMetricSet *metrics)
{
  TlDerived *self = g_new (TlDerived, 1);
  g_autoptr (GArray) unordered = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_autofree guint8 *is_waiting = g_new0 (guint8, metrics->n_metrics + 1);

  *self = (TlDerived){ g_array_new (FALSE, FALSE, sizeof (Entry)),
                       g_ptr_array_new_with_free_func (g_free), metrics->n_metrics };
  g_array_set_clear_func (self->entries, clear_entry);

  for (guint id = 0; id < metrics->n_metrics; id++)
    if (tl_metric_set_get (metrics, id)->source == TL_METRIC_DERIVED
        && tl_metric_set_get_base (metrics, id) == id)
      {
        Entry entry = compile (self, metrics, id);

        g_array_append_val (unordered, entry);
        is_waiting[id] = TRUE;
      }

  for (guint round = 0; round <= MOST_ROUNDS; round++)
    for (guint i = 0; i < unordered->len; i++)
      {
        Entry *entry = &g_array_index (unordered, Entry, i);

        if (is_waiting[entry->metric] && round == MOST_ROUNDS)
          give_up (self, metrics, entry, _ ("It depends on itself, or on a formula that does"));
        if (is_waiting[entry->metric] && !uses_any (entry->formula, is_waiting)
            && !uses_any (entry->self_formula, is_waiting))
          {
            g_array_append_vals (self->entries, entry, 1);
            is_waiting[entry->metric] = FALSE;
          }
      }

  g_ptr_array_add (self->problems, NULL);
  return self;
}

void
tl_derived_free (TlDerived *self)
{
  g_array_unref (self->entries);
  g_ptr_array_unref (self->problems);
  g_free (self);
}

const char *const *
tl_derived_get_problems (const TlDerived *self)
{
  return (const char *const *) self->problems->pdata;
}

gboolean
tl_derived_has_formula (const TlDerived *self, guint metric)
{
  for (guint i = 0; i < self->entries->len; i++)
    if (g_array_index (self->entries, Entry, i).metric == metric)
      return g_array_index (self->entries, Entry, i).formula != NULL;
  return FALSE;
}

static void
mark_inputs (const TlFormula *formula, guint8 *is_needed)
{
  guint n_inputs = 0;
  const guint *inputs = formula != NULL ? tl_formula_get_inputs (formula, &n_inputs) : NULL;

  for (guint i = 0; i < n_inputs; i++)
    is_needed[inputs[i]] = TRUE;
}

GArray *
tl_derived_list_inputs (const TlDerived *self, guint metric)
{
  g_autofree guint8 *is_needed = g_new0 (guint8, self->n_metrics);
  GArray *inputs = g_array_new (FALSE, FALSE, sizeof (guint));

  is_needed[metric] = TRUE;
  for (guint i = self->entries->len; i-- > 0;)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, i);

      if (is_needed[entry->metric])
        {
          mark_inputs (entry->formula, is_needed);
          mark_inputs (entry->self_formula, is_needed);
          is_needed[entry->metric] = FALSE;
        }
    }

  for (guint id = 0; id < self->n_metrics; id++)
    if (is_needed[id])
      g_array_append_val (inputs, id);
  return inputs;
}

TlCost
tl_derived_evaluate (const TlDerived *self,
                     guint metric,
                     const GArray *inputs,
                     const TlCost *input_costs)
{
  g_autofree TlCost *costs = NULL;

  if (inputs->len == 1 && g_array_index (inputs, guint, 0) == metric)
    return input_costs[0];

  costs = g_new0 (TlCost, self->n_metrics);
  for (guint i = 0; i < inputs->len; i++)
    costs[g_array_index (inputs, guint, i)] = input_costs[i];
  tl_derived_fill (self, costs);
  return costs[metric];
}

void
tl_derived_fill (const TlDerived *self, TlCost *costs)
{
  for (guint i = 0; i < self->entries->len; i++)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, i);
      const TlFormula *own = entry->self_formula != NULL ? entry->self_formula : entry->formula;

      costs[entry->metric] = entry->formula != NULL
                                 ? (TlCost){ tl_formula_evaluate (own, costs, FALSE),
                                             tl_formula_evaluate (entry->formula, costs, TRUE) }
                                 : (TlCost){ NAN, NAN };
    }
}
