#pragma once

#include "tl-arrangement.h"
#include "tl-trace.h"

/* The rows of a timeline and which of them are unfolded. */
typedef struct _TlTimelineLayout TlTimelineLayout;

/* Spans and stacks are drawn in strips, one for each level, which are this high at first. */
#define TL_STRIP_HEIGHT 18
#define TL_ROW_PADDING 3

typedef enum
{
  TL_ROW_HEADING,
  TL_ROW_SPANS,
  TL_ROW_SITES,   /* the innermost function of each allocation */
  TL_ROW_STACKS,  /* their whole call paths */
  TL_ROW_SAMPLES, /* one frame of each sampled stack, or when unfolded all of them */
  TL_ROW_LIVE_HEAP,
  TL_ROW_ALLOCATION_RATE,
  TL_ROW_COUNTER,
  TL_ROW_UTILISATION, /* of `track` and those below it; of all processors if that is TL_NONE */
} TlRowKind;

typedef enum
{
  TL_FOLD_FIXED, /* there is nothing to unfold */
  TL_FOLD_CLOSED,
  TL_FOLD_PARTLY_OPEN, /* the deepest levels share the last strip */
  TL_FOLD_OPEN,
} TlFold;

typedef struct
{
  TlRowKind kind;
  TlFold fold;
  char *title;
  guint indent;
  guint32 track; /* what selecting the row selects, or TL_NONE */
  int y;
  int height;

  /* A row that can be arranged has a subject, and the rows below it that have none go with it. */
  guint64 subject; /* or 0 */
  gboolean is_pinned;
  int size;

  /* Strips: the last stands for all levels from its own on. */
  guint n_strips;
  int strip_height;
  guint n_levels;
  const TlSeries *series; /* n_levels lanes, or the births or samples */
  guint32 depth;          /* of the frame that a single strip of samples shows; see tl-samples.h */

  gboolean has_overlaps; /* lanes are packed, not nested */

  /* Curves: those of a counter on several tracks are drawn over each other. */
  const TlSeries *const *curves;
  guint n_curves;
  guint first_color;
  double min_value;
  double max_value;

  /*< private >*/
  guint64 key;
  guint64 family; /* the same for siblings */
  guint rank;
  gboolean can_open_partly;
} TlRow;

/* The trace must outlive the layout. */
TlTimelineLayout *tl_timeline_layout_new (TlTrace *trace);
void tl_timeline_layout_free (TlTimelineLayout *self);

/* Leaves out the tracks whose flag is not set; NULL shows all. */
void tl_timeline_layout_set_tracks (TlTimelineLayout *self, GBytes *tracks);

/* Lays the rows out again. The arrangement must outlive the layout. */
void tl_timeline_layout_arrange (TlTimelineLayout *self, const TlArrangement *arrangement);

/* Changes the arrangement so that a row trades places with its sibling above or below. Returns
 * FALSE if it has none. */
gboolean tl_timeline_layout_swap (const TlTimelineLayout *self,
                                  guint row,
                                  gboolean down,
                                  TlArrangement *arrangement);

/* The row of a subject, or TL_NONE. */
guint tl_timeline_layout_find_subject (const TlTimelineLayout *self, guint64 subject);

/* The shown tracks that have spans or samples, folded away or not, in order. */
GArray *tl_timeline_layout_list_tracks (const TlTimelineLayout *self);

/* Opens or closes every row of tracks. */
void tl_timeline_layout_fold_all (TlTimelineLayout *self, gboolean open);

/* The depth that folded rows of samples show. It is TL_DEPTH_AUTO at first. */
void tl_timeline_layout_set_depth (TlTimelineLayout *self, guint32 depth);

int tl_timeline_layout_get_height (const TlTimelineLayout *self);

/* Pinned rows come first. */
int tl_timeline_layout_get_pinned_height (const TlTimelineLayout *self);
guint tl_timeline_layout_get_n_rows (const TlTimelineLayout *self);

/* Valid until the layout changes. */
const TlRow *tl_timeline_layout_get_row (const TlTimelineLayout *self, guint row);

/* The first row that ends below `y`, or the number of rows. */
guint tl_timeline_layout_find_row (const TlTimelineLayout *self, int y);

/* The row that shows a track's spans or stands in for it while it is folded away, or NULL. */
const TlRow *tl_timeline_layout_get_track_row (const TlTimelineLayout *self, guint32 track);

/* Unfolds what hides a lane of a track, and returns where its strip starts. */
int tl_timeline_layout_reveal (TlTimelineLayout *self, guint32 track, guint32 lane);

/* Opens or closes a row by one step; rows before it keep their index. Returns whether it changed.
 */
gboolean tl_timeline_layout_unfold (TlTimelineLayout *self, guint row);
gboolean tl_timeline_layout_fold (TlTimelineLayout *self, guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTimelineLayout, tl_timeline_layout_free)
