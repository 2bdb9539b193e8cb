#pragma once

#include "tl-line-costs.h"

#include <gtksourceview/gtksource.h>

/* A margin of a source view that has each line's inclusive cost. */
#define TL_TYPE_COST_GUTTER (tl_cost_gutter_get_type ())
G_DECLARE_FINAL_TYPE (TlCostGutter, tl_cost_gutter, TL, COST_GUTTER, GtkSourceGutterRenderer)

/* `costs` are the TlLineCosts of that metric. With none the gutter is hidden. */
void tl_cost_gutter_set_costs (TlCostGutter *self, GArray *costs, TlTotals *totals, guint metric);
