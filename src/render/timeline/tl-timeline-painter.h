#pragma once

#include "tl-critical-path.h"
#include "tl-focus.h"
#include "tl-ruler.h"
#include "tl-search.h"
#include "tl-shares.h"
#include "tl-timeline-layout.h"
#include "tl-waiting.h"

/* What a search has found in the visible stretch. */
typedef struct
{
  GBytes *contexts;
  GBytes *spread; /* see tl_search_spread() */
  GArray *marks;  /* see tl_search_mark() */
} TlHits;

TlHits *tl_hits_new (TlTrace *trace,
                     GBytes *contexts,
                     const TlAxis *axis,
                     GCancellable *cancellable);
void tl_hits_free (TlHits *self);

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
  const TlFocus *focus;     /* this and the rest may be NULL */
  const TlColor *colors;    /* by function: see tl_coloring_resolve() */
  const TlHits *hits;
  const TlShares *shares; /* for folded rows */
  GBytes *route;          /* the only messages that have arrows */
  const TlCriticalPath *path;
} TlTimelineScene;

/* Costs in proportion to the visible pixels, whatever the size of the trace. */
void tl_timeline_paint (TlCanvas *canvas, const TlTimelineScene *scene);

/* The tracks of the rows in view that would show shares, and how many bins those want. */
GArray *tl_timeline_list_folded (const TlTimelineScene *scene, guint *n_bins);

typedef enum
{
  TL_HIT_NOTHING,
  TL_HIT_EXPANDER,
  TL_HIT_MORE_LEVELS,
  TL_HIT_HEADER,
  TL_HIT_MESSAGE, /* the focus is the span that receives it */
  TL_HIT_SPAN,
  TL_HIT_SAMPLE,
  TL_HIT_OTHER, /* an allocation or a point of a curve */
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

/* The height of the rows that do not scroll. Pinned rows that would take most of the view do. */
static inline int
tl_timeline_scene_get_fixed_height (const TlTimelineScene *self)
{
  int height = tl_timeline_layout_get_pinned_height (self->layout);

  return height <= (self->height - TL_RULER_HEIGHT) * 2 / 3 ? height : 0;
}

/* Where a row starts in the picture. */
static inline int
tl_timeline_scene_get_y (const TlTimelineScene *self, const TlRow *row)
{
  return TL_RULER_HEIGHT + row->y
         - (row->y < tl_timeline_scene_get_fixed_height (self) ? 0 : self->scroll_y);
}

/* The row at a height of the picture, or TL_NONE. */
guint tl_timeline_scene_find_row (const TlTimelineScene *self, double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHits, tl_hits_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlHit, tl_hit_clear)
