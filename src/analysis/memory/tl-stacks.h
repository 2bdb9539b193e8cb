#pragma once

#include "tl-filter.h"

/* What a filter asks of call stacks, answered for all contexts in one pass from the root down. */

/* A byte for each context: whether its stack has the functions or files of a condition in it. */
GBytes *tl_stacks_match (TlTrace *trace, const TlCondition *condition);

/* A guint32 for each context: the nearest at or above it that the filter lets allocations be
 * charged to, or TL_ROOT if there is none. NULL if the filter moves no charges. */
GBytes *tl_stacks_find_owners (TlTrace *trace, const TlFilter *filter);
