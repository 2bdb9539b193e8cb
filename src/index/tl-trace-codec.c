/* A trace as a catalogue. Each function here serves for writing and for reading; see tl-codec.h.
 * What ties one value to another is left to tl-trace-check.c. */

#include "tl-trace-codec.h"

#include "tl-codec.h"
#include "tl-series-private.h"
#include "tl-trace-check.h"
#include "tl-trace-private.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define NUMBER(field) ((field) = (__typeof__ (field)) tl_codec_number (codec, (guint64) (field)))
#define BELOW(field, limit) ((field) = tl_codec_below (codec, (field), (limit)))
#define REAL(field) ((field) = tl_codec_real (codec, (field)))
#define STRING(field) ((field) = tl_codec_string (codec, (field)))
#define OPTIONAL_STRING(field) ((field) = tl_codec_optional_string (codec, (field)))
#define COLUMN(field, n_fields) ((field) = tl_codec_column (codec, (field), (n_fields)))

#define MOST_LEVELS 16

typedef void (*RecordFunc) (TlCodec *codec, TlTraceData *data, gpointer record);

/* The command line writes English, and the window may show another language. */
static const char *
translate (TlCodec *codec, TlTraceData *data, const char *text)
{
  return tl_codec_is_reading (codec) && text != NULL && *text != '\0'
             ? tl_symbols_intern (data->symbols, _ (text))
             : text;
}

static guint32
code_track_id (TlCodec *codec, const TlTraceData *data, guint32 track, gboolean is_optional)
{
  NUMBER (track);
  tl_codec_require (codec, track < data->tracks->len || (is_optional && track == TL_NONE));
  return track;
}

static const guint32 *
code_context_map (TlCodec *codec, const guint32 *map)
{
  guint32 length =
      tl_codec_below (codec, map != NULL ? tl_context_map_get_length (map) : 0, G_MAXUINT32);
  const guint32 *block;

  if (length == 0)
    return NULL;

  block = tl_codec_block (codec, map != NULL ? map - 1 : NULL,
                          ((guint64) length + 1) * sizeof (guint32));
  return tl_codec_require (codec, block != NULL && *block == length) ? block + 1 : NULL;
}

static void
code_track (TlCodec *codec, TlTraceData *data, gpointer record)
{
  TlTrack *track = record;

  STRING (track->name);
  BELOW (track->kind, TL_TRACK_GROUP + 1);
  NUMBER (track->number);
  REAL (track->capacity_bytes);
  track->parent = code_track_id (codec, data, track->parent, TRUE);
  track->first_child = track->next_sibling = TL_NONE;
}

static void
code_series_columns (TlCodec *codec, TlTraceData *data, TlSeries *series)
{
  TlColumn levels[MOST_LEVELS];

  BELOW (series->kind, TL_N_SERIES_KINDS);
  NUMBER (series->index);
  OPTIONAL_STRING (series->name);
  COLUMN (series->points, N_POINT_FIELDS);
  COLUMN (series->sums, N_SUM_FIELDS);
  COLUMN (series->sum_ends, 1);
  series->context_map = code_context_map (codec, series->context_map);

  BELOW (series->n_levels, MOST_LEVELS + 1);
  for (guint i = 0; i < series->n_levels; i++)
    levels[i] = tl_codec_column (
        codec, series->levels != NULL ? series->levels[i] : (TlColumn){ 0 }, N_DIGEST_FIELDS);

  if (tl_codec_is_reading (codec) && series->n_levels > 0)
    {
      series->levels =
          tl_store_copy (data->stores->pdata[0], levels, series->n_levels * sizeof (TlColumn));
      tl_codec_require (codec, series->levels != NULL);
    }
}

static void
code_series (TlCodec *codec, TlTraceData *data, gpointer record)
{
  TlSeries *series = record;

  series->track = code_track_id (codec, data, series->track, FALSE);
  code_series_columns (codec, data, series);
}

static void
code_table (TlCodec *codec, TlTraceData *data, gpointer record)
{
  static const guint n_fields[TL_N_TABLE_KINDS] = {
    [TL_TABLE_BLOCKS] = TL_N_BLOCK_FIELDS,
    [TL_TABLE_VALUES] = TL_N_VALUE_FIELDS,
    [TL_TABLE_HEAP_CHANGES] = TL_N_CHANGE_FIELDS,
  };
  TlTable *table = record;

  BELOW (table->kind, TL_N_TABLE_KINDS);
  table->track = code_track_id (codec, data, table->track, TRUE);
  NUMBER (table->metric);
  OPTIONAL_STRING (table->name);
  COLUMN (table->rows, n_fields[table->kind]);
  table->context_map = code_context_map (codec, table->context_map);
}

static void
code_latency (TlCodec *codec, TlTraceData *data, gpointer record)
{
  TlLatency *latency = record;

  latency->from_track = code_track_id (codec, data, latency->from_track, FALSE);
  latency->to_track = code_track_id (codec, data, latency->to_track, FALSE);
  NUMBER (latency->latency_ns);
}

static void
code_metric (TlCodec *codec, TlTraceData *data, gpointer record)
{
  TlMetric *metric = record;

  STRING (metric->name);
  STRING (metric->title);
  BELOW (metric->unit, TL_UNIT_PERCENT + 1);
  BELOW (metric->source, TL_METRIC_SAMPLED_TIME + 1);
  NUMBER (metric->flags);
  OPTIONAL_STRING (metric->description);
  OPTIONAL_STRING (metric->formula);
  OPTIONAL_STRING (metric->self_formula);
  REAL (metric->total);

  /* A title that is the name comes from the trace. */
  if (metric->title != metric->name)
    metric->title = translate (codec, data, metric->title);
  metric->description = translate (codec, data, metric->description);
}

static void
code_tally (TlCodec *codec, TlTraceData *data, gpointer record)
{
  TlTally *tally = record;

  tally->track = code_track_id (codec, data, tally->track, TRUE);
  STRING (tally->name);
  REAL (tally->count);
  REAL (tally->min);
  REAL (tally->max);
  REAL (tally->sum);
}

static void
code_property (TlCodec *codec, TlTraceData *data, gpointer record)
{
  TlProperty *property = record;

  property->track = code_track_id (codec, data, property->track, TRUE);
  STRING (property->key);
  STRING (property->value);
}

static void
code_warning (TlCodec *codec, TlTraceData *data, gpointer record)
{
  TlWarning *warning = record;

  OPTIONAL_STRING (warning->file);
  STRING (warning->message);
  NUMBER (warning->offset_bytes);
  NUMBER (warning->count);
  warning->message = translate (codec, data, warning->message);
}

/* A writer works on copies, since a trace is immutable. */
static void
code_array (TlCodec *codec, TlTraceData *data, GArray *array, RecordFunc func)
{
  gsize record_bytes = g_array_get_element_size (array);
  guint32 length = tl_codec_length (codec, array->len);
  g_autofree gpointer record = g_malloc (record_bytes);

  for (guint32 i = 0; i < length && tl_codec_require (codec, TRUE); i++)
    {
      if (tl_codec_is_reading (codec))
        memset (record, 0, record_bytes);
      else
        memcpy (record, array->data + i * record_bytes, record_bytes);

      func (codec, data, record);
      if (tl_codec_is_reading (codec))
        g_array_append_vals (array, record, 1);
    }
}

static void
code_functions (TlCodec *codec, TlSymbols *symbols)
{
  gboolean is_reading = tl_codec_is_reading (codec);
  guint32 length = tl_codec_length (codec, tl_symbols_get_n_functions (symbols));

  for (guint32 i = TL_ROOT + 1; i < length && tl_codec_require (codec, TRUE); i++)
    {
      TlFunction function = is_reading ? (TlFunction){ 0 } : tl_symbols_get_functions (symbols)[i];

      STRING (function.name);
      STRING (function.label);
      OPTIONAL_STRING (function.file);
      OPTIONAL_STRING (function.module);
      OPTIONAL_STRING (function.group);
      BELOW (function.role, TL_N_ROLES);
      NUMBER (function.color);
      if (is_reading)
        tl_codec_require (codec, tl_symbols_add_function (symbols, &function) == i);
    }
}

static void
code_frames (TlCodec *codec, TlSymbols *symbols)
{
  gboolean is_reading = tl_codec_is_reading (codec);
  guint32 length = tl_codec_length (codec, tl_symbols_get_n_frames (symbols));

  for (guint32 i = TL_ROOT + 1; i < length && tl_codec_require (codec, TRUE); i++)
    {
      TlFrame frame = is_reading ? (TlFrame){ 0 } : tl_symbols_get_frames (symbols)[i];

      BELOW (frame.function, tl_symbols_get_n_functions (symbols));
      BELOW (frame.host, tl_symbols_get_n_functions (symbols));
      BELOW (frame.edge, TL_EDGE_LINE + 1);
      NUMBER (frame.line);
      OPTIONAL_STRING (frame.site.file);
      NUMBER (frame.site.line);
      OPTIONAL_STRING (frame.mark);
      if (is_reading)
        tl_codec_require (codec, tl_symbols_add_frame (symbols, &frame) == i);
    }
}

static void
code_notes (TlCodec *codec, GPtrArray *notes)
{
  gboolean is_reading = tl_codec_is_reading (codec);
  guint32 length = tl_codec_length (codec, notes->len);

  for (guint32 i = 1; i < length; i++)
    {
      const char *text = tl_codec_optional_string (codec, is_reading ? NULL : notes->pdata[i]);

      if (is_reading)
        g_ptr_array_add (notes, (gpointer) text);
    }
}

static void
code_heap (TlCodec *codec, TlTraceData *data, TlHeap *heap)
{
  NUMBER (heap->n_blocks);
  REAL (heap->bytes_per_weight);
  BELOW (heap->is_sampled, 2);
  NUMBER (heap->header_bytes);
  NUMBER (heap->min_size_bytes);
  NUMBER (heap->max_size_bytes);
  BELOW (heap->has_lifetimes, 2);
  NUMBER (heap->peak_weight);
  NUMBER (heap->peak_ns);
  NUMBER (heap->peak_order);
  NUMBER (heap->live.track);
  code_series_columns (codec, data, &heap->live);
}

static void
code_description (TlCodec *codec, TlTraceData *data)
{
  STRING (data->format_id);
  STRING (data->format_title);
  data->format_title = translate (codec, data, data->format_title);
  BELOW (data->is_incomplete, 2);
  NUMBER (data->begin_ns);
  NUMBER (data->end_ns);
  BELOW (data->message_unit, TL_UNIT_PERCENT + 1);
  BELOW (data->has_launches, 2);
  BELOW (data->has_sites, 2);

  for (guint topic = 0; topic < TL_N_TOPICS; topic++)
    {
      OPTIONAL_STRING (data->advice[topic]);
      data->advice[topic] = translate (codec, data, data->advice[topic]);
    }
}

static void
code_trace (TlCodec *codec, TlTraceData *data)
{
  code_description (codec, data);
  code_functions (codec, data->symbols);
  code_frames (codec, data->symbols);

  BELOW (data->n_contexts, G_MAXINT32);
  BELOW (data->max_depth, data->n_contexts);
  data->contexts = (TlContext *) tl_codec_block (codec, data->contexts,
                                                 (guint64) data->n_contexts * sizeof (TlContext));

  code_array (codec, data, data->tracks, code_track);
  for (guint kind = 0; kind < TL_N_SERIES_KINDS; kind++)
    code_array (codec, data, data->series[kind], code_series);
  for (guint kind = 0; kind < TL_N_TABLE_KINDS; kind++)
    code_array (codec, data, data->tables[kind], code_table);

  COLUMN (data->messages, TL_N_MESSAGE_FIELDS);
  COLUMN (data->items, TL_N_ITEM_FIELDS);
  COLUMN (data->links, TL_N_LINK_FIELDS);
  code_notes (codec, data->notes);
  code_heap (codec, data, &data->heap);
  code_array (codec, data, data->latencies, code_latency);
  code_array (codec, data, data->metrics, code_metric);
  code_array (codec, data, data->tallies, code_tally);
  code_array (codec, data, data->properties, code_property);
  code_array (codec, data, data->warnings, code_warning);
}

GBytes *
tl_trace_encode (TlTrace *trace, TlSpill *file)
{
  g_autoptr (TlCodec) codec = tl_codec_new_writer (file);
  TlTraceData data = *tl_trace_get_data (trace);

  g_return_val_if_fail (data.base == NULL, NULL);

  code_trace (codec, &data);
  return tl_codec_finish (codec);
}

TlTrace *
tl_trace_decode (GBytes *file, guint64 catalogue_offset, gboolean is_trusted)
{
  TlTraceData *data = tl_trace_data_new ();
  g_autoptr (TlTrace) trace = tl_trace_new_take (data);
  TlStore *store = tl_store_new ();
  g_autoptr (TlCodec) codec =
      tl_codec_new_reader (file, catalogue_offset, is_trusted, store, data->symbols);

  g_ptr_array_add (data->stores, store);
  tl_store_keep (store, g_bytes_ref (file), (GDestroyNotify) g_bytes_unref);
  data->has_mapped_contexts = TRUE;

  code_trace (codec, data);
  if (!tl_codec_require (codec, TRUE) || (!is_trusted && !tl_trace_check (trace)))
    return NULL;

  tl_trace_data_link_tracks (data);
  return g_steal_pointer (&trace);
}
