#pragma once

#include "tl-call-paths.h"

/* Finishes a tree of frames, and takes the array that gives each context a node of it, or TL_NONE.
 * Returns NULL if memory ran out. */
TlCallPaths *tl_call_paths_new_take (TlTrace *trace,
                                     TlContextWriter *writer,
                                     guint32 *node_of_context);
