#include "tl-otf2-heap.h"

#include "tl-heap-writer.h"
#include "tl-sort.h"

/* An address leaves its top 16 bits for the process. */
static guint64
make_key (const TlOtf2HeapCall *call, guint64 address)
{
  return address ^ (guint64) call->process << 48;
}

static void
release (TlHeapWriter *heap, TlIdMap *live, const TlOtf2HeapCall *call, guint64 address)
{
  guint32 handle = address != 0 ? tl_id_map_take (live, make_key (call, address)) : TL_NONE;

  if (handle != TL_NONE)
    tl_heap_writer_release (heap, handle, call->track, call->time_ns);
}

void
tl_otf2_replay_heap (TlVector *calls, TlBuilder *builder)
{
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, calls->length + 1);
  g_autoptr (TlHeapWriter) heap = tl_heap_writer_new (builder);
  g_auto (TlIdMap) live = { 0 };
  gboolean has_room = order != NULL;

  for (gsize i = 0; has_room && i < calls->length; i++)
    order[i] = (TlSortEntry){ tl_vector_at (calls, TlOtf2HeapCall, i).time_ns, (gint64) i };
  has_room = has_room && tl_sort (order, calls->length, NULL, NULL);

  for (gsize i = 0; has_room && i < calls->length; i++)
    {
      const TlOtf2HeapCall *call = &tl_vector_at (calls, TlOtf2HeapCall, order[i].value);
      gint64 size_bytes = (gint64) MIN (call->size_bytes, G_GUINT64_CONSTANT (1) << 48);
      guint32 handle;

      /* An address that is given out again was freed by a call that was not recorded. */
      release (heap, &live, call, call->freed);
      release (heap, &live, call, call->allocated);
      if (call->allocated == 0)
        continue;

      handle =
          tl_heap_writer_allocate (heap, &(TlAllocation){ call->time_ns, size_bytes, size_bytes,
                                                          call->track, call->context, NULL });
      has_room =
          handle != TL_NONE && tl_id_map_insert (&live, make_key (call, call->allocated), handle);
    }

  tl_heap_writer_finish (heap);
  if (!has_room)
    tl_builder_fail (builder);
}
