#pragma once

#include "tl-trace.h"

/* A trace's metrics, followed by those that the user has added. Ids stay as metrics come and go.
 * Immutable and reference-counted. */

/* How a metric's values on the tracks of one row are summed up. */
typedef enum
{
  TL_STATISTIC_NONE,
  TL_STATISTIC_MINIMUM,
  TL_STATISTIC_MEAN,
  TL_STATISTIC_MAXIMUM,
  TL_STATISTIC_IMBALANCE, /* by how many percent the maximum exceeds the mean */
  TL_N_STATISTICS
} TlStatistic;

typedef enum
{
  TL_STYLE_AUTOMATIC, /* a sum or difference is shown like its first metric */
  TL_STYLE_NUMBER,
  TL_STYLE_PERCENTAGE,
} TlNumberStyle;

/* Its source is TL_METRIC_DERIVED. A formula's description is the text that the user typed. */
typedef struct
{
  TlMetric metric;
  TlNumberStyle style;   /* of a formula */
  TlStatistic statistic; /* these two for one that has no formula */
  guint base;
} TlAddedMetric;

typedef struct
{
  TlTrace *trace;
  guint n_metrics;

  /*< private >*/
  guint n_own;
  TlAddedMetric *added;
  GStringChunk *strings;
} TlMetricSet;

TlMetricSet *tl_metric_set_new (TlTrace *trace);
TlMetricSet *tl_metric_set_ref (TlMetricSet *self);
void tl_metric_set_unref (TlMetricSet *self);

/* A copy in which an added metric is replaced, or with an id of `n_metrics` appended. */
TlMetricSet *tl_metric_set_new_with (const TlMetricSet *self, guint id, const TlAddedMetric *added);

/* NULL for one of the trace's own. */
static inline const TlAddedMetric *
tl_metric_set_get_added (const TlMetricSet *self, guint id)
{
  return id >= self->n_own && id < self->n_metrics ? &self->added[id - self->n_own] : NULL;
}

static inline const TlMetric *
tl_metric_set_get (const TlMetricSet *self, guint id)
{
  return id < self->n_own ? tl_trace_get_metric (self->trace, id)
                          : &self->added[id - self->n_own].metric;
}

/* The metric that a statistic is of; any other is its own base. */
static inline guint
tl_metric_set_get_base (const TlMetricSet *self, guint id)
{
  const TlAddedMetric *added = tl_metric_set_get_added (self, id);

  return added != NULL && added->statistic != TL_STATISTIC_NONE ? added->base : id;
}

/* By its exact name, or else by its name or title in any case. TL_NONE if there is none. */
guint tl_metric_set_find (const TlMetricSet *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlMetricSet, tl_metric_set_unref)
