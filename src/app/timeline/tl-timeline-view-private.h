#pragma once

#include "tl-timeline-queries.h"
#include "tl-timeline.h"

struct _TlTimeline
{
  TlPlot parent_instance;

  GtkAdjustment *adjustments[2]; /* by GtkOrientation; only the vertical one is used */
  GtkScrollablePolicy policies[2];

  TlTimelineLayout *layout;
  TlTimelineQueries *queries;
  TlQuery *step_query;
  guint focused_row;
  gboolean clicked_span;
  gboolean is_walking; /* the focused row was last moved by keyboard */

  GtkWidget *menu;
  struct
  {
    guint64 subject; /* or 0 */
    gboolean resizes;
    int height;
    int size;
    double last_dy;
  } drag; /* of a row's header */
};

static inline TlDocument *
tl_timeline_get_document (TlTimeline *self)
{
  return tl_plot_get_document (TL_PLOT (self));
}

static inline GtkAdjustment *
tl_timeline_get_scroll (TlTimeline *self)
{
  return self->adjustments[GTK_ORIENTATION_VERTICAL];
}

TlTimelineScene tl_timeline_make_scene (TlTimeline *self);
void tl_timeline_scroll_by (TlTimeline *self, double dy);
void tl_timeline_fold_row (TlTimeline *self, guint row, gboolean open);
void tl_timeline_toggle_row (TlTimeline *self, guint row);

/* Scrolls to the nearest row that there is, and has it spoken. */
void tl_timeline_focus_row (TlTimeline *self, int row);

void tl_timeline_keys_start (TlTimeline *self);

/* The actions "row.…" arrange the focused row. */
void tl_row_actions_install (GtkWidgetClass *timeline_class);
void tl_row_actions_start (TlTimeline *self);
