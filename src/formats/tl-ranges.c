#include "tl-ranges.h"

#include <stdlib.h>

/* Ranges rarely nest, so one that holds an address is among the last few that start before it. */
#define MOST_TRIED 64

static int
compare_ranges (gconstpointer a, gconstpointer b)
{
  const TlRange *left = a, *right = b;

  if (left->begin != right->begin)
    return TL_COMPARE (left->begin, right->begin);
  return left->rank != right->rank ? TL_COMPARE (right->rank, left->rank)
                                   : TL_COMPARE (right->value, left->value);
}

gboolean
tl_ranges_add (TlRanges *self, const TlRange *range)
{
  TlRange *added;

  if (range->end <= range->begin)
    return TRUE;

  added = tl_vector_push (&self->ranges, TlRange);
  if (added != NULL)
    *added = *range;
  return added != NULL;
}

void
tl_ranges_sort (TlRanges *self)
{
  if (self->ranges.length > 1)
    qsort (self->ranges.data, self->ranges.length, sizeof (TlRange), compare_ranges);
}

void
tl_ranges_clear (TlRanges *self)
{
  tl_vector_clear (&self->ranges);
}

guint32
tl_ranges_find (const TlRanges *self, guint64 address)
{
  const TlRange *ranges = self->ranges.data;
  gsize low = 0;

  for (gsize high = self->ranges.length; low < high;)
    {
      gsize middle = low + (high - low) / 2;

      if (ranges[middle].begin <= address)
        low = middle + 1;
      else
        high = middle;
    }

  for (guint n_tried = 0; low-- > 0 && n_tried < MOST_TRIED; n_tried++)
    if (address < ranges[low].end)
      return ranges[low].value;
  return TL_NONE;
}
