#include "tl-matcher.h"

#include "tl-row-sorter.h"

#include <string.h>

/* One end. The first three are what it is sorted by. */
enum
{
  END_RANKS,
  END_LABEL,
  END_TIME_NS,
  END_TRACK,
  END_LANE,
  END_SIZE,
  END_FLAGS,
  END_SERIAL,
  N_END_FIELDS
};

#define END_IS_SEND END_SERIAL /* until it has a serial number */

/* A pair is these two, by which it is sorted, and then a row of the message column. */
enum
{
  PAIR_SEND_NS,
  PAIR_SERIAL,
  PAIR_MESSAGE,
  N_PAIR_FIELDS = PAIR_MESSAGE + TL_N_MESSAGE_FIELDS
};

struct _TlMatcher
{
  /* Ends wait here, packed, until their tracks' ids are those of the whole trace. */
  TlStore *store;
  TlColumnWriter waiting;

  TlRowSorter *ends[2]; /* receives, and sends */
  TlRowSorter *pairs;
  gint64 n_serials;
};

static void
pack_end (const TlEndpoint *endpoint, gint64 *row)
{
  row[END_RANKS] = (gint64) tl_id_pair (endpoint->sender, endpoint->receiver);
  row[END_LABEL] = (gint64) tl_id_pair (endpoint->communicator, endpoint->tag);
  row[END_TIME_NS] = endpoint->time_ns;
  row[END_TRACK] = endpoint->track;
  row[END_LANE] = endpoint->lane;
  row[END_SIZE] = endpoint->size;
  row[END_FLAGS] = endpoint->flags;
  row[END_IS_SEND] = endpoint->is_send != FALSE;
}

static void
add_pair (TlMatcher *self, const gint64 *send, const gint64 *receive)
{
  tl_row_sorter_add (
      self->pairs,
      (const gint64[N_PAIR_FIELDS]){
          [PAIR_SEND_NS] = send[END_TIME_NS],
          [PAIR_SERIAL] = send[END_SERIAL],
          [PAIR_MESSAGE + TL_MESSAGE_SEND_TRACK] = send[END_TRACK],
          [PAIR_MESSAGE + TL_MESSAGE_SEND_LANE] = send[END_LANE],
          [PAIR_MESSAGE + TL_MESSAGE_RECEIVE_NS] = receive[END_TIME_NS],
          [PAIR_MESSAGE + TL_MESSAGE_RECEIVE_TRACK] = receive[END_TRACK],
          [PAIR_MESSAGE + TL_MESSAGE_RECEIVE_LANE] = receive[END_LANE],
          [PAIR_MESSAGE + TL_MESSAGE_SIZE] = send[END_SIZE],
          [PAIR_MESSAGE + TL_MESSAGE_TAG] = (guint32) send[END_LABEL],
          [PAIR_MESSAGE + TL_MESSAGE_COMMUNICATOR] = (gint64) ((guint64) send[END_LABEL] >> 32),
          [PAIR_MESSAGE + TL_MESSAGE_FLAGS] = send[END_FLAGS] | receive[END_FLAGS],
      });
}

static guint64
pair_up (TlMatcher *self)
{
  const gint64 *receive = tl_row_sorter_next (self->ends[FALSE]);
  const gint64 *send = tl_row_sorter_next (self->ends[TRUE]);
  guint64 n_pairs = 0;

  while (send != NULL && receive != NULL)
    {
      guint key = send[END_RANKS] != receive[END_RANKS] ? END_RANKS : END_LABEL;
      int order = TL_COMPARE (send[key], receive[key]);

      if (order == 0)
        add_pair (self, send, receive);
      n_pairs += order == 0;

      if (order <= 0)
        send = tl_row_sorter_next (self->ends[TRUE]);
      if (order >= 0)
        receive = tl_row_sorter_next (self->ends[FALSE]);
    }

  return n_pairs;
}

static TlColumn
write_messages (TlRowSorter *pairs, TlStore *store)
{
  TlColumnWriter writer;
  TlColumn messages;
  const gint64 *pair;
  gint64 *row;

  tl_column_writer_init (&writer, store, TL_N_MESSAGE_FIELDS);
  while ((pair = tl_row_sorter_next (pairs)) != NULL
         && (row = tl_column_writer_append (&writer)) != NULL)
    {
      memcpy (row, pair + PAIR_MESSAGE, TL_N_MESSAGE_FIELDS * sizeof (gint64));
      row[TL_MESSAGE_SEND_NS] = pair[PAIR_SEND_NS];
    }

  if (tl_row_sorter_has_failed (pairs))
    tl_store_fail (store);
  messages = tl_column_writer_snapshot (&writer);
  tl_column_writer_clear (&writer);
  return messages;
}

TlMatcher *
tl_matcher_new (void)
{
  TlMatcher *self = g_new0 (TlMatcher, 1);

  self->store = tl_store_new_scratch ();
  tl_column_writer_init (&self->waiting, self->store, N_END_FIELDS);
  for (guint i = 0; i < G_N_ELEMENTS (self->ends); i++)
    self->ends[i] = tl_row_sorter_new (N_END_FIELDS, END_TIME_NS + 1, TL_SORTER_BATCH_ROWS);
  self->pairs = tl_row_sorter_new (N_PAIR_FIELDS, PAIR_SERIAL + 1, TL_SORTER_BATCH_ROWS);
  return self;
}

void
tl_matcher_free (TlMatcher *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->ends); i++)
    g_clear_pointer (&self->ends[i], tl_row_sorter_free);
  tl_row_sorter_free (self->pairs);
  tl_column_writer_clear (&self->waiting);
  tl_store_unref (self->store);
  g_free (self);
}

void
tl_matcher_copy (TlMatcher *self, const TlMatcher *from)
{
  tl_column_writer_copy (&self->waiting, &from->waiting);
}

void
tl_matcher_add (TlMatcher *self, const TlEndpoint *endpoint)
{
  gint64 *row = tl_column_writer_append (&self->waiting);

  if (row != NULL)
    pack_end (endpoint, row);
}

void
tl_matcher_add_pair (TlMatcher *self, const TlEndpoint *send, const TlEndpoint *receive)
{
  gint64 rows[2][N_END_FIELDS];

  pack_end (send, rows[0]);
  pack_end (receive, rows[1]);
  rows[0][END_SERIAL] = self->n_serials++;
  add_pair (self, rows[0], rows[1]);
}

void
tl_matcher_join (TlMatcher *self, TlMatcher *part, const guint32 *track_map)
{
  TlColumn waiting = tl_column_writer_snapshot (&part->waiting);
  TlColumnReader reader;

  if (tl_store_has_failed (part->store))
    tl_store_fail (self->store);

  tl_column_reader_init (&reader, &waiting);
  for (gint64 *row; (row = tl_column_reader_next (&reader)) != NULL;)
    {
      TlRowSorter *ends = self->ends[row[END_IS_SEND]];

      if (tl_row_sorter_has_failed (ends))
        return;
      if (track_map != NULL && row[END_TRACK] != TL_NONE)
        row[END_TRACK] = track_map[row[END_TRACK]];
      row[END_SERIAL] = self->n_serials++;
      tl_row_sorter_add (ends, row);
    }
}

TlColumn
tl_matcher_finish (TlMatcher *self, TlStore *store, guint64 *n_lone_sends, guint64 *n_lone_receives)
{
  guint64 n_pairs;

  tl_matcher_join (self, self, NULL);
  n_pairs = pair_up (self);
  *n_lone_sends = tl_row_sorter_get_length (self->ends[TRUE]) - n_pairs;
  *n_lone_receives = tl_row_sorter_get_length (self->ends[FALSE]) - n_pairs;

  for (guint i = 0; i < G_N_ELEMENTS (self->ends); i++)
    {
      if (tl_row_sorter_has_failed (self->ends[i]) || tl_store_has_failed (self->store))
        tl_store_fail (store);
      g_clear_pointer (&self->ends[i], tl_row_sorter_free);
    }

  return write_messages (self->pairs, store);
}
