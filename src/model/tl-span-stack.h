#pragma once

#include "tl-builder.h"

/* Turns one track's enter and leave events into lanes of spans and calling contexts. The order of
 * the calls decides the nesting, since many spans are shorter than a clock tick. */
typedef struct
{
  TlSeriesWriter *lane;
  gint64 begin_ns;
  guint32 frame;
  guint32 context;
} TlSpanLevel;

#define TL_SPAN_STACK_MEMOS 64

typedef struct
{
  /*< private >*/
  TlSpanLevel *top;     /* the innermost open span, or levels[0], which stands for the root */
  TlSpanLevel *deepest; /* the last that has a lane */
  gint64 last_ns;
  GArray *levels;
  TlBuilder *builder;
  guint32 track;

  /* Recent calls, which spare most entries the search for their context. */
  struct
  {
    guint64 parent_and_frame;
    guint32 context;
  } memos[TL_SPAN_STACK_MEMOS];

  /* Open spans by frame. Sound traces never need it; it starts at the first leave that does not
   * match, so that a file full of those does not search the stack for each. */
  gboolean counts_open;
  TlIdMap open_counts;
} TlSpanStack;

/* Each level costs a lane, so the depth is limited. */
#define TL_MOST_OPEN_SPANS 250000

typedef enum
{
  TL_NESTING_SOUND = 0,
  TL_NESTING_TIME_REVERSED = 1 << 0, /* the event was moved up to the time of the one before */
  TL_NESTING_NOT_OPEN = 1 << 1,      /* a leave was ignored */
  TL_NESTING_NOT_INNERMOST = 1 << 2, /* a leave also closed the spans inside its own */
  TL_NESTING_TOO_DEEP = 1 << 3,      /* an enter was refused */
} TlNesting;

TlSpanStack *tl_span_stack_new (TlBuilder *builder, guint32 track);
void tl_span_stack_free (TlSpanStack *self);

/* `frame` is not TL_ROOT. */
TlNesting tl_span_stack_enter (TlSpanStack *self, gint64 time_ns, guint32 frame);
TlNesting tl_span_stack_leave (TlSpanStack *self, gint64 time_ns, guint32 frame);

static inline guint
tl_span_stack_get_memo (guint32 parent, guint32 frame)
{
  return (parent * 5 + frame) % TL_SPAN_STACK_MEMOS;
}

/* For hot loops: these two do the common case, or nothing and return FALSE. */
static inline gboolean
tl_span_stack_try_enter (TlSpanStack *self, gint64 time_ns, guint32 frame)
{
  TlSpanLevel *level = self->top;
  guint memo = tl_span_stack_get_memo (level->context, frame);

  if (G_UNLIKELY (self->memos[memo].parent_and_frame != tl_id_pair (level->context, frame)
                  || level == self->deepest || time_ns < self->last_ns || self->counts_open))
    return FALSE;

  self->top = ++level;
  self->last_ns = level->begin_ns = time_ns;
  level->frame = frame;
  level->context = self->memos[memo].context;
  return TRUE;
}

static inline gboolean
tl_span_stack_try_leave (TlSpanStack *self, gint64 time_ns, guint32 frame)
{
  TlSpanLevel *level = self->top;

  if (G_UNLIKELY (level->frame != frame || time_ns < self->last_ns || self->counts_open))
    return FALSE;

  self->top = level - 1;
  self->last_ns = time_ns;
  tl_series_writer_append (level->lane, level->begin_ns, time_ns - level->begin_ns, level->context);
  return TRUE;
}

/* Ends the spans that are still open, and returns how many there were. */
guint tl_span_stack_close (TlSpanStack *self, gint64 time_ns);

/* Does that in a copy of the builder (see tl_builder_copy()), and leaves the stack as it is. */
guint tl_span_stack_close_copy (const TlSpanStack *self, gint64 time_ns, TlBuilder *copy);

/* Of the innermost open span; TL_ROOT and 0 if there is none. */
static inline guint32
tl_span_stack_get_context (const TlSpanStack *self)
{
  return self->top->context;
}

/* Of the open span that is `n_levels` above the innermost; TL_ROOT if there is none. */
static inline guint32
tl_span_stack_get_frame (const TlSpanStack *self, guint n_levels)
{
  return self->top - (const TlSpanLevel *) self->levels->data >= n_levels
             ? (self->top - n_levels)->frame
             : TL_ROOT;
}

static inline gint64
tl_span_stack_get_begin (const TlSpanStack *self)
{
  return self->top->begin_ns;
}

guint32 tl_span_stack_get_lane (const TlSpanStack *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSpanStack, tl_span_stack_free)
