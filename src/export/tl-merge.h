#pragma once

#include "tl-sort.h"

/* Says which of several sources in time order comes next; at one time, that with the least number.
 * It is a binary heap in a GArray of TlSortEntry: a source's next time, and its number. */

void tl_merge_add (GArray *heap, gint64 time_ns, gsize source);

/* NULL when all have ended. */
static inline const TlSortEntry *
tl_merge_peek (const GArray *heap)
{
  return heap->len > 0 ? (const TlSortEntry *) heap->data : NULL;
}

/* Moves the first source on to its next time, or without `has_more` drops it. */
void tl_merge_advance (GArray *heap, gboolean has_more, gint64 time_ns);
