#pragma once

#include "tl-totals.h"

/* What one metric comes to on the lines of a source file, over all call paths. A line's exclusive
 * value is spent in its own code. Its inclusive value adds the loop or the calls that start there,
 * counted once under recursion. */
typedef struct
{
  guint32 line;
  TlCost cost;
} TlLineCost;

/* `file` is one of the trace's own strings. The array is in order of lines, and has those with
 * cost. Fails when cancelled or when memory runs out. */
GArray *tl_line_costs_new (const TlTotals *totals,
                           const char *file,
                           guint metric,
                           GCancellable *cancellable,
                           GError **error);

/* NULL if the line has no cost. */
const TlLineCost *tl_line_costs_find (const GArray *costs, guint32 line);
