#pragma once

#include "tl-metric-set.h"

/* A formula over the metrics of one row. It has numbers, brackets, + - * / and ^, and these:
 *
 * - a metric, by its name as in calls, quoted as in "Bytes Freed" (\ escapes), or by place as in $0
 * - min, max, sum and avg, of one or more arguments
 * - sqrt, abs, log, exp, floor and ceil, of one, and pow (a, b)
 * - inclusive (m) and exclusive (m): that value of a metric, whichever is being worked out
 *
 * What is not a finite number, such as a division by zero, is NaN, and so is all that uses it. */
typedef struct _TlFormula TlFormula;

typedef struct
{
  double exclusive;
  double inclusive;
} TlCost;

#define TL_FORMULA_ERROR (tl_formula_error_quark ())
GQuark tl_formula_error_quark (void);

/* An error's code is the byte of `text` at which it lies. */
TlFormula *tl_formula_new (const char *text, TlTrace *trace, GError **error);
TlFormula *tl_formula_new_for_set (const char *text, const TlMetricSet *metrics, GError **error);
void tl_formula_free (TlFormula *self);

/* The metrics that it names, perhaps some twice. */
const guint *tl_formula_get_inputs (const TlFormula *self, guint *n_inputs);

/* Whether it is a sum of multiples of metrics, so that its values add up as theirs do. */
gboolean tl_formula_is_linear (const TlFormula *self);

/* `costs` is by metric. */
double tl_formula_evaluate (const TlFormula *self, const TlCost *costs, gboolean inclusive);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlFormula, tl_formula_free)
