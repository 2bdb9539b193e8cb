#pragma once

#include "tl-selection.h"

/* The items that are next to an item. */
typedef enum
{
  TL_STEP_PREVIOUS, /* on its level */
  TL_STEP_NEXT,
  TL_STEP_PARENT,
  TL_STEP_CHILD,    /* the first */
  TL_STEP_SENDER,   /* of the first message that it receives */
  TL_STEP_RECEIVER, /* of the first message that it sends */
  TL_N_STEPS
} TlStep;

/* Moves `item`, or returns FALSE if there is no such one. Finding a sender may read all messages.
 */
gboolean tl_step (TlTrace *trace, TlFocus *item, TlStep step);

/* The rows of up to `most` messages that a span or its callees send, or else receive. */
GArray *tl_list_messages (TlTrace *trace, const TlFocus *span, gboolean sent, guint most);

/* Counts the messages on a route that the filter's tracks send in its range and, unless `direction`
 * is 0, finds the one after or before the row `*message`, going round at the ends. Returns the
 * count, and the position from 1. */
guint64 tl_step_on_route (TlTrace *trace,
                          GBytes *route,
                          const TlFilter *filter,
                          int direction,
                          guint64 *message,
                          guint64 *position);

/* The span in which a message is sent, or else received. FALSE if it is in none. */
gboolean tl_find_message_end (TlTrace *trace, guint64 message, gboolean of_sender, TlFocus *span);
