#include "tl-matrix.h"

#include "tl-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static guint8 *
flag_used_tracks (TlTrace *trace, GCancellable *cancellable)
{
  const TlColumn *messages = tl_trace_get_messages (trace);
  guint8 *used = g_new0 (guint8, tl_trace_get_n_tracks (trace) + 1);
  gint64 tracks[TL_CHUNK_ROWS];

  for (gsize chunk = 0;
       chunk < tl_column_get_n_chunks (messages) && !g_cancellable_is_cancelled (cancellable);
       chunk++)
    for (int is_receiver = FALSE; is_receiver <= TRUE; is_receiver++)
      {
        guint length = tl_column_get_chunk_length (messages, chunk);

        tl_column_read (messages, (guint64) chunk * TL_CHUNK_ROWS, length,
                        is_receiver ? TL_MESSAGE_RECEIVE_TRACK : TL_MESSAGE_SEND_TRACK, tracks);
        for (guint i = 0; i < length; i++)
          used[tracks[i]] = TRUE;
      }

  return used;
}

/* In the timeline's order. Readers nest tracks only a few levels deep. */
static void
list_flagged (TlTrace *trace, guint32 first, const guint8 *flags, GArray *tracks)
{
  for (guint32 id = first; id != TL_NONE; id = tl_trace_get_track (trace, id)->next_sibling)
    {
      if (flags[id])
        g_array_append_val (tracks, id);
      list_flagged (trace, tl_trace_get_track (trace, id)->first_child, flags, tracks);
    }
}

static GArray *
list_parties (TlTrace *trace, const guint8 *used, gboolean *by_process)
{
  g_autofree guint8 *processes = g_new0 (guint8, tl_trace_get_n_tracks (trace) + 1);
  GArray *parties = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 track = 0; track < tl_trace_get_n_tracks (trace); track++)
    processes[tl_trace_get_process (trace, track)] |= used[track];
  list_flagged (trace, tl_trace_get_first_track (trace), processes, parties);

  *by_process = parties->len > 1;
  if (!*by_process)
    {
      g_array_set_size (parties, 0);
      list_flagged (trace, tl_trace_get_first_track (trace), used, parties);
    }
  return parties;
}

static void
find_ends (TlMatrix *self, TlTrace *trace, GCancellable *cancellable)
{
  g_autofree guint8 *used = flag_used_tracks (trace, cancellable);
  gboolean by_process;
  g_autoptr (GArray) parties = list_parties (trace, used, &by_process);
  guint per_end = parties->len / TL_MOST_MATRIX_ENDS + (parties->len % TL_MOST_MATRIX_ENDS != 0);

  memset (self->end_of_track, 0xFF, self->n_tracks * sizeof (guint32));
  for (guint first = 0; first < parties->len; first += per_end, self->n_ends++)
    {
      guint last = MIN (first + per_end, parties->len) - 1;
      const char *name = tl_trace_get_track (trace, g_array_index (parties, guint32, first))->name;

      for (guint i = first; i <= last; i++)
        self->end_of_track[g_array_index (parties, guint32, i)] = self->n_ends;
      g_ptr_array_add (
          self->names,
          last == first
              ? g_strdup (name)
              : g_strdup_printf (
                  "%s – %s", name,
                  tl_trace_get_track (trace, g_array_index (parties, guint32, last))->name));
    }

  for (guint32 track = 0; by_process && track < self->n_tracks; track++)
    self->end_of_track[track] = self->end_of_track[tl_trace_get_process (trace, track)];
}

static void
add_message (TlMatrixCell *cell, const TlColumn *messages, guint64 row)
{
  cell->count++;
  cell->volume += (double) tl_column_get (messages, row, TL_MESSAGE_SIZE);
  if (tl_column_get (messages, row, TL_MESSAGE_FLAGS) & TL_MESSAGE_POSTED)
    return;

  cell->n_timed++;
  cell->latency_ns += (double) (tl_column_get (messages, row, TL_MESSAGE_RECEIVE_NS)
                                - tl_column_get (messages, row, TL_MESSAGE_SEND_NS));
}

TlMatrix *
tl_matrix_new (TlTrace *trace, const TlFilter *filter, GCancellable *cancellable)
{
  const TlColumn *messages = tl_trace_get_messages (trace);
  guint64 end = tl_column_search (messages, TL_MESSAGE_SEND_NS, filter->end_ns);
  g_autoptr (TlMatrix) self = g_new0 (TlMatrix, 1);

  self->names = g_ptr_array_new_with_free_func (g_free);
  self->volume_unit = tl_trace_get_message_unit (trace);
  self->n_tracks = tl_trace_get_n_tracks (trace);
  self->end_of_track = g_new (guint32, self->n_tracks + 1);
  find_ends (self, trace, cancellable);
  self->cells = g_new0 (TlMatrixCell, (gsize) self->n_ends * self->n_ends + 1);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  for (guint64 row = tl_column_search (messages, TL_MESSAGE_SEND_NS, filter->begin_ns); row < end;
       row++)
    {
      guint32 sender = (guint32) tl_column_get (messages, row, TL_MESSAGE_SEND_TRACK);
      gint64 receiver = tl_column_get (messages, row, TL_MESSAGE_RECEIVE_TRACK);

      if (row % TL_CHUNK_ROWS == 0 && g_cancellable_is_cancelled (cancellable))
        return NULL;
      if (tl_filter_accepts_track (filter, sender))
        add_message (&self->cells[(gsize) self->end_of_track[sender] * self->n_ends
                                  + self->end_of_track[receiver]],
                     messages, row);
    }

  for (gsize i = 0; i < (gsize) self->n_ends * self->n_ends; i++)
    {
      self->total.count += self->cells[i].count;
      self->total.volume += self->cells[i].volume;
      self->total.latency_ns += self->cells[i].latency_ns;
      self->total.n_timed += self->cells[i].n_timed;
    }
  return g_steal_pointer (&self);
}

void
tl_matrix_free (TlMatrix *self)
{
  g_ptr_array_unref (self->names);
  g_free (self->end_of_track);
  g_free (self->cells);
  g_free (self);
}

double
tl_matrix_cell_get_value (const TlMatrixCell *self, TlMatrixValue value)
{
  if (value == TL_MATRIX_LATENCY)
    return self->n_timed > 0 ? self->latency_ns / self->n_timed : NAN;
  return self->count == 0 ? NAN : value == TL_MATRIX_COUNT ? self->count : self->volume;
}

TlUnit
tl_matrix_get_unit (const TlMatrix *self, TlMatrixValue value)
{
  return value == TL_MATRIX_COUNT    ? TL_UNIT_NONE
         : value == TL_MATRIX_VOLUME ? self->volume_unit
                                     : TL_UNIT_NANOSECONDS;
}

char *
tl_matrix_describe (const TlMatrix *self, const TlMatrixCell *cell)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, ngettext ("%s message", "%s messages", (gulong) cell->count),
                   tl_format_count (cell->count).text);
  if (cell->count > 0)
    g_string_append_printf (text, "\n%s", tl_format_value (cell->volume, self->volume_unit).text);
  if (cell->n_timed > 0)
    {
      g_string_append_c (text, '\n');
      g_string_append_printf (text, _ ("Mean latency %s"),
                              tl_format_duration (cell->latency_ns / cell->n_timed).text);
    }
  return g_string_free (text, FALSE);
}

char *
tl_matrix_name_route (const TlMatrix *self, guint sender, guint receiver)
{
  return g_strdup_printf (
      /* Translators: one end of some messages, as in "Rank 1 → any". */
      "%s → %s", sender != TL_NONE ? (char *) self->names->pdata[sender] : _ ("any"),
      receiver != TL_NONE ? (char *) self->names->pdata[receiver] : _ ("any"));
}

TlMatrixCell
tl_matrix_sum (const TlMatrix *self, guint sender, guint receiver)
{
  TlMatrixCell sum = { 0 };

  for (guint from = 0; from < self->n_ends; from++)
    for (guint to = 0; to < self->n_ends && (sender == TL_NONE || sender == from); to++)
      if (receiver == TL_NONE || receiver == to)
        {
          const TlMatrixCell *cell = tl_matrix_get_cell (self, from, to);

          sum.count += cell->count;
          sum.volume += cell->volume;
          sum.latency_ns += cell->latency_ns;
          sum.n_timed += cell->n_timed;
        }

  return sum;
}

void
tl_matrix_select (const TlMatrix *self, guint sender, guint receiver, TlSelection *selection)
{
  guint8 *flags = g_new0 (guint8, self->n_tracks);
  g_autoptr (GBytes) ends = g_bytes_new_take (flags, self->n_tracks);
  g_autofree char *label = tl_matrix_name_route (self, sender, receiver);

  for (guint32 track = 0; track < self->n_tracks; track++)
    flags[track] =
        (sender == TL_NONE || self->end_of_track[track] == sender ? TL_ROUTE_SENDS : 0)
        | (receiver == TL_NONE || self->end_of_track[track] == receiver ? TL_ROUTE_RECEIVES : 0);
  tl_selection_set_route (selection, label, ends);
}
