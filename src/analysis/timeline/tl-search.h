#pragma once

#include "tl-filter.h"
#include "tl-focus.h"
#include "tl-legend.h"

#include <gio/gio.h>

/* Finding the items of some contexts, which are given as a flag for each context. A hit is a span
 * or box of such a context, a run of samples whose stacks pass through one, or an allocation under
 * one. Hits are ordered by start, then track, then lane. */

/* The contexts whose function has `text` in its name or group, in any case. Fails for a wrong
 * regular expression. */
GBytes *tl_search_contexts (TlTrace *trace, const char *text, gboolean is_regex, GError **error);

/* The contexts of all functions with that function's name, group or module. */
GBytes *tl_search_key (TlTrace *trace, guint32 function, TlColorMode mode);

/* The flags with those of all contexts below them set too. */
GBytes *tl_search_spread (TlTrace *trace, GBytes *contexts);

typedef struct
{
  guint64 n_hits;   /* that start in the filter's range, on its tracks */
  guint64 position; /* of `hit`, from 1; 0 if there is none */
  TlFocus hit;
} TlSearchResult;

/* Counts the hits and, unless `direction` is 0, finds the one after or before `from`, going round
 * at the ends. With a `from` whose track is TL_NONE, hits at its start count as after it. */
TlSearchResult tl_search_step (TlTrace *trace,
                               GBytes *contexts,
                               const TlFilter *filter,
                               const TlFocus *from,
                               int direction,
                               GCancellable *cancellable);

/* Where the spans and boxes among the hits are, as TlFocuses by track, lane and time; with
 * `of_all_kinds`, samples and allocations too. Those of a lane that are closer than `resolution_ns`
 * come as one. */
GArray *tl_search_mark (TlTrace *trace,
                        GBytes *contexts,
                        gint64 begin_ns,
                        gint64 end_ns,
                        gint64 resolution_ns,
                        gboolean of_all_kinds,
                        GCancellable *cancellable);
