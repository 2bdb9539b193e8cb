#pragma once

#include "tl-trace.h"

/* Tables that are worked out from a trace and that several views need at the same moment, such as
 * which contexts match a pattern. The last few are kept with the trace. */

typedef GBytes *(*TlMemoFunc) (TlTrace *trace, gconstpointer user_data);

/* Any thread may call this. One that asks for a table which another is making waits for that.
 * `make` must not ask for one itself. */
GBytes *tl_memo_get (TlTrace *trace, const char *key, TlMemoFunc make, gconstpointer user_data);

void tl_memo_forget (TlTrace *trace);
