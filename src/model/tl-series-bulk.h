#pragma once

#include "tl-series-writer.h"
#include "tl-sort.h"

/* Appends all of a location's samples, each a time and a context, in order of time. A sample lasts
 * until the next, unless its context is TL_ROOT. This is far quicker than appending them singly. */
void tl_series_writer_append_samples (TlSeriesWriter *self,
                                      const TlSortEntry *samples,
                                      gsize n_samples);
