#pragma once

/* What TAU's names mean, in traces and profiles alike. */

#include "tl-builder.h"

/* Returns the frame of a function. `name` has no trailing spaces; of `groups` (or NULL), which are
 * separated by "|", the first that is not about call paths is kept. */
guint32 tl_tau_add_frame (TlBuilder *builder, const char *name, const char *groups);

guint32 tl_tau_add_thread (TlBuilder *builder, guint32 node, guint32 context, guint32 thread);

TlUnit tl_tau_get_metric_unit (const char *name);
