#pragma once

#include "tl-filter.h"

/* What a trace holds, by name. Names belong to the trace, which must outlive the summary. */

typedef struct
{
  const TlFunction *function;
  double count;
  double total_ns; /* of the spans that are not inside one of the same name */
  double self_ns;
} TlSpanSummary;

typedef struct
{
  const char *name;
  double count;
  double min;
  double max;
} TlCounterSummary;

typedef struct
{
  const TlFunction *function;
  double value;
} TlFunctionValue;

typedef struct
{
  const TlMetric *metric;
  double total;
  GArray *functions; /* TlFunctionValue: exclusive, heaviest first */
} TlMetricSummary;

typedef struct
{
  gint64 duration_ns;
  guint n_locations;
  double n_spans;
  GArray *spans; /* TlSpanSummary, by falling self time */
  guint64 n_messages;
  guint64 n_backward; /* that arrive before they leave */
  double message_bytes;
  GArray *counters; /* TlCounterSummary, by name */
  guint64 n_samples;
  guint64 n_blocks;
  guint64 n_freed;
  guint64 n_promoted;
  double allocated_weight; /* if the heap is sampled, the number of samples */
  double allocated_bytes;
  double peak_bytes;
  GArray *metrics; /* TlMetricSummary, for those that are not auxiliary and have a total */
} TlSummary;

/* Fails only when memory runs out. */
TlSummary *tl_summary_new (TlTrace *trace, const TlFilter *filter, GError **error);
void tl_summary_free (TlSummary *self);

/* Just the counters, which takes little time. */
GArray *tl_summarize_counters (TlTrace *trace, const TlFilter *filter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSummary, tl_summary_free)
