#pragma once

#include "tl-builder.h"

/* Puts one track's intervals, which may overlap without nesting, into lanes, and records when the
 * track is busy. */
typedef struct _TlLanePacker TlLanePacker;

/* Below this many, looking at each lane costs less than keeping a tree above them. */
#define TL_FEW_LANES 32

struct _TlLanePacker
{
  /*< private >*/

  /* A tournament tree: leaf n_leaves + i is when lane i is free, and a parent is the earlier child.
   * With few lanes only the leaves are kept up to date. */
  gint64 *free_ns;
  gsize n_leaves;
  guint32 n_quick_lanes; /* all of them while they are few, and then none */
  TlSeriesWriter *quick_lanes[TL_FEW_LANES];

  TlBuilder *builder;
  guint32 track;
  TlSeriesKind kind;
  GArray *lanes;

  /* TlSortEntry: begin and end. Most come in order, and only the late ones need sorting. */
  TlVector busy;
  TlVector late_busy;
};

/* `kind` is TL_SERIES_LANE or TL_SERIES_BOXES. */
TlLanePacker *tl_lane_packer_new (TlBuilder *builder, guint32 track, TlSeriesKind kind);
void tl_lane_packer_free (TlLanePacker *self);

/* The slow path of tl_lane_packer_add(). */
guint32 tl_lane_packer_search_and_add (TlLanePacker *self,
                                       gint64 begin_ns,
                                       gint64 end_ns,
                                       guint32 context,
                                       guint32 least_lane);

/* Adds an interval to the lowest free lane from `least_lane` on, and returns that. Intervals come
 * in order of start. Takes logarithmic time. */
static inline guint32
tl_lane_packer_add (TlLanePacker *self,
                    gint64 begin_ns,
                    gint64 end_ns,
                    guint32 context,
                    guint32 least_lane)
{
  gint64 *free_ns = self->free_ns + self->n_leaves;

  for (guint32 lane = least_lane; lane < self->n_quick_lanes; lane++)
    if (free_ns[lane] <= begin_ns)
      {
        free_ns[lane] = end_ns;
        tl_series_writer_append (self->quick_lanes[lane], begin_ns, end_ns - begin_ns, context);
        return lane;
      }

  return tl_lane_packer_search_and_add (self, begin_ns, end_ns, context, least_lane);
}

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
