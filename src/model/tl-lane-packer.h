#pragma once

#include "tl-builder.h"

/* Puts one track's intervals, which may overlap without nesting, into lanes, and records when the
 * track is busy. */
typedef struct _TlLanePacker TlLanePacker;

/* `kind` is TL_SERIES_LANE or TL_SERIES_BOXES. */
TlLanePacker *tl_lane_packer_new (TlBuilder *builder, guint32 track, TlSeriesKind kind);
void tl_lane_packer_free (TlLanePacker *self);

/* Adds an interval to the lowest free lane from `least_lane` on, and returns that. Intervals come
 * in order of start. Takes logarithmic time. */
guint32 tl_lane_packer_add (TlLanePacker *self,
                            gint64 begin_ns,
                            gint64 end_ns,
                            guint32 context,
                            guint32 least_lane);

/* Marks part of a lane's span as a wait, which could have ended at `ready_ns`. The waits of a lane
 * come in order, and one that overlaps the last is cut. */
void tl_lane_packer_add_wait (TlLanePacker *self,
                              guint32 lane,
                              gint64 begin_ns,
                              gint64 ready_ns,
                              gint64 end_ns,
                              guint32 context);

/* These may overlap and come in any order; tl_lane_packer_finish() writes their union. */
void tl_lane_packer_add_busy (TlLanePacker *self, gint64 begin_ns, gint64 end_ns);
void tl_lane_packer_finish (TlLanePacker *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlLanePacker, tl_lane_packer_free)
