/* Each track's births and deaths are in time order; merging them gives the live heap over time. */

#include "tl-series-writer.h"
#include "tl-trace-private.h"

typedef struct
{
  const TlColumn *changes;
  gint64 offset_ns;
  guint64 row;
  gint64 time_ns;
  gint64 order;
} Cursor;

static inline void
load (Cursor *cursor)
{
  cursor->time_ns =
      tl_column_get (cursor->changes, cursor->row, TL_CHANGE_TIME_NS) + cursor->offset_ns;
  cursor->order = tl_column_get (cursor->changes, cursor->row, TL_CHANGE_ORDER);
}

static inline gboolean
precedes (const Cursor *a, const Cursor *b)
{
  return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->order < b->order;
}

/* Restores a binary heap, earliest first, in which only entry `i` may be out of place. */
static inline void
sift_down (Cursor *cursors, guint n_cursors, guint i)
{
  for (guint child; (child = 2 * i + 1) < n_cursors; i = child)
    {
      Cursor moved = cursors[i];

      child += child + 1 < n_cursors && precedes (&cursors[child + 1], &cursors[child]);
      if (!precedes (&cursors[child], &moved))
        return;

      cursors[i] = cursors[child];
      cursors[child] = moved;
    }
}

void
tl_trace_data_merge_live_curve (TlTraceData *self, TlStore *store)
{
  GArray *tables = self->tables[TL_TABLE_HEAP_CHANGES];
  TlHeap *heap = &self->heap;
  guint n_cursors = tables->len;
  g_autofree Cursor *cursors = g_new0 (Cursor, n_cursors + 1);
  g_autoptr (TlSeriesWriter) curve =
      tl_series_writer_new (store, TL_SERIES_COUNTER, TL_NONE, 0, NULL);
  gint64 live = 0;

  heap->has_lifetimes = n_cursors > 0;
  heap->peak_ns = TL_TIME_MIN;
  heap->peak_weight = 0;

  for (guint i = n_cursors; i-- > 0;)
    {
      cursors[i].changes = &g_array_index (tables, TlTable, i).rows;
      cursors[i].offset_ns = g_array_index (tables, TlTable, i).offset_ns;
      load (&cursors[i]);
      sift_down (cursors, n_cursors, i);
    }

  while (n_cursors > 0 && !tl_store_has_failed (store))
    {
      Cursor *next = &cursors[0];

      live = tl_add_saturating (live, tl_column_get (next->changes, next->row, TL_CHANGE_WEIGHT));
      tl_series_writer_append (curve, next->time_ns, live, TL_ROOT);
      if (live > heap->peak_weight)
        {
          heap->peak_weight = live;
          heap->peak_ns = next->time_ns;
          heap->peak_order = next->order;
        }

      if (++next->row < next->changes->n_rows)
        {
          load (next);
        }
      else
        {
          tl_trace_data_cover_time (self, next->time_ns);
          *next = cursors[--n_cursors];
        }
      sift_down (cursors, n_cursors, 0);
    }

  heap->live = tl_series_writer_finish (curve);
}
