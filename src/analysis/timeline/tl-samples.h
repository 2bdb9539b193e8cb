#pragma once

#include "tl-focus.h"

/* Call-path samples as a timeline shows them: one frame of each stack. Consecutive samples that
 * show the same function under the same callers are a bar. */

/* The depth that shows where the program itself is: in its outermost call that communicates, or
 * else in its own innermost function. */
#define TL_DEPTH_AUTO 0

/* The frame of a stack at a depth from 1, or its innermost if it is shallower. */
guint32 tl_samples_get_frame (TlTrace *trace, guint32 innermost, guint32 depth);

/* The call that a context is in: itself, unless it is a loop or line. */
guint32 tl_samples_get_call (TlTrace *trace, guint32 context);

/* The bar at a time, with the depth as its lane. FALSE if the track is idle then. */
gboolean tl_samples_find_bar (TlTrace *trace,
                              const TlSeries *samples,
                              guint32 depth,
                              gint64 time_ns,
                              TlFocus *bar);

/* Moves to the next bar from `bar`'s end on, or the last before its start. FALSE if there is none.
 */
gboolean tl_samples_step (TlTrace *trace,
                          const TlSeries *samples,
                          guint32 depth,
                          gboolean forward,
                          TlFocus *bar);

/* A line for each call of a stack, outermost first, with a mark on `shown`. Of a deep stack, only
 * the ends and the lines around that one are given. */
char *tl_samples_describe_stack (TlTrace *trace, guint32 innermost, guint32 shown);
