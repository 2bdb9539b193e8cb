#pragma once

#include "tl-plot.h"

/* Tracks over time. It scrolls itself, so that only the visible rows are ever painted. */
#define TL_TYPE_TIMELINE (tl_timeline_get_type ())
G_DECLARE_FINAL_TYPE (TlTimeline, tl_timeline, TL, TIMELINE, TlPlot)

void tl_timeline_fold_all (TlTimeline *self, gboolean open);

/* Those with spans or samples. */
guint tl_timeline_count_tracks (TlTimeline *self);

/* Scrolls as far down as the other has. */
void tl_timeline_imitate (TlTimeline *self, TlTimeline *other);
