#include "tl-builder-private.h"
#include "tl-item-writer.h"
#include "tl-store-private.h"

#include "tl-error.h"
#include "tl-scope.h"

#include <string.h>

static void
free_table_writer (gpointer data)
{
  TlTableWriter *writer = data;

  tl_column_writer_clear (&writer->rows);
  g_free (writer);
}

/* Returns the id that `key` has, after giving it `next_id` if it had none. Takes the key. */
static guint32
claim_id (GHashTable *ids, char *key, guint32 next_id)
{
  gpointer id;

  if (!g_hash_table_lookup_extended (ids, key, NULL, &id))
    {
      g_hash_table_insert (ids, key, GUINT_TO_POINTER (next_id));
      return next_id;
    }

  g_free (key);
  return GPOINTER_TO_UINT (id);
}

TlBuilder *
tl_builder_new (void)
{
  TlBuilder *self = g_new0 (TlBuilder, 1);

  self->data = tl_trace_data_new ();
  self->store = tl_store_new ();
  g_ptr_array_add (self->data->stores, self->store);
  tl_context_writer_init (&self->contexts);
  self->matcher = tl_matcher_new ();
  tl_column_writer_init (&self->items, self->store, TL_N_ITEM_FIELDS);
  tl_column_writer_init (&self->links, self->store, TL_N_LINK_FIELDS);
  self->track_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->warning_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->metric_ids = g_hash_table_new (NULL, NULL);
  self->series_writers = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_series_writer_free);
  self->table_writers = g_ptr_array_new_with_free_func (free_table_writer);
  return self;
}

void
tl_builder_free (TlBuilder *self)
{
  g_ptr_array_unref (self->series_writers);
  g_ptr_array_unref (self->table_writers);
  g_hash_table_unref (self->track_ids);
  g_hash_table_unref (self->warning_ids);
  g_hash_table_unref (self->metric_ids);
  g_clear_pointer (&self->twins, g_hash_table_unref);
  tl_context_writer_clear (&self->contexts);
  g_clear_pointer (&self->matcher, tl_matcher_free);
  tl_column_writer_clear (&self->items);
  tl_column_writer_clear (&self->links);
  g_clear_pointer (&self->data, tl_trace_data_free);
  g_free (self);
}

gboolean
tl_builder_check (TlBuilder *self, GError **error)
{
  if (tl_store_has_failed (self->store) || self->contexts.failed)
    return tl_error_no_memory (error);
  return TRUE;
}

void
tl_builder_fail (TlBuilder *self)
{
  tl_store_fail (self->store);
}

const char *
tl_builder_intern (TlBuilder *self, const char *text)
{
  return tl_symbols_intern (self->data->symbols, text);
}

void
tl_builder_set_format (TlBuilder *self, const char *id, const char *title)
{
  self->data->format_id = tl_builder_intern (self, id);
  self->data->format_title = tl_builder_intern (self, title);
}

void
tl_builder_set_advice (TlBuilder *self, TlTopic topic, const char *advice)
{
  self->data->advice[topic] = tl_builder_intern (self, advice);
}

void
tl_builder_mark_incomplete (TlBuilder *self)
{
  self->data->is_incomplete = TRUE;
}

void
tl_builder_cover_time (TlBuilder *self, gint64 time_ns)
{
  tl_trace_data_cover_time (self->data, time_ns);
}

void
tl_builder_add_warning (TlBuilder *self, const TlWarning *warning)
{
  GArray *warnings = self->data->warnings;
  TlWarning added = { tl_builder_intern (self, warning->file),
                      tl_builder_intern (self, warning->message), warning->offset_bytes,
                      warning->count };
  guint32 id = claim_id (self->warning_ids, g_strdup_printf ("%p %p", added.file, added.message),
                         warnings->len);

  if (id == warnings->len)
    g_array_append_val (warnings, added);
  else
    g_array_index (warnings, TlWarning, id).count += warning->count;
}

void
tl_builder_warn (TlBuilder *self, const char *file, guint64 offset_bytes, const char *message)
{
  tl_builder_add_warning (self, &(TlWarning){ file, message, offset_bytes, 1 });
}

void
tl_builder_add_property (TlBuilder *self, guint32 track, const char *key, const char *value)
{
  TlProperty property = { track, tl_builder_intern (self, key), tl_builder_intern (self, value) };

  g_array_append_val (self->data->properties, property);
}

void
tl_builder_add_tally (TlBuilder *self, const TlTally *tally)
{
  TlTally added = *tally;

  added.name = tl_builder_intern (self, tally->name);
  g_array_append_val (self->data->tallies, added);
}

guint32
tl_builder_add_track (TlBuilder *self,
                      guint32 parent,
                      TlTrackKind kind,
                      guint64 number,
                      const char *name)
{
  GArray *tracks = self->data->tracks;
  guint32 id =
      claim_id (self->track_ids, g_strdup_printf ("%u %u %" G_GUINT64_FORMAT, parent, kind, number),
                tracks->len);

  if (id == tracks->len)
    {
      TlTrack track = {
        tl_builder_intern (self, name), kind, number, parent, TL_NONE, TL_NONE, 0, 0
      };

      g_array_append_val (tracks, track);
      tl_scope_note_track (parent != TL_NONE ? g_array_index (tracks, TlTrack, parent).name : NULL,
                           track.name);
    }

  return id;
}

TlSymbols *
tl_builder_get_symbols (TlBuilder *self)
{
  return self->data->symbols;
}

guint32
tl_builder_add_context (TlBuilder *self, guint32 parent, guint32 frame)
{
  return tl_context_writer_get_child (&self->contexts, parent, frame);
}

void
tl_builder_add_metric (TlBuilder *self, const TlMetric *metric)
{
  GArray *metrics = self->data->metrics;
  TlMetric added = *metric;

  added.name = tl_builder_intern (self, metric->name);
  if (g_hash_table_contains (self->metric_ids, added.name))
    return;

  g_hash_table_insert (self->metric_ids, (gpointer) added.name, GUINT_TO_POINTER (metrics->len));

  added.title = metric->title != NULL ? tl_builder_intern (self, metric->title) : added.name;
  added.description = tl_builder_intern (self, metric->description);
  added.formula = tl_builder_intern (self, metric->formula);
  added.self_formula = tl_builder_intern (self, metric->self_formula);
  g_array_append_val (metrics, added);
}

gboolean
tl_builder_has_metric (TlBuilder *self, const char *name)
{
  return g_hash_table_contains (self->metric_ids, tl_builder_intern (self, name));
}

void
tl_builder_set_metric_total (TlBuilder *self, const char *name, double total)
{
  gpointer id;

  if (g_hash_table_lookup_extended (self->metric_ids, tl_builder_intern (self, name), NULL, &id))
    g_array_index (self->data->metrics, TlMetric, GPOINTER_TO_UINT (id)).total = total;
}

TlSeriesWriter *
tl_builder_add_series (TlBuilder *self,
                       TlSeriesKind kind,
                       guint32 track,
                       guint32 index,
                       const char *name)
{
  TlSeriesWriter *writer =
      tl_series_writer_new (self->store, kind, track, index, tl_builder_intern (self, name));

  g_ptr_array_add (self->series_writers, writer);
  return writer;
}

TlColumnWriter *
tl_builder_add_table (TlBuilder *self, TlTableKind kind, guint32 track, const char *name)
{
  static const guint n_fields[TL_N_TABLE_KINDS] = {
    [TL_TABLE_BLOCKS] = TL_N_BLOCK_FIELDS,
    [TL_TABLE_VALUES] = TL_N_VALUE_FIELDS,
    [TL_TABLE_HEAP_CHANGES] = TL_N_CHANGE_FIELDS,
  };
  TlTableWriter *writer = g_new0 (TlTableWriter, 1);

  writer->table = (TlTable){ .kind = kind, .track = track, .name = tl_builder_intern (self, name) };
  tl_column_writer_init (&writer->rows, self->store, n_fields[kind]);
  g_ptr_array_add (self->table_writers, writer);
  return &writer->rows;
}

TlSeriesWriter *
tl_builder_add_lane (TlBuilder *self, guint32 track, guint32 lane)
{
  return tl_builder_add_series (self, TL_SERIES_LANE, track, lane, NULL);
}

TlSeriesWriter *
tl_builder_add_counter (TlBuilder *self, guint32 track, const char *name)
{
  return tl_builder_add_series (self, TL_SERIES_COUNTER, track, 0, name);
}

TlSeriesWriter *
tl_builder_add_real_counter (TlBuilder *self, guint32 track, const char *name)
{
  return tl_builder_add_series (self, TL_SERIES_COUNTER, track, TL_REAL_COUNTER, name);
}

TlSeriesWriter *
tl_builder_add_charges (TlBuilder *self, guint32 track, const TlMetric *metric)
{
  tl_builder_add_metric (self, metric);
  return tl_builder_add_series (self, TL_SERIES_CHARGES, track, 0, metric->name);
}

TlColumnWriter *
tl_builder_add_values (TlBuilder *self, guint32 track, const TlMetric *metric)
{
  tl_builder_add_metric (self, metric);
  return tl_builder_add_table (self, TL_TABLE_VALUES, track, metric->name);
}

void
tl_values_append (TlColumnWriter *values, guint32 context, double self_value, double callees_value)
{
  gint64 *row = tl_column_writer_append (values);

  if (row == NULL)
    return;

  row[TL_VALUE_CONTEXT] = context;
  row[TL_VALUE_SELF] = tl_column_pack_real (self_value);
  row[TL_VALUE_CALLEES] = tl_column_pack_real (callees_value);
}

void
tl_builder_add_endpoint (TlBuilder *self, const TlEndpoint *endpoint)
{
  tl_builder_cover_time (self, endpoint->time_ns);
  tl_matcher_add (self->matcher, endpoint);
}

void
tl_builder_add_message (TlBuilder *self, const TlEndpoint *send, const TlEndpoint *receive)
{
  tl_builder_cover_time (self, send->time_ns);
  tl_builder_cover_time (self, receive->time_ns);
  tl_matcher_add_pair (self->matcher, send, receive);
}

void
tl_builder_set_message_unit (TlBuilder *self, TlUnit unit)
{
  self->data->message_unit = unit;
}

void
tl_builder_add_latency (TlBuilder *self, const TlLatency *latency)
{
  g_array_append_vals (self->data->latencies, latency, 1);
}

void
tl_builder_set_capacity (TlBuilder *self, guint32 track, double capacity_bytes)
{
  g_array_index (self->data->tracks, TlTrack, track).capacity_bytes = capacity_bytes;
}

void
tl_builder_add_item (TlBuilder *self, const gint64 *fields)
{
  gint64 *row = tl_column_writer_append (&self->items);

  if (row != NULL)
    memcpy (row, fields, TL_N_ITEM_FIELDS * sizeof (gint64));
}

void
tl_builder_add_link (TlBuilder *self, TlLinkKind kind, guint64 target_key)
{
  tl_item_writer_link (&(TlItemWriter){ &self->items, &self->links }, kind, target_key);
}

TlItemWriter
tl_builder_get_item_writer (TlBuilder *self)
{
  return (TlItemWriter){ &self->items, &self->links };
}

void
tl_item_writer_reuse (const TlItemWriter *self, gpointer pages, gsize size_bytes)
{
  tl_store_reuse (self->items->store, pages, size_bytes);
}

guint32
tl_builder_add_notes (TlBuilder *self, const char *const *pairs)
{
  GPtrArray *notes = self->data->notes;
  guint32 id = notes->len;

  for (; pairs[0] != NULL; pairs += 2)
    if (pairs[1] != NULL && *pairs[1] != '\0')
      {
        g_ptr_array_add (notes, (gpointer) tl_builder_intern (self, pairs[0]));
        g_ptr_array_add (notes, (gpointer) tl_builder_intern (self, pairs[1]));
      }

  if (notes->len == id)
    return 0;

  g_ptr_array_add (notes, NULL);
  return id;
}

void
tl_builder_seal (TlBuilder *self)
{
  for (guint i = 0; i < self->series_writers->len; i++)
    {
      TlSeries series = tl_series_writer_finish (g_ptr_array_index (self->series_writers, i));

      if (tl_series_get_length (&series) == 0)
        continue;

      tl_trace_data_cover_series (self->data, &series);
      g_array_append_val (self->data->series[series.kind], series);
    }

  for (guint i = 0; i < self->table_writers->len; i++)
    {
      TlTableWriter *writer = g_ptr_array_index (self->table_writers, i);

      writer->table.rows = tl_column_writer_snapshot (&writer->rows);
      if (writer->table.rows.n_rows > 0)
        g_array_append_val (self->data->tables[writer->table.kind], writer->table);
    }

  g_ptr_array_set_size (self->series_writers, 0);
  g_ptr_array_set_size (self->table_writers, 0);
}
