#pragma once

#include "tl-timeline-painter.h"

/* What a screen reader says of the timeline, as lines of plain text. The name comes first, since
 * the next key cuts the rest off. */

/* `waiting` may be NULL. */
char *tl_speak_row (const TlRow *row, const TlFilter *filter, const TlWaiting *waiting);
char *tl_speak_item (TlTrace *trace, const TlFocus *item);
