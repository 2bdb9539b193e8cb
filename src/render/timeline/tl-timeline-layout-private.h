#pragma once

#include "tl-timeline-layout.h"

/* The series of one counter name. */
typedef struct
{
  guint first;
  guint n_curves;
  double min_value;
  double max_value;
} TlCounterGroup;

struct _TlTimelineLayout
{
  TlTrace *trace;
  const TlArrangement *arrangement;
  GBytes *tracks;
  guint8 *is_shown;  /* by track: it passes the filters, or one below it does */
  TlFold track_fold; /* for rows of tracks with no choice of their own, unless TL_FOLD_FIXED */
  GHashTable *folds; /* the user's choices, by row key */
  guint n_threads;
  gboolean has_groups;
  guint partial_strips;
  guint32 depth;

  GPtrArray *curves;
  GArray *counters;
  GArray *rows;
  guint32 *row_of_track;
  int height;
  int pinned_height;
};

/* After the tracks or the arrangement have changed. */
void tl_timeline_rows_filter (TlTimelineLayout *self);
void tl_timeline_rows_build (TlTimelineLayout *self);
void tl_timeline_rows_list_tracks (const TlTimelineLayout *self, guint32 parent, GArray *tracks);
