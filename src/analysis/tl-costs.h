#pragma once

#include "tl-filter.h"

#include <gio/gio.h>

/* Where each metric's cost lies, whatever its source. Call trees and summaries are both sums of
 * what these report. A context may be reported many times, and with negative amounts. */

/* `callees` is the cost of callees that are not below the context in the tree; it is rarely not 0.
 */
typedef void (
    *TlCostFunc) (guint metric, guint32 context, double self, double callees, gpointer user_data);

/* Reports exclusive costs, of all metrics but stated and derived ones. Stops early when cancelled.
 */
void tl_costs_visit (TlTrace *trace,
                     const TlFilter *filter,
                     TlCostFunc func,
                     gpointer user_data,
                     GCancellable *cancellable);

/* Reports the exclusive value of each stated metric and, as `callees`, the inclusive one. They hold
 * only for the whole trace. Those of TL_ROOT are the totals. */
void tl_costs_visit_stated (TlTrace *trace, TlCostFunc func, gpointer user_data);

/* Reports the number of a lane's spans that reach into the filter's time range, and their time in
 * it. */
void tl_costs_visit_lane (const TlSeries *lane,
                          const TlFilter *filter,
                          TlContextSumFunc func,
                          gpointer user_data);
