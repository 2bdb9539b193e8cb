#include "tl-costs.h"

#include "tl-blocks.h"

typedef struct
{
  TlTrace *trace;
  const TlFilter *filter;
  TlCostFunc func;
  gpointer user_data;
  GCancellable *cancellable;

  guint metric;       /* of the source in hand */
  guint count_metric; /* these two for spans */
  guint waiting_metric;
  guint peak_metric; /* these two for blocks, or TL_NONE */
  guint end_metric;
} Visit;

static gboolean
wants_track (const Visit *self, guint32 track)
{
  return tl_filter_accepts_track (self->filter, track)
         && !g_cancellable_is_cancelled (self->cancellable);
}

/* A span's time is its own and not its parent's, which makes what remains exclusive. */
static void
report_spans (guint32 context, double count, double duration_ns, gpointer user_data)
{
  const Visit *self = user_data;
  guint32 parent = tl_trace_get_contexts (self->trace)[context].parent;

  self->func (self->count_metric, context, count, 0, self->user_data);
  self->func (self->metric, context, duration_ns, 0, self->user_data);
  if (parent != TL_ROOT
      && tl_trace_get_context_frame (self->trace, context)->edge != TL_EDGE_LAUNCHED)
    self->func (self->metric, parent, -duration_ns, 0, self->user_data);
}

static void
report_waits (guint32 context, double count, double duration_ns, gpointer user_data)
{
  const Visit *self = user_data;

  if (context != TL_ROOT)
    {
      self->func (self->metric, context, -duration_ns, 0, self->user_data);
      self->func (self->waiting_metric, context, duration_ns, 0, self->user_data);
    }
}

static void
visit_lanes (Visit *self, TlSeriesKind kind, TlContextSumFunc func)
{
  gsize n_lanes;
  const TlSeries *lanes = tl_trace_get_series (self->trace, kind, TL_NONE, &n_lanes);

  for (gsize i = 0; i < n_lanes; i++)
    if (wants_track (self, lanes[i].track))
      tl_costs_visit_lane (&lanes[i], self->filter, func, self);
}

static void
visit_spans (Visit *self)
{
  self->metric = tl_trace_find_metric (self->trace, TL_METRIC_SPAN_TIME);
  self->count_metric = tl_trace_find_metric (self->trace, TL_METRIC_SPAN_COUNT);
  self->waiting_metric = tl_trace_find_metric (self->trace, TL_METRIC_SPAN_WAITING);
  visit_lanes (self, TL_SERIES_LANE, report_spans);
  visit_lanes (self, TL_SERIES_WAITS, report_waits);
}

static void
report_charges (guint32 context, double count, double sum, gpointer user_data)
{
  const Visit *self = user_data;

  self->func (self->metric, context, sum, 0, self->user_data);
}

/* Reports, with a sign, the part of an accrued charge that was spent before `time_ns`. */
static void
report_share (const Visit *self, const TlSeries *charges, guint64 row, gint64 time_ns, double sign)
{
  TlPoint point;
  gint64 since_ns;

  if (row == 0 || row >= tl_series_get_length (charges))
    return;

  point = tl_series_get (charges, row);
  since_ns = tl_series_get (charges, row - 1).time_ns;
  self->func (self->metric, point.context,
              sign * (double) point.value * (double) (time_ns - since_ns)
                  / (double) (point.time_ns - since_ns),
              0, self->user_data);
}

static void
visit_charges (Visit *self)
{
  gsize n_series;
  const TlSeries *series = tl_trace_get_series (self->trace, TL_SERIES_CHARGES, TL_NONE, &n_series);

  for (gsize i = 0; i < n_series; i++)
    {
      guint64 first, end;

      if (!wants_track (self, series[i].track))
        continue;

      first = tl_series_search (&series[i], self->filter->begin_ns);
      end = tl_series_search (&series[i], self->filter->end_ns);
      self->metric = series[i].index;
      tl_series_sum_by_context (&series[i], first, end, report_charges, self);

      if (tl_trace_get_metric (self->trace, self->metric)->source == TL_METRIC_ACCRUED)
        {
          report_share (self, &series[i], first, self->filter->begin_ns, -1);
          report_share (self, &series[i], end, self->filter->end_ns, 1);
        }
    }
}

static void
report_samples (guint32 context, double count, double duration_ns, gpointer user_data)
{
  const Visit *self = user_data;

  if (duration_ns != 0)
    self->func (self->metric, context, duration_ns, 0, self->user_data);
}

static void
report_table (const TlTable *table, TlCostFunc func, gpointer user_data)
{
  const TlColumn *rows = &table->rows;

  for (guint64 row = 0; row < rows->n_rows; row++)
    func (table->metric, tl_table_map_context (table, tl_column_get (rows, row, TL_VALUE_CONTEXT)),
          tl_column_unpack_real (tl_column_get (rows, row, TL_VALUE_SELF)),
          tl_column_unpack_real (tl_column_get (rows, row, TL_VALUE_CALLEES)), user_data);
}

static void
visit_values (const Visit *self)
{
  gsize n_tables;
  const TlTable *tables = tl_trace_get_tables (self->trace, TL_TABLE_VALUES, &n_tables);
  g_autofree guint8 *is_summed = g_new0 (guint8, tl_trace_get_n_metrics (self->trace) + 1);

  for (gsize i = 0; i < n_tables && self->filter->tracks == NULL; i++)
    is_summed[tables[i].metric] |= tables[i].track == TL_NONE;

  for (gsize i = 0; i < n_tables; i++)
    if (tl_trace_get_metric (self->trace, tables[i].metric)->source == TL_METRIC_STORED
        && is_summed[tables[i].metric] == (tables[i].track == TL_NONE)
        && wants_track (self, tables[i].track))
      report_table (&tables[i], self->func, self->user_data);
}

static void
report_blocks (const TlBlockBatch *batch, gpointer user_data)
{
  const Visit *self = user_data;
  const TlHeap *heap = tl_trace_get_heap (self->trace);

  for (guint i = 0; i < batch->n_blocks; i++)
    {
      guint32 context = batch->owners[i];
      double size_bytes = (double) batch->fields[TL_BLOCK_WEIGHT][i] * heap->bytes_per_weight;

      self->func (self->metric, context, size_bytes, 0, self->user_data);
      if (tl_block_is_live_at_peak (batch, i, heap))
        self->func (self->peak_metric, context, size_bytes, 0, self->user_data);
      if (batch->fields[TL_BLOCK_LIFETIME_NS][i] == TL_STILL_LIVE)
        self->func (self->end_metric, context, size_bytes, 0, self->user_data);
    }
}

static void
visit_blocks (Visit *self)
{
  guint unused = TL_BLOCK_FIELD (TL_BLOCK_PROMOTION_AGE_NS) | TL_BLOCK_FIELD (TL_BLOCK_SIZE_BYTES);

  self->metric = tl_trace_find_metric (self->trace, TL_METRIC_ALLOCATED);
  self->peak_metric = tl_trace_find_metric (self->trace, TL_METRIC_LIVE_AT_PEAK);
  self->end_metric = tl_trace_find_metric (self->trace, TL_METRIC_LIVE_AT_END);
  tl_blocks_visit (self->trace, self->filter, TL_ALL_BLOCK_FIELDS & ~unused, report_blocks, self,
                   self->cancellable);
}

void
tl_costs_visit (TlTrace *trace,
                const TlFilter *filter,
                TlCostFunc func,
                gpointer user_data,
                GCancellable *cancellable)
{
  Visit self = { .trace = trace,
                 .filter = filter,
                 .func = func,
                 .user_data = user_data,
                 .cancellable = cancellable };

  visit_blocks (&self);
  if (tl_filter_is_of_blocks (filter))
    return;

  visit_spans (&self);
  visit_charges (&self);
  self.metric = tl_trace_find_metric (trace, TL_METRIC_SAMPLED_TIME);
  visit_lanes (&self, TL_SERIES_SAMPLES, report_samples);
  if (!tl_filter_has_times (filter))
    visit_values (&self);
}

void
tl_costs_visit_stated (TlTrace *trace, TlCostFunc func, gpointer user_data)
{
  gsize n_tables;
  const TlTable *tables = tl_trace_get_tables (trace, TL_TABLE_VALUES, &n_tables);

  for (gsize i = 0; i < n_tables; i++)
    if (tl_trace_get_metric (trace, tables[i].metric)->source == TL_METRIC_STATED)
      report_table (&tables[i], func, user_data);
}

void
tl_costs_visit_lane (const TlSeries *lane,
                     const TlFilter *filter,
                     TlContextSumFunc func,
                     gpointer user_data)
{
  guint64 first = tl_series_search (lane, filter->begin_ns);
  guint64 end = tl_series_search (lane, filter->end_ns);

  if (filter->end_ns <= filter->begin_ns)
    return;

  /* Spans of a lane do not overlap, so only one can reach in, and only the last can reach out. */
  if (first > 0)
    {
      TlPoint span = tl_series_get (lane, first - 1);
      gint64 inside_ns = MIN (span.time_ns + span.value, filter->end_ns) - filter->begin_ns;

      if (inside_ns > 0)
        func (span.context, 1, (double) inside_ns, user_data);
    }

  if (first < end)
    {
      TlPoint span = tl_series_get (lane, end - 1);

      tl_series_sum_by_context (lane, first, end - 1, func, user_data);
      func (span.context, 1, (double) MIN (span.value, filter->end_ns - span.time_ns), user_data);
    }
}
