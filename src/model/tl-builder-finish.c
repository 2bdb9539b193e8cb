/* What can only be worked out once everything has been read. */

#include "tl-builder-private.h"
#include "tl-store-private.h"

#include <glib/gi18n-lib.h>

static int
compare_tracks (gconstpointer a, gconstpointer b)
{
  const TlTrack *left = *(const TlTrack *const *) a, *right = *(const TlTrack *const *) b;

  if (left->kind != right->kind)
    return TL_COMPARE (left->kind, right->kind);
  return TL_COMPARE (left->number, right->number);
}

void
tl_trace_data_link_tracks (TlTraceData *data)
{
  TlTrack *tracks = (TlTrack *) data->tracks->data;
  g_autoptr (GPtrArray) sorted = g_ptr_array_sized_new (data->tracks->len);

  for (guint i = 0; i < data->tracks->len; i++)
    g_ptr_array_add (sorted, &tracks[i]);
  g_ptr_array_sort (sorted, compare_tracks);

  for (guint i = sorted->len; i-- > 0;)
    {
      TlTrack *track = g_ptr_array_index (sorted, i);
      guint32 *first =
          track->parent == TL_NONE ? &data->first_track : &tracks[track->parent].first_child;

      track->next_sibling = *first;
      *first = (guint32) (track - tracks);
    }
}

static int
compare_series (gconstpointer a, gconstpointer b)
{
  const TlSeries *left = a, *right = b;

  if (left->track != right->track)
    return TL_COMPARE (left->track, right->track);
  return TL_COMPARE (left->index, right->index);
}

static void
measure_heap (TlTraceData *data)
{
  TlHeap *heap = &data->heap;
  GArray *tables = data->tables[TL_TABLE_BLOCKS];

  heap->min_size_bytes = tables->len > 0 ? G_MAXINT64 : 0;
  for (guint i = 0; i < tables->len; i++)
    {
      const TlColumn *rows = &g_array_index (tables, TlTable, i).rows;

      heap->n_blocks += rows->n_rows;
      for (gsize chunk = 0; chunk < tl_column_get_n_chunks (rows); chunk++)
        {
          heap->min_size_bytes =
              MIN (heap->min_size_bytes, rows->chunks[chunk][TL_BLOCK_SIZE_BYTES].min);
          heap->max_size_bytes =
              MAX (heap->max_size_bytes, rows->chunks[chunk][TL_BLOCK_SIZE_BYTES].max);
        }
    }
}

/* Those of spans and allocations go first: the first metric is the one that views start with. */
static guint
prepend_implied_metrics (TlTraceData *data)
{
  gboolean has_spans = data->series[TL_SERIES_LANE]->len > 0;
  gboolean has_waits = data->series[TL_SERIES_WAITS]->len > 0;
  gboolean has_heap = data->heap.n_blocks > 0 || data->heap.is_sampled;
  const struct
  {
    gboolean applies;
    const char *name;
    const char *title;
    TlUnit unit;
    TlMetricSource source;
    TlMetricFlags flags;
  } implied[] = {
    { has_spans, "time", has_waits ? _ ("Running") : _ ("Time"), TL_UNIT_NANOSECONDS,
      TL_METRIC_SPAN_TIME, TL_METRIC_AUXILIARY },
    { has_waits, "waiting", _ ("Waiting"), TL_UNIT_NANOSECONDS, TL_METRIC_SPAN_WAITING,
      TL_METRIC_AUXILIARY },
    { has_spans, "calls", _ ("Calls"), TL_UNIT_NONE, TL_METRIC_SPAN_COUNT,
      TL_METRIC_AUXILIARY | TL_METRIC_SELF_ONLY },
    { has_heap, "allocated bytes", _ ("Allocated"), TL_UNIT_BYTES, TL_METRIC_ALLOCATED, 0 },
    { data->heap.has_lifetimes, "live bytes at peak", _ ("Live at Peak"), TL_UNIT_BYTES,
      TL_METRIC_LIVE_AT_PEAK, 0 },
    { data->heap.has_lifetimes, "live bytes at end", _ ("Live at End"), TL_UNIT_BYTES,
      TL_METRIC_LIVE_AT_END, 0 },
  };
  guint n_implied = 0;

  for (guint i = 0; i < G_N_ELEMENTS (implied); i++)
    if (implied[i].applies)
      g_array_insert_vals (data->metrics, n_implied++,
                           &(TlMetric){ .name = implied[i].name,
                                        .title = implied[i].title,
                                        .unit = implied[i].unit,
                                        .source = implied[i].source,
                                        .flags = implied[i].flags },
                           1);

  return n_implied;
}

static void
number_metrics (TlTraceData *data)
{
  g_autoptr (GHashTable) ids = g_hash_table_new (NULL, NULL);

  for (guint i = prepend_implied_metrics (data); i < data->metrics->len; i++)
    {
      TlMetric *metric = &g_array_index (data->metrics, TlMetric, i);

      g_hash_table_insert (ids, (gpointer) metric->name, GUINT_TO_POINTER (i));
      if (metric->source == TL_METRIC_STORED || metric->source == TL_METRIC_STATED)
        metric->flags |= TL_METRIC_EMPTY;
    }

  for (guint i = 0; i < data->series[TL_SERIES_CHARGES]->len; i++)
    {
      TlSeries *charges = &g_array_index (data->series[TL_SERIES_CHARGES], TlSeries, i);

      charges->index = GPOINTER_TO_UINT (g_hash_table_lookup (ids, charges->name));
    }

  for (guint i = 0; i < data->tables[TL_TABLE_VALUES]->len; i++)
    {
      TlTable *values = &g_array_index (data->tables[TL_TABLE_VALUES], TlTable, i);

      values->metric = GPOINTER_TO_UINT (g_hash_table_lookup (ids, values->name));
      g_array_index (data->metrics, TlMetric, values->metric).flags &= ~TL_METRIC_EMPTY;
    }

  /* Last, because what was measured is more exact than what follows from samples. */
  if (data->series[TL_SERIES_SAMPLES]->len > 0)
    g_array_append_vals (data->metrics,
                         &(TlMetric){ .name = "sampled time",
                                      .title = _ ("Sampled Time"),
                                      .description = _ ("From each sample to the next"),
                                      .unit = TL_UNIT_NANOSECONDS,
                                      .source = TL_METRIC_SAMPLED_TIME },
                         1);
}

/* Loops and lines are no levels of a call stack. The jump pointers stay valid, since depths still
 * never rise towards the root. */
static void
measure_contexts (TlTraceData *data)
{
  const TlFrame *frames = tl_symbols_get_frames (data->symbols);

  for (guint32 i = 0; i < tl_symbols_get_n_frames (data->symbols); i++)
    {
      data->has_launches |= frames[i].edge == TL_EDGE_LAUNCHED;
      data->has_sites |=
          tl_edge_is_lexical (frames[i].edge) || frames[i].site.line > 0 || frames[i].mark != NULL;
    }

  for (guint32 i = TL_ROOT + 1; i < data->n_contexts; i++)
    {
      TlContext *context = &data->contexts[i];

      if (data->has_sites)
        context->depth = data->contexts[context->parent].depth
                         + !tl_edge_is_lexical (frames[context->frame].edge);
      data->max_depth = MAX (data->max_depth, context->depth);
    }
}

static void
warn_unmatched (TlBuilder *self, guint64 count, const char *message)
{
  if (count > 0)
    tl_builder_add_warning (self, &(TlWarning){ NULL, message, TL_NO_OFFSET, count });
}

static void
match_messages (TlBuilder *self)
{
  guint64 n_sends, n_receives;

  self->data->messages = tl_matcher_finish (self->matcher, self->store, &n_sends, &n_receives);
  g_clear_pointer (&self->matcher, tl_matcher_free);
  warn_unmatched (self, n_sends, _ ("A send has no matching receive, so it has no arrow"));
  warn_unmatched (self, n_receives, _ ("A receive has no matching send, so it has no arrow"));
}

TlTrace *
tl_builder_finish (TlBuilder *self, GError **error)
{
  TlTraceData *data = self->data;

  tl_builder_seal (self);
  match_messages (self);
  tl_trace_data_merge_live_curve (data, self->store);
  data->items = tl_column_writer_snapshot (&self->items);
  data->links = tl_column_writer_snapshot (&self->links);
  if (!tl_builder_check (self, error))
    return NULL;

  tl_store_trim (self->store);
  data->contexts = tl_context_writer_finish (&self->contexts, &data->n_contexts);
  measure_contexts (data);
  tl_trace_data_link_tracks (data);
  for (guint kind = 0; kind < TL_N_SERIES_KINDS; kind++)
    g_array_sort (data->series[kind], compare_series);
  measure_heap (data);
  number_metrics (data);

  return tl_trace_new_take (g_steal_pointer (&self->data));
}
