#pragma once

#include "tl-time.h"
#include "tl-vector.h"

/* Finds the range of addresses that holds one. All zeros is an empty table. */
typedef struct
{
  guint64 begin;
  guint64 end;
  guint32 value;
  guint32 rank; /* of ranges with one start, the least wins */
} TlRange;

typedef struct
{
  TlVector ranges;
} TlRanges;

/* Returns FALSE if memory ran out. An empty range is left out. */
gboolean tl_ranges_add (TlRanges *self, const TlRange *range);
void tl_ranges_sort (TlRanges *self);
void tl_ranges_clear (TlRanges *self);

/* After sorting: the value of the range that holds `address` and starts last, or TL_NONE. */
guint32 tl_ranges_find (const TlRanges *self, guint64 address);
