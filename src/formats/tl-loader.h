#pragma once

/* From paths to traces: all that the rest of the program sees of formats. */

#include "tl-error.h"
#include "tl-input.h"
#include "tl-progress.h"
#include "tl-tail.h"
#include "tl-trace.h"

#include <gio/gio.h>

/* What some paths lead to. Each path adds to one list or the other. */
typedef struct
{
  GPtrArray *inputs; /* TlInput */
  GPtrArray *errors; /* GError */
} TlFound;

void tl_found_free (TlFound *self);

/**
 * tl_locate:
 * @paths: (array zero-terminated=1): files and folders
 *
 * Finds the traces that @paths belong to. Paths of one run give one trace; a folder may give
 * several. A folder with no trace of its own is searched further down, and an archive is unpacked
 * into the cache.
 *
 * Returns: (transfer full): the traces, and why the other paths lead to none
 */
TlFound *tl_locate (const char *const *paths, GCancellable *cancellable);
void tl_locate_async (const char *const *paths,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data);

/* Returns NULL if it was cancelled. */
TlFound *tl_locate_finish (GAsyncResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlFound, tl_found_free)

/**
 * tl_trace_load:
 * @progress: (nullable): updated from other threads
 *
 * Reads a trace. Damage that leaves something to show is no error: see tl_trace_get_warnings().
 *
 * Returns: (transfer full): the trace, or %NULL with an error that names the file and the cause
 */
TlTrace *tl_trace_load (TlInput *input,
                        TlProgress *progress,
                        GCancellable *cancellable,
                        GError **error);

/* The same, for a trace that is read again and again as it grows. */
TlTrace *tl_trace_load_again (TlInput *input,
                              TlTail *tail,
                              GCancellable *cancellable,
                              GError **error);

/* `line` has no line end, and holds names as they are in the file: not yet safe for a terminal. */
typedef void (*TlLineFunc) (const char *line, gpointer user_data);

/**
 * tl_trace_dump:
 *
 * Calls @func with a line of text for every native record.
 *
 * Returns: (transfer full): a trace that holds only the warnings, or %NULL on error
 */
TlTrace *tl_trace_dump (TlInput *input,
                        TlLineFunc func,
                        gpointer user_data,
                        GCancellable *cancellable,
                        GError **error);
