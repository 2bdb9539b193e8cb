#pragma once

#include "tl-format.h"
#include "tl-span-stack.h"

/* One thread of a format that has entries, exits and messages. */
typedef struct
{
  TlBuilder *builder;
  guint32 track;
  TlSpanStack *stack;
  TlSeriesWriter *bytes_sent;
  TlOddity oddities[4]; /* by the bits of TlNesting */
} TlThread;

TlThread *tl_thread_new (TlBuilder *builder, guint32 track);
void tl_thread_free (TlThread *self);
void tl_thread_note (TlThread *self, TlNesting nesting, guint64 offset_bytes);

static inline void
tl_thread_enter (TlThread *self, gint64 time_ns, guint32 frame, guint64 offset_bytes)
{
  if (!tl_span_stack_try_enter (self->stack, time_ns, frame))
    tl_thread_note (self, tl_span_stack_enter (self->stack, time_ns, frame), offset_bytes);
}

static inline void
tl_thread_leave (TlThread *self, gint64 time_ns, guint32 frame, guint64 offset_bytes)
{
  if (!tl_span_stack_try_leave (self->stack, time_ns, frame))
    tl_thread_note (self, tl_span_stack_leave (self->stack, time_ns, frame), offset_bytes);
}

/* Sets the endpoint's track and lane. */
void tl_thread_add_endpoint (TlThread *self, TlEndpoint endpoint);
void tl_thread_charge_bytes (TlThread *self, gint64 time_ns, gint64 size_bytes);

/* Ends the open spans at the last entry or exit, warns of all that was odd, and returns how many
 * were open. */
guint tl_thread_finish (TlThread *self, const char *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlThread, tl_thread_free)
