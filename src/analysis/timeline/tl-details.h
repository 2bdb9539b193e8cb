#pragma once

#include "tl-focus.h"

/* One line of what a trace says about an item. */
typedef struct
{
  const char *key; /* static, or the trace's */
  char *value;
  gboolean is_link;
  TlFocus target;
} TlDetail;

/* Returns TlDetails. It scans the item column, so it is for one item that the user asks about. */
GArray *tl_details_new (TlTrace *trace, const TlFocus *focus);
