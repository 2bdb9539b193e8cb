/* Pairs sends with receives. */

#include "tl-builder-private.h"

#include "tl-sort.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

/* Endpoints are sorted through pointers, whose addresses keep equal times in the order read. */
typedef const TlEndpoint *Ref;

typedef struct
{
  Ref send;
  Ref receive;
} Pair;

static int
compare_queues (Ref left, Ref right)
{
  if (left->sender != right->sender)
    return TL_COMPARE (left->sender, right->sender);
  if (left->receiver != right->receiver)
    return TL_COMPARE (left->receiver, right->receiver);
  if (left->tag != right->tag)
    return TL_COMPARE (left->tag, right->tag);
  return TL_COMPARE (left->communicator, right->communicator);
}

static int
compare_times (Ref left, Ref right)
{
  return left->time_ns != right->time_ns ? TL_COMPARE (left->time_ns, right->time_ns)
                                         : TL_COMPARE (left, right);
}

/* All sends, then all receives; each by queue and then by time. */
static int
compare_endpoints (gconstpointer a, gconstpointer b)
{
  Ref left = *(const Ref *) a, right = *(const Ref *) b;
  int order = left->is_send != right->is_send ? TL_COMPARE (right->is_send, left->is_send)
                                              : compare_queues (left, right);

  return order != 0 ? order : compare_times (left, right);
}

static int
compare_pairs (gint64 left, gint64 right, gpointer pairs)
{
  return compare_times (((Pair *) pairs)[left].send, ((Pair *) pairs)[right].send);
}

static gsize
pair_up (const Ref *sends, gsize n_sends, const Ref *receives, gsize n_receives, Pair *pairs)
{
  gsize n_pairs = 0;

  for (gsize s = 0, r = 0; s < n_sends && r < n_receives;)
    {
      int order = compare_queues (sends[s], receives[r]);

      if (order == 0)
        pairs[n_pairs++] = (Pair){ sends[s], receives[r] };
      s += order <= 0;
      r += order >= 0;
    }

  return n_pairs;
}

static TlColumn
write_messages (TlStore *store, const Pair *pairs, gsize n_pairs)
{
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, n_pairs + 1);
  TlColumnWriter writer;
  TlColumn messages;

  for (gsize i = 0; order != NULL && i < n_pairs; i++)
    order[i] = (TlSortEntry){ pairs[i].send->time_ns, (gint64) i };
  if (order == NULL || !tl_sort (order, n_pairs, compare_pairs, (gpointer) pairs))
    {
      tl_store_fail (store);
      return (TlColumn){ 0 };
    }

  tl_column_writer_init (&writer, store, TL_N_MESSAGE_FIELDS);
  for (gsize i = 0; i < n_pairs; i++)
    {
      const Pair *pair = &pairs[order[i].value];
      gint64 *row = tl_column_writer_append (&writer);

      if (row == NULL)
        break;

      row[TL_MESSAGE_SEND_NS] = pair->send->time_ns;
      row[TL_MESSAGE_SEND_TRACK] = pair->send->track;
      row[TL_MESSAGE_SEND_LANE] = pair->send->lane;
      row[TL_MESSAGE_RECEIVE_NS] = pair->receive->time_ns;
      row[TL_MESSAGE_RECEIVE_TRACK] = pair->receive->track;
      row[TL_MESSAGE_RECEIVE_LANE] = pair->receive->lane;
      row[TL_MESSAGE_SIZE] = pair->send->size;
      row[TL_MESSAGE_FLAGS] = pair->send->flags | pair->receive->flags;
      row[TL_MESSAGE_TAG] = pair->send->tag;
      row[TL_MESSAGE_COMMUNICATOR] = pair->send->communicator;
    }

  messages = tl_column_writer_snapshot (&writer);
  tl_column_writer_clear (&writer);
  return messages;
}

static void
warn_unmatched (TlBuilder *self, gsize count, const char *message)
{
  if (count > 0)
    tl_builder_add_warning (self, &(TlWarning){ NULL, message, TL_NO_OFFSET, count });
}

void
tl_builder_match_messages (TlBuilder *self)
{
  gsize n_endpoints = self->endpoints.length, n_given = self->pairs.length / 2, n_sends = 0,
        n_pairs;
  g_autofree Ref *sorted = g_try_new (Ref, n_endpoints + 1);
  g_autofree Pair *pairs = g_try_new (Pair, n_endpoints / 2 + n_given + 1);

  if (sorted == NULL || pairs == NULL)
    {
      tl_builder_fail (self);
      return;
    }

  for (gsize i = 0; i < n_endpoints; i++)
    {
      sorted[i] = &tl_vector_at (&self->endpoints, TlEndpoint, i);
      n_sends += sorted[i]->is_send != FALSE;
      tl_builder_cover_time (self, sorted[i]->time_ns);
    }

  qsort (sorted, n_endpoints, sizeof (gpointer), compare_endpoints);
  n_pairs = pair_up (sorted, n_sends, sorted + n_sends, n_endpoints - n_sends, pairs);
  for (gsize i = 0; i < n_given; i++)
    {
      Ref send = &tl_vector_at (&self->pairs, TlEndpoint, 2 * i);

      pairs[n_pairs + i] = (Pair){ send, send + 1 };
      tl_builder_cover_time (self, send[0].time_ns);
      tl_builder_cover_time (self, send[1].time_ns);
    }

  self->data->messages = write_messages (self->store, pairs, n_pairs + n_given);

  warn_unmatched (self, n_sends - n_pairs,
                  _ ("A send has no matching receive, so it has no arrow"));
  warn_unmatched (self, n_endpoints - n_sends - n_pairs,
                  _ ("A receive has no matching send, so it has no arrow"));
  tl_vector_clear (&self->endpoints);
  tl_vector_clear (&self->pairs);
}
