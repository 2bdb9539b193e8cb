#pragma once

#include "tl-timeline-painter.h"

/* All tracks in one screenful. Each line is folded; where there are more tracks than lines, a line
 * is the mean colour of its tracks, so that one that differs still tints it. */

typedef struct
{
  GArray *tracks;
  TlAxis axis;
  int height; /* of the view */
  guint32 depth;
  const TlTheme *theme;
  GBytes *colors;    /* from tl_coloring_resolve() */
  GBytes *highlight; /* or NULL */
} TlOverviewRequest;

typedef struct
{
  GArray *tracks;
  TlAxis axis;
  guint n_lines;
  guint n_columns;
  TlColor pixels[];
} TlOverview;

/* Takes time by the number of tracks, so it is for a worker. NULL if cancelled. */
TlOverview *tl_overview_new (TlTrace *trace,
                             const TlOverviewRequest *request,
                             GCancellable *cancellable);
void tl_overview_free (TlOverview *self);

/* The scene's layout is not used, and its focused row is an index of `tracks`. The overview may be
 * of another axis than the scene, or NULL. */
void tl_overview_paint (TlCanvas *canvas, const TlTimelineScene *scene, const TlOverview *overview);

/* The index of the track at a height of the view, or TL_NONE. */
guint tl_overview_find (const TlOverview *self, int view_height, double y);

/* The innermost item of a track at a time. */
gboolean tl_overview_find_item (TlTrace *trace,
                                guint32 track,
                                gint64 time_ns,
                                guint32 depth,
                                TlFocus *item);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlOverview, tl_overview_free)
