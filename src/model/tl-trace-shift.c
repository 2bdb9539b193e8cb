/* A snapshot of a trace with its clocks moved. */

#include "tl-trace-private.h"

#include "tl-error.h"
#include "tl-sort.h"

static void
share_array (GArray **into, GArray *from)
{
  g_array_unref (*into);
  *into = g_array_ref (from);
}

static TlTraceData *
share_data (TlTrace *trace)
{
  const TlTraceData *base = tl_trace_get_data (trace);
  TlTraceData *data = tl_trace_data_new ();

  data->base = g_object_ref (trace);
  data->format_id = base->format_id;
  data->format_title = base->format_title;
  data->is_incomplete = base->is_incomplete;
  for (guint topic = 0; topic < TL_N_TOPICS; topic++)
    data->advice[topic] = base->advice[topic];

  tl_symbols_free (data->symbols);
  data->symbols = base->symbols;
  data->contexts = base->contexts;
  data->n_contexts = base->n_contexts;
  data->max_depth = base->max_depth;
  data->has_launches = base->has_launches;
  data->has_sites = base->has_sites;
  data->first_track = base->first_track;
  data->message_unit = base->message_unit;
  data->items = base->items;
  data->links = base->links;
  data->heap = base->heap;

  g_ptr_array_unref (data->notes);
  data->notes = g_ptr_array_ref (base->notes);
  share_array (&data->metrics, base->metrics);
  share_array (&data->tallies, base->tallies);
  share_array (&data->properties, base->properties);
  share_array (&data->warnings, base->warnings);
  return data;
}

static void
shift_columns (TlTraceData *data, const TlTraceData *base, const gint64 *offsets_ns)
{
  for (guint i = 0; i < base->tracks->len; i++)
    {
      TlTrack track = g_array_index (base->tracks, TlTrack, i);

      track.offset_ns += offsets_ns[i];
      g_array_append_val (data->tracks, track);
    }

  for (guint kind = 0; kind < TL_N_SERIES_KINDS; kind++)
    for (guint i = 0; i < base->series[kind]->len; i++)
      {
        TlSeries series = g_array_index (base->series[kind], TlSeries, i);

        series.offset_ns += offsets_ns[series.track];
        tl_trace_data_cover_series (data, &series);
        g_array_append_val (data->series[kind], series);
      }

  for (guint kind = 0; kind < TL_N_TABLE_KINDS; kind++)
    for (guint i = 0; i < base->tables[kind]->len; i++)
      {
        TlTable table = g_array_index (base->tables[kind], TlTable, i);

        table.offset_ns += table.track != TL_NONE ? offsets_ns[table.track] : 0;
        g_array_append_val (data->tables[kind], table);
      }

  for (guint i = 0; i < base->latencies->len; i++)
    {
      TlLatency latency = g_array_index (base->latencies, TlLatency, i);

      latency.latency_ns += offsets_ns[latency.to_track] - offsets_ns[latency.from_track];
      g_array_append_val (data->latencies, latency);
    }
}

/* Messages are in order of sending across all tracks, so they are written again. */
static void
shift_messages (TlTraceData *data,
                const TlColumn *messages,
                const gint64 *offsets_ns,
                TlStore *store)
{
  g_autofree TlSortEntry *order = g_try_new (TlSortEntry, messages->n_rows + 1);
  TlColumnWriter writer;
  gint64 *row;

  for (guint64 i = 0; order != NULL && i < messages->n_rows; i++)
    order[i] = (TlSortEntry){ tl_column_get (messages, i, TL_MESSAGE_SEND_NS)
                                  + offsets_ns[tl_column_get (messages, i, TL_MESSAGE_SEND_TRACK)],
                              (gint64) i };

  if (order == NULL || !tl_sort (order, messages->n_rows, NULL, NULL))
    {
      tl_store_fail (store);
      return;
    }

  tl_column_writer_init (&writer, store, TL_N_MESSAGE_FIELDS);
  for (guint64 i = 0; i < messages->n_rows && (row = tl_column_writer_append (&writer)) != NULL;
       i++)
    {
      for (guint field = 0; field < TL_N_MESSAGE_FIELDS; field++)
        row[field] = tl_column_get (messages, (guint64) order[i].value, field);

      row[TL_MESSAGE_SEND_NS] = order[i].key;
      row[TL_MESSAGE_RECEIVE_NS] += offsets_ns[row[TL_MESSAGE_RECEIVE_TRACK]];
      tl_trace_data_cover_time (data, row[TL_MESSAGE_SEND_NS]);
      tl_trace_data_cover_time (data, row[TL_MESSAGE_RECEIVE_NS]);
    }

  data->messages = tl_column_writer_snapshot (&writer);
  tl_column_writer_clear (&writer);
}

TlTrace *
tl_trace_new_shifted (TlTrace *self, const gint64 *offsets_ns, GError **error)
{
  const TlTraceData *base = tl_trace_get_data (self);
  TlTraceData *data = share_data (self);
  g_autoptr (TlTrace) shifted = tl_trace_new_take (data);
  TlStore *store = tl_store_new ();

  g_ptr_array_add (data->stores, store);
  if (tl_trace_has_times (self))
    {
      tl_trace_data_cover_time (data, base->begin_ns);
      tl_trace_data_cover_time (data, base->end_ns);
    }

  shift_columns (data, base, offsets_ns);
  shift_messages (data, &base->messages, offsets_ns, store);
  tl_trace_data_merge_live_curve (data, store);
  return !tl_store_has_failed (store) || tl_error_no_memory (error) ? g_steal_pointer (&shifted)
                                                                    : NULL;
}
