#pragma once

#include "tl-document.h"

#include <adwaita.h>

/* One chart of the live heap with its menu. Panels are the children of a vertical box, in which
 * they add, move and remove each other. */
#define TL_TYPE_CHART_PANEL (tl_chart_panel_get_type ())
G_DECLARE_FINAL_TYPE (TlChartPanel, tl_chart_panel, TL, CHART_PANEL, AdwBin)

/* Once, before it is shown. */
void tl_chart_panel_set_document (TlChartPanel *self, TlDocument *document);

/* The user's TlNamedFilters, or NULL. The array must not change afterwards. */
void tl_chart_panel_set_bands (TlChartPanel *self, GPtrArray *named);

/* Splits the chart by those, unless another chart shows them already. */
void tl_chart_panel_offer_bands (TlChartPanel *self);
