#pragma once

#include "tl-pane.h"

/* The message matrix of the selection, under its totals. The action "messages.value" takes a
 * TlMatrixValue. */
#define TL_TYPE_MESSAGES_PANE (tl_messages_pane_get_type ())
G_DECLARE_FINAL_TYPE (TlMessagesPane, tl_messages_pane, TL, MESSAGES_PANE, TlPane)
