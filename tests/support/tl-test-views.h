#pragma once

/* What the tests of the views share. */

#include "tl-test-ui.h"
#include "tl-timeline-painter.h"

#define US 1000.0
#define STRIP_Y(row_y, strip)                                                                      \
  (TL_RULER_HEIGHT + (row_y) + TL_ROW_PADDING + (strip) *TL_STRIP_HEIGHT + 1)
#define RANK_HEIGHT (2 * TL_STRIP_HEIGHT + 2 * TL_ROW_PADDING)

/* Both ranks are in main() for 1,000 µs. Rank 0 works from 200 to 400, rank 1 waits from 500 to
 * 900. */
TlPlot *tl_test_open_ranks (TlTestUi *ui);

int tl_test_get_x (TlPlot *plot, gint64 time_us);
GtkWidget *tl_test_get_tree (TlTestUi *ui);
GListModel *tl_test_get_rows (TlTestUi *ui);
guint tl_test_get_selected (TlTestUi *ui);

/* The rows' labels, each after a dot for every level. */
void tl_test_assert_rows (TlTestUi *ui, const char *expected);

TlCost tl_test_get_row_cost (TlTestUi *ui, guint row, guint metric);
TlColor tl_test_get_color (const char *name, TlRole role);
