#include "tl-trace-private.h"

#include <glib/gi18n-lib.h>

struct _TlTrace
{
  GObject parent_instance;

  TlTraceData *data;
};

G_DEFINE_TYPE (TlTrace, tl_trace, G_TYPE_OBJECT)

static gconstpointer
get_elements (GArray *array, gsize *length)
{
  *length = array->len;
  return array->data;
}

static gsize
find_first_series (const TlSeries *series, gsize n_series, guint32 track)
{
  gsize low = 0;

  while (low < n_series)
    {
      gsize middle = low + (n_series - low) / 2;

      if (series[middle].track < track)
        low = middle + 1;
      else
        n_series = middle;
    }

  return low;
}

static void
tl_trace_finalize (GObject *object)
{
  tl_trace_data_free (TL_TRACE (object)->data);

  G_OBJECT_CLASS (tl_trace_parent_class)->finalize (object);
}

static void
tl_trace_class_init (TlTraceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_trace_finalize;
}

static void
tl_trace_init (TlTrace *self)
{
}

TlTraceData *
tl_trace_data_new (void)
{
  TlTraceData *self = g_new0 (TlTraceData, 1);

  self->format_id = self->format_title = "";
  self->begin_ns = TL_TIME_MAX;
  self->end_ns = TL_TIME_MIN;
  self->stores = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_store_unref);
  self->symbols = tl_symbols_new ();
  self->tracks = g_array_new (FALSE, FALSE, sizeof (TlTrack));
  self->first_track = TL_NONE;
  for (guint kind = 0; kind < TL_N_SERIES_KINDS; kind++)
    self->series[kind] = g_array_new (FALSE, FALSE, sizeof (TlSeries));
  for (guint kind = 0; kind < TL_N_TABLE_KINDS; kind++)
    self->tables[kind] = g_array_new (FALSE, FALSE, sizeof (TlTable));
  self->heap.bytes_per_weight = 1;
  self->message_unit = TL_UNIT_BYTES;
  self->notes = g_ptr_array_new ();
  g_ptr_array_add (self->notes, NULL);
  self->latencies = g_array_new (FALSE, FALSE, sizeof (TlLatency));
  self->metrics = g_array_new (FALSE, FALSE, sizeof (TlMetric));
  self->tallies = g_array_new (FALSE, FALSE, sizeof (TlTally));
  self->properties = g_array_new (FALSE, FALSE, sizeof (TlProperty));
  self->warnings = g_array_new (FALSE, FALSE, sizeof (TlWarning));
  return self;
}

void
tl_trace_data_free (TlTraceData *self)
{
  g_ptr_array_unref (self->stores);
  if (self->base == NULL)
    {
      tl_symbols_free (self->symbols);
      if (!self->has_mapped_contexts)
        g_free (self->contexts);
    }

  g_clear_object (&self->base);
  g_ptr_array_unref (self->notes);
  g_array_unref (self->latencies);
  g_array_unref (self->tracks);
  for (guint kind = 0; kind < TL_N_SERIES_KINDS; kind++)
    g_array_unref (self->series[kind]);
  for (guint kind = 0; kind < TL_N_TABLE_KINDS; kind++)
    g_array_unref (self->tables[kind]);
  g_array_unref (self->metrics);
  g_array_unref (self->tallies);
  g_array_unref (self->properties);
  g_array_unref (self->warnings);
  g_free (self);
}

TlTrace *
tl_trace_new_take (TlTraceData *data)
{
  TlTrace *self = g_object_new (TL_TYPE_TRACE, NULL);

  self->data = data;
  return self;
}

void
tl_trace_data_cover_time (TlTraceData *self, gint64 time_ns)
{
  self->begin_ns = MIN (self->begin_ns, time_ns);
  self->end_ns = MAX (self->end_ns, time_ns);
}

void
tl_trace_data_cover_series (TlTraceData *self, const TlSeries *series)
{
  TlDigest whole = tl_series_digest (series, 0, tl_series_get_length (series));

  if (whole.n_points > 0)
    {
      tl_trace_data_cover_time (self, whole.begin_ns);
      tl_trace_data_cover_time (self, whole.end_ns);
    }
}

const TlTraceData *
tl_trace_get_data (TlTrace *self)
{
  return self->data;
}

const char *
tl_trace_get_format_id (TlTrace *self)
{
  return self->data->format_id;
}

const char *
tl_trace_get_format_title (TlTrace *self)
{
  return self->data->format_title;
}

gboolean
tl_trace_is_complete (TlTrace *self)
{
  return !self->data->is_incomplete;
}

gboolean
tl_trace_has_times (TlTrace *self)
{
  return self->data->begin_ns <= self->data->end_ns;
}

gint64
tl_trace_get_begin_ns (TlTrace *self)
{
  return tl_trace_has_times (self) ? self->data->begin_ns : 0;
}

gint64
tl_trace_get_end_ns (TlTrace *self)
{
  return tl_trace_has_times (self) ? self->data->end_ns : 0;
}

const char *
tl_trace_get_advice (TlTrace *self, TlTopic topic)
{
  return self->data->advice[topic];
}

guint32
tl_trace_get_n_tracks (TlTrace *self)
{
  return self->data->tracks->len;
}

const TlTrack *
tl_trace_get_track (TlTrace *self, guint32 track)
{
  return &g_array_index (self->data->tracks, TlTrack, track);
}

guint32
tl_trace_get_first_track (TlTrace *self)
{
  return self->data->first_track;
}

char *
tl_trace_dup_track_path (TlTrace *self, guint32 track)
{
  GString *path = g_string_new (tl_trace_get_track (self, track)->name);

  while ((track = tl_trace_get_track (self, track)->parent) != TL_NONE)
    {
      g_string_prepend_c (path, '/');
      g_string_prepend (path, tl_trace_get_track (self, track)->name);
    }

  return g_string_free (path, FALSE);
}

const TlSeries *
tl_trace_get_series (TlTrace *self, TlSeriesKind kind, guint32 track, gsize *n_series)
{
  const TlSeries *series = get_elements (self->data->series[kind], n_series);
  gsize first;

  if (track == TL_NONE || *n_series == 0)
    return series;

  first = find_first_series (series, *n_series, track);
  *n_series = find_first_series (series, *n_series, track + 1) - first;
  return series + first;
}

const TlSeries *
tl_trace_find_series (TlTrace *self, TlSeriesKind kind, guint32 track, guint32 index)
{
  gsize end, low = 0;
  const TlSeries *series = tl_trace_get_series (self, kind, track, &end);

  for (gsize high = end; low < high;)
    {
      gsize middle = low + (high - low) / 2;

      if (series[middle].index < index)
        low = middle + 1;
      else
        high = middle;
    }

  return low < end && series[low].index == index ? &series[low] : NULL;
}

const TlSeries *
tl_trace_get_lanes (TlTrace *self, guint32 track, gsize *n_lanes)
{
  const TlSeries *lanes = tl_trace_get_series (self, TL_SERIES_LANE, track, n_lanes);

  return *n_lanes > 0 ? lanes : tl_trace_get_series (self, TL_SERIES_BOXES, track, n_lanes);
}

guint32
tl_trace_get_process (TlTrace *self, guint32 track)
{
  while (tl_trace_get_track (self, track)->parent != TL_NONE)
    track = tl_trace_get_track (self, track)->parent;
  return track;
}

TlUnit
tl_trace_get_message_unit (TlTrace *self)
{
  return self->data->message_unit;
}

const TlColumn *
tl_trace_get_items (TlTrace *self)
{
  return &self->data->items;
}

const TlColumn *
tl_trace_get_links (TlTrace *self)
{
  return &self->data->links;
}

const char *const *
tl_trace_get_notes (TlTrace *self, guint32 notes)
{
  return (const char *const *) self->data->notes->pdata + notes;
}

const TlLatency *
tl_trace_get_latencies (TlTrace *self, gsize *n_latencies)
{
  return get_elements (self->data->latencies, n_latencies);
}

gboolean
tl_trace_has_launches (TlTrace *self)
{
  return self->data->has_launches;
}

gboolean
tl_trace_has_sites (TlTrace *self)
{
  return self->data->has_sites;
}

const TlTable *
tl_trace_get_tables (TlTrace *self, TlTableKind kind, gsize *n_tables)
{
  return get_elements (self->data->tables[kind], n_tables);
}

const TlColumn *
tl_trace_get_messages (TlTrace *self)
{
  return &self->data->messages;
}

const TlHeap *
tl_trace_get_heap (TlTrace *self)
{
  return &self->data->heap;
}

const TlSymbols *
tl_trace_get_symbols (TlTrace *self)
{
  return self->data->symbols;
}

const TlContext *
tl_trace_get_contexts (TlTrace *self)
{
  return self->data->contexts;
}

guint32
tl_trace_get_n_contexts (TlTrace *self)
{
  return self->data->n_contexts;
}

guint32
tl_trace_get_max_depth (TlTrace *self)
{
  return self->data->max_depth;
}

const TlFrame *
tl_trace_get_context_frame (TlTrace *self, guint32 context)
{
  return &tl_symbols_get_frames (self->data->symbols)[self->data->contexts[context].frame];
}

const TlFunction *
tl_trace_get_context_function (TlTrace *self, guint32 context)
{
  return tl_trace_get_function (self, tl_trace_get_context_frame (self, context)->function);
}

const TlFunction *
tl_trace_get_function (TlTrace *self, guint32 function)
{
  return &tl_symbols_get_functions (self->data->symbols)[function];
}

guint
tl_trace_get_n_metrics (TlTrace *self)
{
  return self->data->metrics->len;
}

const TlMetric *
tl_trace_get_metric (TlTrace *self, guint metric)
{
  return &g_array_index (self->data->metrics, TlMetric, metric);
}

guint
tl_trace_get_main_metric (TlTrace *self)
{
  for (guint metric = 0; metric < self->data->metrics->len; metric++)
    if (!(tl_trace_get_metric (self, metric)->flags
          & (TL_METRIC_HIDDEN | TL_METRIC_INTERNAL | TL_METRIC_EMPTY))
        && tl_trace_get_metric (self, metric)->source != TL_METRIC_DERIVED)
      return metric;

  return self->data->metrics->len > 0 ? 0 : TL_NONE;
}

guint
tl_trace_find_metric (TlTrace *self, TlMetricSource source)
{
  for (guint metric = 0; metric < self->data->metrics->len; metric++)
    if (tl_trace_get_metric (self, metric)->source == source)
      return metric;

  return TL_NONE;
}

const TlTally *
tl_trace_get_tallies (TlTrace *self, gsize *n_tallies)
{
  return get_elements (self->data->tallies, n_tallies);
}

const TlProperty *
tl_trace_get_properties (TlTrace *self, gsize *n_properties)
{
  return get_elements (self->data->properties, n_properties);
}

const TlWarning *
tl_trace_get_warnings (TlTrace *self, gsize *n_warnings)
{
  return get_elements (self->data->warnings, n_warnings);
}

char *
tl_warning_to_string (const TlWarning *self)
{
  GString *text = g_string_new (NULL);
  unsigned long long count = self->count, offset = self->offset_bytes;

  if (self->file != NULL)
    g_string_append_printf (text, "%s: ", self->file);
  g_string_append (text, self->message);

  if (count > 1 && offset != TL_NO_OFFSET)
    g_string_append_printf (
        text,
        ngettext (" (%llu time, first at byte %llu)", " (%llu times, first at byte %llu)", count),
        count, offset);
  else if (count > 1)
    g_string_append_printf (text, ngettext (" (%llu time)", " (%llu times)", count), count);
  else if (offset != TL_NO_OFFSET)
    g_string_append_printf (text, _ (" (at byte %llu)"), offset);

  return g_string_free (text, FALSE);
}
