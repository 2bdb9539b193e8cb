#pragma once

#include "tl-filter.h"

#include <gio/gio.h>

/* Where each metric's cost lies, whatever its source. Call trees and summaries are both sums of
 * what these report. A context may be reported many times, and with negative amounts. */

/* `callees` is the cost of callees that are not below the context in the tree; it is rarely not 0.
 */
typedef void (
    *TlCostFunc) (guint metric, guint32 context, double self, double callees, gpointer user_data);

/* Reports exclusive costs. Stops early when cancelled. */
void tl_costs_visit (TlTrace *trace,
                     const TlFilter *filter,
                     TlCostFunc func,
                     gpointer user_data,
                     GCancellable *cancellable);

/* Reports the number of a lane's spans that reach into the filter's time range, and their time in
 * it. */
void tl_costs_visit_lane (const TlSeries *lane,
                          const TlFilter *filter,
                          TlContextSumFunc func,
                          gpointer user_data);
