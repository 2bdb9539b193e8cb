#pragma once

#include "tl-filter.h"

#include <gio/gio.h>

/* Tables of figures for a selection. Spans are clipped to its range. */

typedef enum
{
  TL_TABLE_OF_FUNCTIONS,
  TL_TABLE_OF_TRACKS,
  TL_TABLE_OF_COUNTERS,
  TL_N_STATISTICS_TABLES
} TlStatisticsTable;

typedef enum
{
  TL_STAT_COUNT, /* of spans, samples or readings */
  TL_STAT_TOTAL, /* of the spans that are not inside one of the same name */
  TL_STAT_SELF,
  TL_STAT_MEAN,      /* these four are of single spans or readings */
  TL_STAT_DEVIATION, /* of the population */
  TL_STAT_MIN,
  TL_STAT_MAX,
  TL_STAT_UTILISATION, /* a percentage: the time in which a track computes */
  TL_STAT_COMPUTING,
  TL_STAT_COMMUNICATING,
  TL_STAT_IDLE,
  TL_N_STATS
} TlStat;

typedef struct
{
  char *name;
  guint32 id;                /* the function or track */
  double values[TL_N_STATS]; /* NaN where there is none */
} TlStatisticsRow;

typedef struct
{
  TlStatisticsTable table;
  GArray *rows;
  double mean_utilisation; /* of the tracks, as a percentage; or NaN */
} TlStatistics;

/* NULL if cancelled, or with an error if memory ran out. */
TlStatistics *tl_statistics_new (TlTrace *trace,
                                 const TlFilter *filter,
                                 TlStatisticsTable table,
                                 GCancellable *cancellable,
                                 GError **error);
void tl_statistics_free (TlStatistics *self);

/* By a value or, with TL_N_STATS, by name. Rows without the value come last. */
void tl_statistics_sort (TlStatistics *self, TlStat by, gboolean descending);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlStatistics, tl_statistics_free)
