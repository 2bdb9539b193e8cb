#pragma once

#include "tl-trace.h"

/* Puts a trace through the analyses and painters, whole and zoomed in, and asserts that each
 * succeeds. `variant` chooses among the ways of looking at it. */
void tl_test_show (TlTrace *trace, guint variant);
