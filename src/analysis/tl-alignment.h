#pragma once

#include "tl-trace.h"

#include <gio/gio.h>

/* Whether anything passes between processes. */
gboolean tl_has_clocks_to_align (TlTrace *trace);

/* A snapshot with each process's clock moved later by the least that lets no message arrive before
 * it leaves. Receives that are stamped when posted say nothing about clocks and are left out. No
 * duration changes. Fails if no offsets fit, as when clocks drift. */
TlTrace *tl_align_clocks (TlTrace *trace, GCancellable *cancellable, GError **error);

/* The source object of the result is `trace`. */
void tl_align_clocks_async (TlTrace *trace,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
TlTrace *tl_align_clocks_finish (GAsyncResult *result, GError **error);

/* One sentence on how far an aligned trace's clocks were moved. */
char *tl_describe_alignment (TlTrace *aligned);
