#pragma once

#include "tl-filter.h"
#include "tl-view-file.h"

/* A filter in an item of a saved view: by names, and with times from the trace's start. */
void tl_filter_save (const TlFilter *filter, TlTrace *trace, const TlViewItem *item);

/* Narrows a filter that owns what it points at. Returns FALSE if the trace lacks something that the
 * item names. `tracks` is from tl_index_track_paths(). */
gboolean tl_filter_restore (TlFilter *filter,
                            TlTrace *trace,
                            GHashTable *tracks,
                            const TlViewItem *item);

/* The keys "start-ns" and "end-ns". */
void tl_times_save (gint64 begin_ns, gint64 end_ns, TlTrace *trace, const TlViewItem *item);
gboolean tl_times_restore (gint64 *begin_ns,
                           gint64 *end_ns,
                           TlTrace *trace,
                           const TlViewItem *item);
