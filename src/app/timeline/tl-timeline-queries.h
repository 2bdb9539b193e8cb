#pragma once

#include "tl-query.h"
#include "tl-timeline-painter.h"

#include <gtk/gtk.h>

/* The parts of a timeline's scene that cost more than a frame may: waiting times, the shares of
 * folded rows, and search hits. Until an answer comes, the last one is painted. */
typedef struct _TlTimelineQueries TlTimelineQueries;

/* Each answer has `view` drawn again. */
TlTimelineQueries *tl_timeline_queries_new (GtkWidget *view, TlDocument *document);
void tl_timeline_queries_free (TlTimelineQueries *self);

void tl_timeline_queries_fill (const TlTimelineQueries *self, TlTimelineScene *scene);

/* Asks for what the scene needs and has not been asked for. */
void tl_timeline_queries_update (TlTimelineQueries *self, const TlTimelineScene *scene);
