/* Categories, then drawables in order of end time, as MPICH's TRACE API delivers them. */

#include "tl-rlog-merge.h"

#include "tl-sort.h"

/* A drawable is a pair of a run, numbered through all ranks, and an index in it. This run stands
 * for the messages. */
#define ARROW G_MAXUINT32

typedef struct
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
} Seconds;

static Seconds
format_seconds (gint64 time_ns)
{
  Seconds seconds;

  g_ascii_formatd (seconds.text, sizeof seconds.text, "%.9f", (double) time_ns / 1e9);
  return seconds;
}

/* A trace of nothing but the arrows, in which a rank's track is its number. */
static TlTrace *
match_arrows (const TlRlog *log, GError **error)
{
  g_autoptr (TlBuilder) builder = tl_builder_new ();
  g_auto (TlVector) halves = { 0 };

  for (guint i = 0; i < log->ranks->len; i++)
    {
      const TlRlogRank *rank = g_ptr_array_index (log->ranks, i);

      for (gsize j = 0; j < rank->ends.length; j++)
        tl_rlog_add_end (builder, &halves, rank, &tl_vector_at (&rank->ends, TlRlogEnd, j),
                         (TlRlogAnchor){ .track = rank->number });
    }

  return tl_builder_finish (builder, error);
}

static void
dump_arrow (TlLoad *load, const TlColumn *messages, guint32 row)
{
  gint64 send_ns = tl_column_get (messages, row, TL_MESSAGE_SEND_NS),
         receive_ns = tl_column_get (messages, row, TL_MESSAGE_RECEIVE_NS);

  tl_load_print (load, "arrow start=%s end=%s from=%d to=%d tag=%d elements=%d direction=%s",
                 format_seconds (MIN (send_ns, receive_ns)).text,
                 format_seconds (MAX (send_ns, receive_ns)).text,
                 (int) tl_column_get (messages, row, TL_MESSAGE_SEND_TRACK),
                 (int) tl_column_get (messages, row, TL_MESSAGE_RECEIVE_TRACK),
                 (int) tl_column_get (messages, row, TL_MESSAGE_TAG),
                 (int) tl_column_get (messages, row, TL_MESSAGE_SIZE),
                 receive_ns < send_ns ? "left" : "right");
}

static void
dump_event (TlLoad *load, const TlRlog *log, guint32 rank_index, guint32 index)
{
  const TlRlogRank *rank = g_ptr_array_index (log->ranks, rank_index);
  const TlRlogEvent *event = &tl_vector_at (&rank->events, TlRlogEvent, index);
  const TlRlogState *state = tl_rlog_get_state (log, event->state);

  tl_load_print (load, "state start=%s end=%s rank=%u level=%d category=%d \"%s\"",
                 format_seconds (event->begin_ns).text, format_seconds (event->end_ns).text,
                 rank->number, event->level, event->state, state != NULL ? state->name : "");
}

static gboolean
add_drawable (TlVector *order, gint64 end_ns, guint32 rank_index, guint32 index)
{
  TlSortEntry *entry = tl_vector_push (order, TlSortEntry);

  if (entry != NULL)
    *entry = (TlSortEntry){ end_ns, (gint64) tl_id_pair (rank_index, index) };
  return entry != NULL;
}

static gboolean
sort_drawables (const TlRlog *log, const TlColumn *messages, TlVector *order)
{
  for (guint i = 0; i < log->ranks->len; i++)
    {
      TlRlogRank *rank = g_ptr_array_index (log->ranks, i);
      gsize ends[TL_RLOG_MOST_RUNS];

      if (!tl_rlog_group_by_level (rank, ends))
        return FALSE;
      for (guint32 j = 0; j < rank->events.length; j++)
        if (!add_drawable (order, tl_vector_at (&rank->events, TlRlogEvent, j).end_ns, i, j))
          return FALSE;
    }

  for (guint32 row = 0; row < messages->n_rows; row++)
    if (!add_drawable (order,
                       MAX (tl_column_get (messages, row, TL_MESSAGE_SEND_NS),
                            tl_column_get (messages, row, TL_MESSAGE_RECEIVE_NS)),
                       ARROW, row))
      return FALSE;

  return tl_sort (order->data, order->length, NULL, NULL);
}

gboolean
tl_rlog_dump (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlRlog) log = tl_rlog_parse (input, load, builder, error);
  g_autoptr (TlTrace) arrows = log != NULL ? match_arrows (log, error) : NULL;
  g_auto (TlVector) order = { 0 };
  const TlWarning *unmatched;
  gsize n_warnings;

  if (arrows == NULL)
    return FALSE;
  if (!sort_drawables (log, tl_trace_get_messages (arrows), &order))
    return tl_error_no_memory (error);

  for (guint i = 0; i < log->states->len; i++)
    {
      const TlRlogState *state = &g_array_index (log->states, TlRlogState, i);

      tl_load_print (load, "category id=%d color=#%06x \"%s\"", state->id, state->color & 0xFFFFFF,
                     state->name);
    }

  for (gsize i = 0; i < order.length; i++)
    {
      guint64 pair = (guint64) tl_vector_at (&order, TlSortEntry, i).value;

      if (pair >> 32 == ARROW)
        dump_arrow (load, tl_trace_get_messages (arrows), (guint32) pair);
      else
        dump_event (load, log, (guint32) (pair >> 32), (guint32) pair);
    }

  unmatched = tl_trace_get_warnings (arrows, &n_warnings);
  for (gsize i = 0; i < n_warnings; i++)
    tl_builder_add_warning (builder, &unmatched[i]);
  return TRUE;
}
