#pragma once

#include "tl-pane.h"

/* Sortable tables of figures for the selection. The action "statistics.table" takes a
 * TlStatisticsTable. */
#define TL_TYPE_STATISTICS_PANE (tl_statistics_pane_get_type ())
G_DECLARE_FINAL_TYPE (TlStatisticsPane, tl_statistics_pane, TL, STATISTICS_PANE, TlPane)
