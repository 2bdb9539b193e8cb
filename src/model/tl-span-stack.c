#include "tl-span-stack.h"

static guint
get_depth (const TlSpanStack *self)
{
  return (guint) (self->top - (const TlSpanLevel *) self->levels->data);
}

static guint32
get_open_count (const TlSpanStack *self, guint32 frame)
{
  guint32 count = tl_id_map_lookup (&self->open_counts, frame);

  return count == TL_NONE ? 0 : count;
}

static void
count_open (TlSpanStack *self, guint32 frame, int change)
{
  if (self->counts_open
      && !tl_id_map_insert (&self->open_counts, frame,
                            (guint32) MAX (0, (int) get_open_count (self, frame) + change)))
    tl_builder_fail (self->builder);
}

static gboolean
is_open (TlSpanStack *self, guint32 frame)
{
  if (!self->counts_open)
    {
      self->counts_open = TRUE;
      for (guint depth = 1; depth <= get_depth (self); depth++)
        count_open (self, g_array_index (self->levels, TlSpanLevel, depth).frame, 1);
    }

  return get_open_count (self, frame) > 0;
}

static TlNesting
advance (TlSpanStack *self, gint64 time_ns)
{
  if (time_ns < self->last_ns)
    return TL_NESTING_TIME_REVERSED;

  self->last_ns = time_ns;
  return TL_NESTING_SOUND;
}

/* Ends the innermost span and returns its frame. */
static guint32
pop (TlSpanStack *self)
{
  const TlSpanLevel *level = self->top--;

  tl_series_writer_append (level->lane, level->begin_ns, self->last_ns - level->begin_ns,
                           level->context);
  count_open (self, level->frame, -1);
  return level->frame;
}

static void
add_level (TlSpanStack *self)
{
  guint depth = get_depth (self);
  TlSpanLevel deeper = { .lane = tl_builder_add_lane (self->builder, self->track, depth) };

  g_array_append_val (self->levels, deeper);
  self->top = &g_array_index (self->levels, TlSpanLevel, depth);
  self->deepest = self->top + 1;
}

TlSpanStack *
tl_span_stack_new (TlBuilder *builder, guint32 track)
{
  TlSpanStack *self = g_new0 (TlSpanStack, 1);

  self->builder = builder;
  self->track = track;
  self->levels = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (TlSpanLevel)), 1);
  self->top = self->deepest = (TlSpanLevel *) self->levels->data;
  self->last_ns = TL_TIME_MIN;
  return self;
}

void
tl_span_stack_free (TlSpanStack *self)
{
  g_array_unref (self->levels);
  tl_id_map_clear (&self->open_counts);
  g_free (self);
}

TlNesting
tl_span_stack_enter (TlSpanStack *self, gint64 time_ns, guint32 frame)
{
  TlNesting nesting = advance (self, time_ns);
  guint32 parent = self->top->context;
  guint memo = tl_span_stack_get_memo (parent, frame);

  if (get_depth (self) == TL_MOST_OPEN_SPANS)
    return TL_NESTING_TOO_DEEP;
  if (self->top == self->deepest)
    add_level (self);

  self->top++;
  self->top->begin_ns = self->last_ns;
  self->top->frame = frame;
  self->top->context = tl_builder_add_context (self->builder, parent, frame);
  self->memos[memo].parent_and_frame = tl_id_pair (parent, frame);
  self->memos[memo].context = self->top->context;
  count_open (self, frame, 1);
  return nesting;
}

TlNesting
tl_span_stack_leave (TlSpanStack *self, gint64 time_ns, guint32 frame)
{
  TlNesting nesting;

  if (self->top->frame != frame && !is_open (self, frame))
    return TL_NESTING_NOT_OPEN;

  nesting = advance (self, time_ns);
  while (get_depth (self) > 0 && pop (self) != frame)
    nesting |= TL_NESTING_NOT_INNERMOST;
  return nesting;
}

guint
tl_span_stack_close (TlSpanStack *self, gint64 time_ns)
{
  guint n_open = get_depth (self);

  advance (self, time_ns);
  while (get_depth (self) > 0)
    pop (self);
  return n_open;
}

guint
tl_span_stack_close_copy (const TlSpanStack *self, gint64 time_ns, TlBuilder *copy)
{
  for (guint depth = get_depth (self); depth > 0; depth--)
    {
      const TlSpanLevel *level = &g_array_index (self->levels, TlSpanLevel, depth);

      tl_series_writer_append (tl_builder_get_twin (copy, level->lane), level->begin_ns,
                               MAX (time_ns, self->last_ns) - level->begin_ns, level->context);
    }

  return get_depth (self);
}

guint32
tl_span_stack_get_lane (const TlSpanStack *self)
{
  return MAX (get_depth (self), 1) - 1;
}
