#pragma once

#include "tl-trace.h"

/* Whether a trace that no builder made keeps the promises that views rely on: ids name something,
 * times are in order and in range, and summaries have the right shape. It reads every value, and
 * gives up if the thread's TlScope is cancelled. */
gboolean tl_trace_check (TlTrace *trace);
