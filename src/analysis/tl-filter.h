#pragma once

#include "tl-condition.h"

/* The part of a trace that a question is about. Ranges hold their start but not their end. Spans
 * are clipped to the time range; an allocation counts where it was born, and a message where it was
 * sent. A range of sizes or lifetimes, or any other condition, leaves out everything but
 * allocations. A time range leaves out values that have no time. */
typedef struct
{
  gint64 begin_ns;
  gint64 end_ns;
  gint64 min_size_bytes;
  gint64 end_size_bytes;
  GBytes *tracks;         /* a flag for each track, or NULL for all */
  gint64 min_lifetime_ns; /* a block that never dies lives to the trace's end */
  gint64 end_lifetime_ns;
  GPtrArray *conditions; /* that a block must all meet, or NULL; shared, so never changed */

  /* Leaves nothing out, but charges a library's allocations to its nearest caller in user code. */
  gboolean charges_own_code;
} TlFilter;

#define TL_FILTER_ALL                                                                              \
  ((TlFilter){ TL_TIME_MIN, TL_TIME_MAX + 1, 0, G_MAXINT64, NULL, 0, G_MAXINT64, NULL, FALSE })

TlFilter tl_filter_copy (const TlFilter *self);
void tl_filter_clear (TlFilter *self);
gboolean tl_filter_equal (const TlFilter *self, const TlFilter *other);

/* Takes over the conditions on allocations, with no reference to what they point at. */
void tl_filter_borrow_blocks (TlFilter *self, const TlFilter *source);

static inline gboolean
tl_filter_has_times (const TlFilter *self)
{
  return self->begin_ns > TL_TIME_MIN || self->end_ns <= TL_TIME_MAX;
}

static inline gboolean
tl_filter_has_sizes (const TlFilter *self)
{
  return self->min_size_bytes > 0 || self->end_size_bytes < G_MAXINT64;
}

static inline gboolean
tl_filter_has_lifetimes (const TlFilter *self)
{
  return self->min_lifetime_ns > 0 || self->end_lifetime_ns < G_MAXINT64;
}

static inline gboolean
tl_filter_is_of_blocks (const TlFilter *self)
{
  return tl_filter_has_sizes (self) || tl_filter_has_lifetimes (self) || self->conditions != NULL;
}

static inline gboolean
tl_filter_is_all (const TlFilter *self)
{
  return !tl_filter_has_times (self) && !tl_filter_is_of_blocks (self) && self->tracks == NULL;
}

static inline gboolean
tl_filter_accepts_track (const TlFilter *self, guint32 track)
{
  return self->tracks == NULL || ((const guint8 *) g_bytes_get_data (self->tracks, NULL))[track];
}

static inline guint
tl_filter_get_n_conditions (const TlFilter *self)
{
  return self->conditions != NULL ? self->conditions->len : 0;
}

static inline const TlCondition *
tl_filter_get_condition (const TlFilter *self, guint index)
{
  return g_ptr_array_index (self->conditions, index);
}

/* The last one of that kind, or NULL. */
const TlCondition *tl_filter_find_condition (const TlFilter *self, TlConditionKind kind);

/* All that it asks of a block but its track, as TlConditions. The ranges of sizes and lifetimes are
 * among them, and so is that of times unless `trace` is NULL. */
GPtrArray *tl_filter_list_conditions (const TlFilter *self, TlTrace *trace);

/* These change a filter that owns what it points at, as a copy does. */

/* Copies the condition, unless the filter has it already. Its pattern must be sound. */
void tl_filter_add_condition (TlFilter *self, const TlCondition *condition);

/* Takes away one of those that tl_filter_list_conditions() gives. */
void tl_filter_remove_condition (TlFilter *self, TlTrace *trace, const TlCondition *condition);

/* Takes away the choices of groups whose split is from `first` to `last`. */
void tl_filter_remove_groups (TlFilter *self, TlSplit first, TlSplit last);

/* The filter's time range, cut to the trace's. */
void tl_filter_get_times (const TlFilter *self, TlTrace *trace, gint64 *begin_ns, gint64 *end_ns);

/* Chooses the tracks whose name or path matches one of some comma-separated patterns with * and ?,
 * in any case, and those below them. Returns FALSE, changing nothing, if there are none. */
gboolean tl_filter_match_tracks (TlFilter *self, TlTrace *trace, const char *patterns);

/* Adds a track and those below it to the chosen ones, or takes them out if it was chosen. */
void tl_filter_toggle_track (TlFilter *self, TlTrace *trace, guint32 track);

/* Says which blocks count, times and tracks apart, as in "Blocks of 64 B – 127 B". */
char *tl_filter_describe_blocks (const TlFilter *self);

/* Names the chosen tracks for people, as in "Rank 1" or "3 tracks". */
char *tl_filter_describe_tracks (const TlFilter *self, TlTrace *trace);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlFilter, tl_filter_clear)
