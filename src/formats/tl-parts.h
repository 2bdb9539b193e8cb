#pragma once

#include "tl-builder.h"
#include "tl-input.h"

/* Reads one part of a trace into a builder of its own. It runs on any thread, beside other parts.
 */
typedef gboolean (*TlPartFunc) (guint index, TlBuilder *part, gpointer user_data, GError **error);

/* Reads parts on a thread pool and joins them in order, so the result does not depend on timing.
 * A part that fails becomes a warning and makes the trace incomplete. The whole fails only if all
 * parts do, or if memory runs out or the load is cancelled. */
gboolean tl_read_parts (TlBuilder *builder,
                        guint n_parts,
                        TlPartFunc func,
                        gpointer user_data,
                        GError **error);

/* The same rule for failures, but in order on this thread and all into `builder`, as dumps need. */
gboolean tl_read_parts_in_turn (TlBuilder *builder,
                                guint n_parts,
                                TlPartFunc func,
                                gpointer user_data,
                                GError **error);

/* Warns of the wanted numbers below the greatest of `ranks` (guint32, in any order) that it lacks.
 */
void tl_warn_of_missing_ranks (TlBuilder *builder, const TlInput *input, GArray *ranks);
