#include "tl-thread.h"

#include <glib/gi18n-lib.h>

TlThread *
tl_thread_new (TlBuilder *builder, guint32 track)
{
  TlThread *self = g_new (TlThread, 1);

  *self =
      (TlThread){ .builder = builder, .track = track, .stack = tl_span_stack_new (builder, track) };
  return self;
}

void
tl_thread_free (TlThread *self)
{
  tl_span_stack_free (self->stack);
  g_free (self);
}

void
tl_thread_note (TlThread *self, TlNesting nesting, guint64 offset_bytes)
{
  for (guint bit = 0; nesting >> bit != 0; bit++)
    if (nesting >> bit & 1)
      tl_oddity_note (&self->oddities[bit], offset_bytes);
}

void
tl_thread_add_endpoint (TlThread *self, TlEndpoint endpoint)
{
  endpoint.track = self->track;
  endpoint.lane = tl_span_stack_get_lane (self->stack);
  tl_builder_add_endpoint (self->builder, &endpoint);
}

void
tl_thread_charge_bytes (TlThread *self, gint64 time_ns, gint64 size_bytes)
{
  if (self->bytes_sent == NULL)
    self->bytes_sent = tl_builder_add_charges (self->builder, self->track,
                                               &(TlMetric){ .name = "bytes sent",
                                                            .title = _ ("Bytes Sent"),
                                                            .unit = TL_UNIT_BYTES,
                                                            .source = TL_METRIC_CHARGED,
                                                            .flags = TL_METRIC_AUXILIARY });
  tl_series_writer_append (self->bytes_sent, time_ns, size_bytes,
                           tl_span_stack_get_context (self->stack));
}

guint
tl_thread_finish (TlThread *self, const char *file)
{
  static const char *const messages[] = {
    N_ ("An event is earlier than the one before it, and was moved up to that"),
    N_ ("A function is left that was not entered, which was ignored"),
    N_ ("A function is left before those that it called, which were ended with it"),
    N_ ("A call is nested too deeply, and was left out"),
  };
  guint n_open = tl_span_stack_close (self->stack, TL_TIME_MIN);

  for (guint i = 0; i < G_N_ELEMENTS (messages); i++)
    tl_oddity_report (&self->oddities[i], self->builder, file, _ (messages[i]));
  tl_oddity_report (&(TlOddity){ n_open, TL_NO_OFFSET }, self->builder, file,
                    _ ("A function was never left, and ends at its thread’s last call or return"));
  return n_open;
}
