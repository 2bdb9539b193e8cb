#pragma once

#include "tl-formula.h"

/* The compiled formulas of a trace's derived metrics, in an order in which each follows those that
 * it uses. Immutable. */
typedef struct _TlDerived TlDerived;

TlDerived *tl_derived_new (TlTrace *trace);
TlDerived *tl_derived_new_for_set (const TlMetricSet *metrics);
void tl_derived_free (TlDerived *self);

/* A sentence for each formula that cannot be worked out, ending with NULL. Its values are NaN. */
const char *const *tl_derived_get_problems (const TlDerived *self);

gboolean tl_derived_has_formula (const TlDerived *self, guint metric);

/* The ids of the metrics without a formula that one is worked out from; for such a one, itself. */
GArray *tl_derived_list_inputs (const TlDerived *self, guint metric);

/* One metric's cost, from those of its list of inputs. */
TlCost tl_derived_evaluate (const TlDerived *self,
                            guint metric,
                            const GArray *inputs,
                            const TlCost *input_costs);

/* Works out the derived ones among a row's costs, which are by metric. */
void tl_derived_fill (const TlDerived *self, TlCost *costs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlDerived, tl_derived_free)
