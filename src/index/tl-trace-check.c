#include "tl-trace-check.h"

#include "tl-scope.h"
#include "tl-series-private.h"
#include "tl-trace-private.h"

#include <math.h>

/* What the values of one field must be. */
typedef struct
{
  gint64 min;
  gint64 max;
  gboolean is_sorted;
} Rule;

#define ANY ((Rule){ G_MININT64, G_MAXINT64, FALSE })
#define FROM(least) ((Rule){ (least), G_MAXINT64, FALSE })
#define BELOW(limit) ((Rule){ 0, (gint64) (limit) -1, FALSE })
#define ANY_TIME ((Rule){ TL_TIME_MIN, TL_TIME_MAX, FALSE })
#define LONGEST_NS (TL_TIME_MAX - TL_TIME_MIN)

typedef struct
{
  TlTrace *trace;
  const TlTraceData *data;
  Rule time;
  Rule sorted_time;
  GHashTable *sound_maps;

  /* The chunk in hand, and for intervals the end of the last one before it. */
  gint64 fields[TL_MOST_FIELDS][TL_CHUNK_ROWS];
  gint64 reached_ns;
} Check;

/* For what a row's fields must be together. */
typedef gboolean (*RowsFunc) (Check *self, guint n_rows);

static gboolean
check_values (const gint64 *values, guint n_rows, const TlChunkField *field, const Rule *rule)
{
  gint64 min = values[0], max = values[0];
  gboolean falls = FALSE;

  for (guint i = 1; i < n_rows; i++)
    {
      min = MIN (min, values[i]);
      max = MAX (max, values[i]);
      falls |= values[i] < values[i - 1];
    }

  return min == field->min && max == field->max && min >= rule->min && max <= rule->max
         && !(falls && rule->is_sorted);
}

#define check_column(self, column, func, ...)                                                      \
  check_fields (self, column, func, (const Rule[TL_MOST_FIELDS]){ __VA_ARGS__ })

static gboolean
check_fields (Check *self, const TlColumn *column, RowsFunc func, const Rule *rules)
{
  self->reached_ns = TL_TIME_MIN;
  for (gsize chunk = 0; chunk < tl_column_get_n_chunks (column); chunk++)
    {
      guint n_rows = tl_column_get_chunk_length (column, chunk);

      for (guint f = 0; f < tl_column_get_n_fields (column); f++)
        {
          const TlChunkField *field = &column->chunks[chunk][f];

          tl_column_read (column, (guint64) chunk * TL_CHUNK_ROWS, n_rows, f, self->fields[f]);
          if (!check_values (self->fields[f], n_rows, field, &rules[f])
              || (rules[f].is_sorted && chunk > 0 && field->min < column->chunks[chunk - 1][f].max))
            return FALSE;
        }

      if (tl_scope_is_cancelled () || (func != NULL && !func (self, n_rows)))
        return FALSE;
    }

  return TRUE;
}

/* The rule for ids that go through a part's map, which none keeps if the map is not sound. */
static Rule
get_context_rule (Check *self, const guint32 *map)
{
  if (map == NULL)
    return BELOW (self->data->n_contexts);

  if (!g_hash_table_contains (self->sound_maps, map))
    for (guint32 i = 0; i < tl_context_map_get_length (map); i++)
      if (map[i] >= self->data->n_contexts)
        return BELOW (0);

  g_hash_table_add (self->sound_maps, (gpointer) map);
  return BELOW (tl_context_map_get_length (map));
}

static gboolean
check_intervals (Check *self, guint n_rows)
{
  const gint64 *times = self->fields[POINT_TIME], *durations = self->fields[POINT_VALUE];

  for (guint i = 0; i < n_rows; i++)
    {
      if (times[i] < self->reached_ns || durations[i] > self->time.max - times[i])
        return FALSE;
      self->reached_ns = times[i] + durations[i];
    }

  return TRUE;
}

static gboolean
check_digests (Check *self, guint n_rows)
{
  for (guint i = 0; i < n_rows; i++)
    if (self->fields[DIGEST_END][i] < self->fields[DIGEST_BEGIN][i]
        || self->fields[DIGEST_MAX][i] < self->fields[DIGEST_MIN][i])
      return FALSE;
  return TRUE;
}

static gboolean
check_series (Check *self, const TlSeries *series)
{
  gboolean has_extent = tl_series_kind_has_extent (series->kind);
  Rule context = get_context_rule (self, series->context_map), time = self->sorted_time;
  Rule value = has_extent ? (Rule){ 0, LONGEST_NS, FALSE } : ANY, sum = has_extent ? FROM (0) : ANY;
  guint64 n_rows = series->points.n_rows;

  for (guint level = 0; level < series->n_levels; level++)
    {
      if (n_rows <= TL_FAN_OUT)
        return FALSE;

      n_rows = (n_rows + TL_FAN_OUT - 1) / TL_FAN_OUT;
      if (series->levels[level].n_rows != n_rows
          || !check_column (self, &series->levels[level], check_digests, time, time, sum, value,
                            value, value, context))
        return FALSE;
    }

  return n_rows <= TL_FAN_OUT
         && check_column (self, &series->points, has_extent ? check_intervals : NULL, time, value,
                          context)
         && check_column (self, &series->sums, NULL, context, BELOW (TL_CHUNK_ROWS + 1), sum)
         && check_column (self, &series->sum_ends, NULL, { 0, (gint64) series->sums.n_rows, TRUE });
}

static gboolean
check_all_series (Check *self, TlSeriesKind kind)
{
  gsize n_series;
  const TlSeries *series = tl_trace_get_series (self->trace, kind, TL_NONE, &n_series);

  for (gsize i = 0; i < n_series; i++)
    if (series[i].kind != kind || tl_series_get_length (&series[i]) == 0
        || (i > 0 && series[i].track < series[i - 1].track)
        || (kind == TL_SERIES_COUNTER && series[i].name == NULL)
        || (kind == TL_SERIES_CHARGES && series[i].index >= self->data->metrics->len)
        || (kind <= TL_SERIES_READY && series[i].index >= G_MAXINT32)
        || !check_series (self, &series[i]))
      return FALSE;

  return TRUE;
}

static gboolean
check_blocks (Check *self, guint n_rows)
{
  for (guint i = 0; i < n_rows; i++)
    {
      gint64 left_ns = TL_TIME_MAX - self->fields[TL_BLOCK_BIRTH_NS][i];

      if (self->fields[TL_BLOCK_LIFETIME_NS][i] > left_ns
          || self->fields[TL_BLOCK_PROMOTION_AGE_NS][i] > left_ns)
        return FALSE;
    }

  return TRUE;
}

static gboolean
check_table (Check *self, const TlTable *table)
{
  const TlHeap *heap = &self->data->heap;
  Rule context = get_context_rule (self, table->context_map);
  Rule order = { -TL_TIME_MAX + 1, TL_TIME_MAX - 1, FALSE };
  Rule lifetime = { TL_DEATH_NOT_RECORDED, heap->has_lifetimes ? LONGEST_NS : TL_DEATH_NOT_RECORDED,
                    FALSE };

  if (table->kind == TL_TABLE_VALUES)
    return table->metric < self->data->metrics->len
           && check_column (self, &table->rows, NULL, context, ANY, ANY);

  if (table->kind == TL_TABLE_HEAP_CHANGES)
    return table->rows.n_rows > 0 && check_column (self, &table->rows, NULL, self->time, ANY, ANY);

  return table->track != TL_NONE
         && check_column (
             self, &table->rows,
             check_blocks, [TL_BLOCK_BIRTH_NS] = self->time, [TL_BLOCK_BIRTH_ORDER] = order,
             [TL_BLOCK_LIFETIME_NS] = lifetime, [TL_BLOCK_LIFETIME_ORDER] = order,
             [TL_BLOCK_PROMOTION_AGE_NS] = FROM (TL_NOT_PROMOTED),
             [TL_BLOCK_SIZE_BYTES] = { heap->min_size_bytes, heap->max_size_bytes, FALSE },
             [TL_BLOCK_WEIGHT] = FROM (0), [TL_BLOCK_CONTEXT] = context);
}

static gboolean
check_tables (Check *self)
{
  const TlHeap *heap = &self->data->heap;
  guint64 n_blocks = 0;

  for (guint kind = 0; kind < TL_N_TABLE_KINDS; kind++)
    for (guint i = 0; i < self->data->tables[kind]->len; i++)
      {
        const TlTable *table = &g_array_index (self->data->tables[kind], TlTable, i);

        if (table->kind != kind || !check_table (self, table))
          return FALSE;
        n_blocks += kind == TL_TABLE_BLOCKS ? table->rows.n_rows : 0;
      }

  return n_blocks == heap->n_blocks && isfinite (heap->bytes_per_weight)
         && heap->bytes_per_weight > 0 && heap->header_bytes >= 0
         && heap->header_bytes <= G_MAXINT32 && heap->min_size_bytes >= 0
         && heap->max_size_bytes >= heap->min_size_bytes && heap->peak_ns >= TL_TIME_MIN
         && heap->peak_ns <= TL_TIME_MAX && check_series (self, &heap->live);
}

/* Notes are lists of pairs, each ending with NULL, and an id is the start of one. */
static gboolean
check_notes (const GPtrArray *notes)
{
  guint length = 0;

  for (guint i = 0; i < notes->len; i++)
    {
      if (notes->pdata[i] == NULL && length % 2 != 0)
        return FALSE;
      length = notes->pdata[i] != NULL ? length + 1 : 0;
    }

  return length == 0;
}

static gboolean
check_items (Check *self, guint n_rows)
{
  for (guint i = 0; i < n_rows; i++)
    {
      for (guint field = TL_ITEM_OPERATION_NOTES; field <= TL_ITEM_NOTES; field++)
        if (self->fields[field][i] > 0
            && self->data->notes->pdata[self->fields[field][i] - 1] != NULL)
          return FALSE;

      if (self->fields[TL_ITEM_DURATION_NS][i] > TL_TIME_MAX - self->fields[TL_ITEM_BEGIN_NS][i])
        return FALSE;
    }

  return TRUE;
}

static gboolean
check_relations (Check *self)
{
  const TlTraceData *data = self->data;
  Rule track = BELOW (data->tracks->len), lane = BELOW ((gint64) G_MAXUINT32 + 1);
  Rule notes = BELOW (data->notes->len), delay = { -1, LONGEST_NS, FALSE };

  for (guint i = 0; i < data->latencies->len; i++)
    if (g_array_index (data->latencies, TlLatency, i).latency_ns < -LONGEST_NS
        || g_array_index (data->latencies, TlLatency, i).latency_ns > LONGEST_NS)
      return FALSE;

  return check_column (self, &data->messages, NULL, self->sorted_time, track, lane, self->time,
                       track, lane, ANY, ANY, ANY, ANY)
         && check_notes (data->notes)
         && check_column (self, &data->items, check_items, track, BELOW (TL_N_SERIES_KINDS), lane,
                          ANY_TIME, FROM (0), ANY, delay, delay, ANY, ANY, notes, notes)
         && check_column (self, &data->links, NULL, { 0, (gint64) data->items.n_rows - 1, TRUE },
                          BELOW (TL_N_LINK_KINDS), ANY);
}

static gboolean
check_contexts (const TlTraceData *data)
{
  const TlContext *contexts = data->contexts;
  const TlFrame *frames = tl_symbols_get_frames (data->symbols);
  guint32 n_frames = tl_symbols_get_n_frames (data->symbols);

  if ((contexts->parent | contexts->frame | contexts->depth | contexts->jump) != 0)
    return FALSE;

  for (guint32 i = TL_ROOT + 1; i < data->n_contexts; i++)
    {
      const TlContext *context = &contexts[i];

      if (context->parent >= i || context->frame >= n_frames || context->depth > data->max_depth
          || context->depth
                 != contexts[context->parent].depth
                        + !tl_edge_is_lexical (frames[context->frame].edge)
          || (context->jump != context->parent
              && context->jump != contexts[contexts[context->parent].jump].jump))
        return FALSE;
    }

  return TRUE;
}

/* The costs of data are reported under its metrics, which must therefore exist. */
static gboolean
check_metrics (TlTrace *trace, const TlTraceData *data)
{
  const gboolean is_needed[] = {
    [TL_METRIC_SPAN_TIME] =
        data->series[TL_SERIES_LANE]->len + data->series[TL_SERIES_WAITS]->len > 0,
    [TL_METRIC_SPAN_WAITING] = data->series[TL_SERIES_WAITS]->len > 0,
    [TL_METRIC_SPAN_COUNT] = data->series[TL_SERIES_LANE]->len > 0,
    [TL_METRIC_ALLOCATED] = data->heap.n_blocks > 0,
    [TL_METRIC_LIVE_AT_PEAK] = data->heap.has_lifetimes,
    [TL_METRIC_LIVE_AT_END] = data->heap.has_lifetimes,
    [TL_METRIC_SAMPLED_TIME] = data->series[TL_SERIES_SAMPLES]->len > 0,
  };

  for (guint source = 0; source < G_N_ELEMENTS (is_needed); source++)
    if (is_needed[source] && tl_trace_find_metric (trace, source) == TL_NONE)
      return FALSE;

  for (guint i = 0; i < data->metrics->len; i++)
    if (tl_trace_get_metric (trace, i)->source == TL_METRIC_DERIVED
        && tl_trace_get_metric (trace, i)->formula == NULL)
      return FALSE;

  return TRUE;
}

gboolean
tl_trace_check (TlTrace *trace)
{
  const TlTraceData *data = tl_trace_get_data (trace);
  g_autoptr (GHashTable) sound_maps = g_hash_table_new (NULL, NULL);
  g_autofree Check *self = g_new0 (Check, 1);

  self->trace = trace;
  self->data = data;
  self->sound_maps = sound_maps;
  self->time = (Rule){ data->begin_ns, data->end_ns, FALSE };
  self->sorted_time = (Rule){ data->begin_ns, data->end_ns, TRUE };

  if (MIN (data->begin_ns, data->end_ns) < TL_TIME_MIN
      || MAX (data->begin_ns, data->end_ns) > TL_TIME_MAX || !check_contexts (data)
      || !check_metrics (trace, data))
    return FALSE;

  for (guint kind = 0; kind < TL_N_SERIES_KINDS; kind++)
    if (!check_all_series (self, kind))
      return FALSE;

  return check_tables (self) && check_relations (self);
}
