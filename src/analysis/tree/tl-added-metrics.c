#include "tl-added-metrics.h"

#include "tl-derived.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static void
choose_look (const TlMetricSet *self, const TlFormula *formula, TlAddedMetric *added)
{
  guint n_inputs;
  const guint *inputs = tl_formula_get_inputs (formula, &n_inputs);
  gboolean is_sum = added->style == TL_STYLE_AUTOMATIC && tl_formula_is_linear (formula);

  added->metric.flags = is_sum ? 0 : TL_METRIC_NO_SHARE;
  added->metric.unit = added->style == TL_STYLE_PERCENTAGE ? TL_UNIT_PERCENT : TL_UNIT_NONE;
  for (guint i = 0; is_sum && i < n_inputs; i++)
    {
      const TlMetric *input = tl_metric_set_get (self, inputs[i]);

      added->metric.flags |= input->flags & TL_METRIC_NO_SHARE;
      added->metric.unit = i == 0 || input->unit == added->metric.unit ? input->unit : TL_UNIT_NONE;
    }
}

TlMetricSet *
tl_metric_set_new_with_formula (TlMetricSet *self,
                                guint id,
                                const char *name,
                                const char *text,
                                TlNumberStyle style,
                                GError **error)
{
  g_autoptr (TlFormula) formula = tl_formula_new_for_set (text, self, error);
  g_autofree char *scaled = g_strdup_printf ("(%s) * 100", text);
  const char *title = *name != '\0' ? name : text;
  TlAddedMetric added = { .metric = { .name = title,
                                      .title = title,
                                      .source = TL_METRIC_DERIVED,
                                      .description = text,
                                      .formula = style == TL_STYLE_PERCENTAGE ? scaled : text },
                          .style = style };
  guint namesake = tl_metric_set_find (self, title);
  g_autoptr (TlMetricSet) copy = NULL;
  g_autoptr (TlDerived) derived = NULL;

  if (formula == NULL)
    return NULL;
  if (namesake != TL_NONE && namesake != id)
    {
      g_set_error (error, TL_FORMULA_ERROR, -1, _ ("There is a metric “%s” already"), title);
      return NULL;
    }

  choose_look (self, formula, &added);
  copy = tl_metric_set_new_with (self, id, &added);
  derived = tl_derived_new_for_set (copy);
  if (tl_derived_has_formula (derived, id))
    return g_steal_pointer (&copy);

  g_set_error_literal (error, TL_FORMULA_ERROR, -1,
                       _ ("It depends on itself, or on a formula that does"));
  return NULL;
}

static char *
name_statistic (TlStatistic statistic, const char *base)
{
  switch (statistic)
    {
    case TL_STATISTIC_MINIMUM:
      /* Translators: here and in the next three, %s is a metric such as "Time". */
      return g_strdup_printf (_ ("Minimum %s"), base);
    case TL_STATISTIC_MEAN:
      return g_strdup_printf (_ ("Mean %s"), base);
    case TL_STATISTIC_MAXIMUM:
      return g_strdup_printf (_ ("Maximum %s"), base);
    default:
      return g_strdup_printf (_ ("Imbalance of %s"), base);
    }
}

TlMetricSet *
tl_metric_set_new_with_statistic (TlMetricSet *self, guint base, TlStatistic statistic, guint *id)
{
  const TlMetric *metric = tl_metric_set_get (self, base);
  g_autofree char *name = name_statistic (statistic, metric->title);
  gboolean is_ratio = statistic == TL_STATISTIC_IMBALANCE;
  TlAddedMetric added = {
    .metric = { .name = name,
                .title = name,
                .unit = is_ratio ? TL_UNIT_PERCENT : metric->unit,
                .source = TL_METRIC_DERIVED,
                .flags = TL_METRIC_NO_SHARE
                         | (metric->flags & (TL_METRIC_SELF_ONLY | TL_METRIC_INCLUSIVE_ONLY)),
                .description = is_ratio ? _ ("By how much the maximum exceeds the mean")
                                        : _ ("Across ranks and threads") },
    .statistic = statistic,
    .base = base,
  };

  for (*id = 0; *id < self->n_metrics; (*id)++)
    {
      const TlAddedMetric *other = tl_metric_set_get_added (self, *id);

      if (other != NULL && other->statistic == statistic && other->base == base)
        return tl_metric_set_ref (self);
    }

  return tl_metric_set_new_with (self, *id, &added);
}

TlMetricSet *
tl_metric_set_new_without (const TlMetricSet *self, guint id)
{
  static const TlAddedMetric gap = { .metric = { .name = "",
                                                 .title = "",
                                                 .source = TL_METRIC_DERIVED,
                                                 .flags = TL_METRIC_INTERNAL,
                                                 .formula = "0 / 0" } };
  TlMetricSet *copy = tl_metric_set_new_with (self, id, &gap);

  for (guint other = id + 1; other < self->n_metrics; other++)
    if (tl_metric_set_get_base (self, other) == id)
      {
        g_autoptr (TlMetricSet) before = copy;

        copy = tl_metric_set_new_with (before, other, &gap);
      }

  return copy;
}

char *
tl_metric_dup_operand (const TlMetric *metric)
{
  GString *text = g_string_new (metric->name);

  if (g_ascii_isalpha (*metric->name)
      && strspn (metric->name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_") == text->len)
    return g_string_free (text, FALSE);

  g_string_replace (text, "\\", "\\\\", 0);
  g_string_replace (text, "\"", "\\\"", 0);
  return g_string_free (g_string_append_c (g_string_prepend_c (text, '"'), '"'), FALSE);
}
