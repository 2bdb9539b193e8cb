#pragma once

#include "tl-bins.h"
#include "tl-groups.h"

/* The live bytes of a filter's blocks over time, split into bands. Where the trace records no
 * deaths, they are all the bytes allocated so far instead. */

#define TL_MOST_NAMED_FILTERS 16

/* One of the user's own bands. It is immutable and shared. */
typedef struct
{
  guint id; /* for its maker to know it by, whatever its name and place */
  char *name;
  guint32 color; /* 0xFFRRGGBB, or 0 for the painter's choice */
  TlFilter filter;
} TlNamedFilter;

TlNamedFilter *tl_named_filter_new (guint id,
                                    const char *name,
                                    guint32 color,
                                    const TlFilter *filter);
TlNamedFilter *tl_named_filter_ref (TlNamedFilter *self);
void tl_named_filter_unref (TlNamedFilter *self);

typedef struct
{
  gint64 begin_ns;
  gint64 end_ns; /* inclusive */
  guint n_columns;
  guint most_bands; /* of groups, with the one for all others */
  TlSplit split;

  /* Up to TL_MOST_NAMED_FILTERS to split by instead, or NULL. A block goes to the first that it
   * passes. */
  GPtrArray *named;
  guint32 off_bands; /* as bits: those that take their blocks, but get no curve */
} TlLiveChartRequest;

typedef struct
{
  char *label;
  guint32 group;        /* or TL_NONE */
  TlNamedFilter *named; /* or NULL; a band with neither has all other blocks */
  TlBlockCount count;   /* over the whole trace */
  gboolean is_off;      /* its levels are then 0 */
  double capacity_bytes;
  double *levels;
  double most_bytes; /* of those */
} TlBand;

/* A curve has n_columns + 1 levels: the bytes that are live just before each column, and after the
 * last. */
typedef struct
{
  TlBins bins;
  TlSplit split;
  gboolean is_cumulative;
  gboolean is_filtered; /* by more than tracks, or a band is off */
  TlBand *bands;        /* greatest first, by the mean over the whole trace */
  guint n_bands;
  double *selected;   /* the sum of the bands */
  double *unfiltered; /* all blocks of the filter's tracks */
  TlPeak peak;
  double capacity_bytes; /* of the memories that have some of the blocks, or 0 */
} TlLiveChart;

/* Fails when cancelled or when memory runs out. */
TlLiveChart *tl_live_chart_new (TlTrace *trace,
                                const TlFilter *filter,
                                const TlLiveChartRequest *request,
                                GCancellable *cancellable,
                                GError **error);
void tl_live_chart_free (TlLiveChart *self);

/* Narrows a filter that owns what it points at to the group of a band, or replaces it by the band's
 * named filter. Returns FALSE for the blocks that no named filter takes. */
gboolean tl_live_chart_select (const TlLiveChart *self,
                               TlTrace *trace,
                               guint band,
                               TlFilter *filter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlLiveChart, tl_live_chart_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlNamedFilter, tl_named_filter_unref)
