#pragma once

#include "tl-filter.h"

#include <gio/gio.h>

/* What colours stand for. A function's key is its name, group or module: a string of the trace, or
 * NULL if it has none. Equal keys are equal pointers. */

typedef enum
{
  TL_COLOR_BY_FUNCTION,
  TL_COLOR_BY_GROUP,
  TL_COLOR_BY_MODULE,
  TL_N_COLOR_MODES
} TlColorMode;

const char *tl_legend_get_key (const TlFunction *function, TlColorMode mode);

typedef struct
{
  const char *key;
  const char *label;
  guint32 function; /* one that has the key */
  double share;     /* of all self time; without any, of all allocated bytes */
} TlLegendEntry;

/* TlLegendEntries for what the timeline shows of a selection, greatest share first. */
GArray *tl_legend_new (TlTrace *trace,
                       const TlFilter *filter,
                       TlColorMode mode,
                       GCancellable *cancellable);
