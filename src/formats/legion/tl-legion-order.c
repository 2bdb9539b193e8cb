/* Visits items in order of start. They are first dealt into short stretches of time, and each is
 * sorted just before its visit. That brings its items into the cache, and takes 6 bytes an item
 * where one sort of them all would take 32. */

#include "tl-legion-log.h"

#define ITEMS_PER_STRETCH 128
#define MOST_STRETCHES 32768

typedef struct
{
  guint32 *indices; /* of items, by stretch */
  guint32 *ends;    /* by stretch */
  guint n_stretches;
} Deal;

static void
clear_deal (Deal *deal)
{
  g_free (deal->indices);
  g_free (deal->ends);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Deal, clear_deal)

static int
compare_equal_starts (gint64 a, gint64 b, gpointer log)
{
  const TlLegionItem *left = tl_legion_get_item (log, (guint32) a),
                     *right = tl_legion_get_item (log, (guint32) b);
  gboolean left_is_host = left->kind <= TL_LEGION_PROF_TASK,
           right_is_host = right->kind <= TL_LEGION_PROF_TASK;

  if (left_is_host != right_is_host)
    return right_is_host - left_is_host;
  return left->stop_ns != right->stop_ns ? TL_COMPARE (right->stop_ns, left->stop_ns)
                                         : TL_COMPARE (left->kind, right->kind);
}

/* Items with no place go to a stretch after the last. */
static gboolean
deal_items (const TlLegionLog *log, Deal *deal)
{
  g_autofree guint16 *stretches = g_try_new (guint16, log->n_items + 1);
  guint32 n_items = log->n_items;
  guint shift = 0;

  deal->n_stretches = MIN (n_items / ITEMS_PER_STRETCH + 1, MOST_STRETCHES);
  deal->ends = g_new0 (guint32, deal->n_stretches + 2);
  deal->indices = g_try_new0 (guint32, n_items + 1);
  if (stretches == NULL || deal->indices == NULL)
    return FALSE;

  while (n_items > 0
         && (log->greatest_start_ns - log->least_start_ns) >> shift >= deal->n_stretches)
    shift++;

  for (guint32 i = 0; i < n_items; i++)
    {
      const TlLegionItem *item = tl_legion_get_item (log, i);

      __builtin_prefetch ((const guint8 *) item + TL_LEGION_AHEAD_BYTES);
      stretches[i] =
          (guint16) (item->place != TL_NONE ? (item->start_ns - log->least_start_ns) >> shift
                                            : deal->n_stretches);
      deal->ends[stretches[i] + 1]++;
    }

  for (guint stretch = 1; stretch <= deal->n_stretches; stretch++)
    deal->ends[stretch] += deal->ends[stretch - 1];
  for (guint32 i = 0; i < n_items; i++)
    deal->indices[deal->ends[stretches[i]]++] = i;
  return TRUE;
}

gboolean
tl_legion_visit_in_order (TlLegionLog *log,
                          TlLegionBatchFunc func,
                          gpointer user_data,
                          GError **error)
{
  g_auto (Deal) deal = { 0 };
  g_auto (TlVector) batch = { 0 };

  if (!deal_items (log, &deal))
    return tl_error_no_memory (error);

  for (guint32 stretch = 0, first = 0; stretch < deal.n_stretches; first = deal.ends[stretch++])
    {
      const guint32 *indices = deal.indices + first;
      gsize n_entries = deal.ends[stretch] - first;

      if (!tl_vector_reserve (&batch, sizeof (TlSortEntry), n_entries))
        return tl_error_no_memory (error);

      for (gsize i = 0; i < n_entries; i++)
        tl_vector_at (&batch, TlSortEntry, i) =
            (TlSortEntry){ tl_legion_get_item (log, indices[i])->start_ns, indices[i] };

      if (!tl_sort (batch.data, n_entries, compare_equal_starts, log))
        return tl_error_no_memory (error);
      if (n_entries > 0
          && !func (&(TlLegionBatch){ batch.data, n_entries, deal.indices + deal.ends[stretch],
                                      deal.ends[stretch + 1] - deal.ends[stretch] },
                    user_data, error))
        return FALSE;
    }

  return TRUE;
}
