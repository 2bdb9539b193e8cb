#pragma once

#include "tl-focus.h"
#include "tl-ruler.h"
#include "tl-timeline-layout.h"
#include "tl-waiting.h"

/* All that a picture of the timeline depends on. */
typedef struct
{
  TlTrace *trace;
  const TlTimelineLayout *layout;
  TlAxis axis;
  int height;
  int scroll_y;
  const TlFilter *filter;
  const TlWaiting *waiting; /* or NULL */
  guint focused_row;        /* or TL_NONE */
  const TlFocus *focus;     /* or NULL */
} TlTimelineScene;

/* Costs in proportion to the visible pixels, whatever the size of the trace. */
void tl_timeline_paint (TlCanvas *canvas, const TlTimelineScene *scene);

typedef enum
{
  TL_HIT_NOTHING,
  TL_HIT_EXPANDER,
  TL_HIT_MORE_LEVELS,
  TL_HIT_HEADER,
  TL_HIT_SPAN,
  TL_HIT_SAMPLE,
  TL_HIT_OTHER, /* a message, an allocation or a point of a curve */
} TlHitKind;

typedef struct
{
  TlHitKind kind;
  guint row;
  TlFocus focus; /* of a span, a wait or a box; of a sample, its track, its start, and the depth as
                    lane */
  char *description; /* lines of plain text, or NULL */
} TlHit;

/* What is at a point of the picture. */
TlHit tl_timeline_hit (const TlTimelineScene *scene, double x, double y);
void tl_hit_clear (TlHit *self);

/* Where a row starts in the picture. */
static inline int
tl_timeline_scene_get_y (const TlTimelineScene *self, const TlRow *row)
{
  return TL_RULER_HEIGHT + row->y - self->scroll_y;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlHit, tl_hit_clear)
