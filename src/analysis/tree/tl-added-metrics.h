#pragma once

#include "tl-metric-set.h"

/* The ways in which users add metrics. Each returns a new set. */

/* Replaces the added metric `id`, or with `n_metrics` appends one. An empty name means the text.
 * Fails with TL_FORMULA_ERROR, whose code is -1 if the fault has no place in the text. */
TlMetricSet *tl_metric_set_new_with_formula (TlMetricSet *self,
                                             guint id,
                                             const char *name,
                                             const char *text,
                                             TlNumberStyle style,
                                             GError **error);

/* The same set if it has that statistic already. Sets `id`. */
TlMetricSet *tl_metric_set_new_with_statistic (TlMetricSet *self,
                                               guint base,
                                               TlStatistic statistic,
                                               guint *id);

/* Leaves a nameless internal metric in the place of an added one, and of its statistics. */
TlMetricSet *tl_metric_set_new_without (const TlMetricSet *self, guint id);

/* The metric as a formula names it. */
char *tl_metric_dup_operand (const TlMetric *metric);
