#include "tl-merge.h"

static inline gboolean
precedes (TlSortEntry left, TlSortEntry right)
{
  return left.key != right.key ? left.key < right.key : left.value < right.value;
}

void
tl_merge_add (GArray *heap, gint64 time_ns, gsize source)
{
  TlSortEntry added = { time_ns, (gint64) source };
  TlSortEntry *entries = (TlSortEntry *) g_array_append_val (heap, added)->data;
  guint i = heap->len - 1;

  for (; i > 0 && precedes (added, entries[(i - 1) / 2]); i = (i - 1) / 2)
    entries[i] = entries[(i - 1) / 2];
  entries[i] = added;
}

void
tl_merge_advance (GArray *heap, gboolean has_more, gint64 time_ns)
{
  TlSortEntry *entries = (TlSortEntry *) heap->data;
  TlSortEntry moved =
      has_more ? (TlSortEntry){ time_ns, entries[0].value } : entries[heap->len - 1];
  guint i = 0;

  if (!has_more)
    g_array_set_size (heap, heap->len - 1);

  for (guint child; (child = 2 * i + 1) < heap->len; i = child)
    {
      child += child + 1 < heap->len && precedes (entries[child + 1], entries[child]);
      if (!precedes (entries[child], moved))
        break;
      entries[i] = entries[child];
    }

  if (heap->len > 0)
    entries[i] = moved;
}
