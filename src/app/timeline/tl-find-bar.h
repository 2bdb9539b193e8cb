#pragma once

#include "tl-pane.h"

/* Takes a search, and counts and steps through what the selection's highlight or route stands for.
 * It shows while there is either. */
#define TL_TYPE_FIND_BAR (tl_find_bar_get_type ())
G_DECLARE_FINAL_TYPE (TlFindBar, tl_find_bar, TL, FIND_BAR, TlPane)

void tl_find_bar_open (TlFindBar *self);

/* To the next hit, or with a negative `direction` the one before. */
void tl_find_bar_step (TlFindBar *self, int direction);
