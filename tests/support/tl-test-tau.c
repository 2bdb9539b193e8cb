#include "tl-test-tau.h"

static const char definitions[] = "10 dynamic_trace_events\n"
                                  "# FunctionId Group Tag \"Name Type\" Parameters\n"
                                  "0 TAUEVENT 0 \".TAU <unknown event>\" TriggerValue\n"
                                  "1 TAU_DEFAULT 0 \"main \" EntryExit\n"
                                  "2 TAU_USER 0 \"work \" EntryExit\n"
                                  "3 MPI 0 \"MPI_Wait()  \" EntryExit\n"
                                  "4 TAUEVENT 0 \"level\" TriggerValue\n"
                                  "5 TAUEVENT 1 \"CPU_TIME\" TriggerValue\n"
                                  "60000 TRACER 0 \"EV_INIT\" none\n"
                                  "60001 TRACER 0 \"FLUSH\" EntryExit\n"
                                  "60003 TRACER 0 \"FLUSH_CLOSE\" none\n"
                                  "60007 TAU_MESSAGE -7 \"MESSAGE_SEND\" par\n"
                                  "60008 TAU_MESSAGE -8 \"MESSAGE_RECV\" par\n";

TlTestTau
tl_test_tau_begin (guint16 node, guint16 thread, gboolean is_wide, gboolean big_endian)
{
  TlTestTau self = { g_byte_array_new (), is_wide, big_endian, node, thread };

  tl_test_tau_put (&self, 0, TAU_INIT, 3);
  return self;
}

void
tl_test_tau_put (TlTestTau *self, guint64 time_us, gint64 event, gint64 parameter)
{
  tl_test_put (self->bytes, (guint64) event, self->is_wide ? 8 : 4, self->big_endian);
  tl_test_put (self->bytes, self->node, 2, self->big_endian);
  tl_test_put (self->bytes, self->thread, 2, self->big_endian);
  tl_test_put (self->bytes, 0, self->is_wide ? 4 : 0, self->big_endian);
  tl_test_put (self->bytes, (guint64) parameter, 8, self->big_endian);
  tl_test_put (self->bytes, TL_TEST_TAU_EPOCH_US + time_us, 8, self->big_endian);
}

void
tl_test_tau_span (TlTestTau *self, guint64 begin_us, guint64 end_us, gint64 event)
{
  tl_test_tau_put (self, begin_us, event, 1);
  tl_test_tau_put (self, end_us, event, -1);
}

void
tl_test_tau_trigger (TlTestTau *self, guint64 time_us, gint64 event, gint64 value)
{
  tl_test_tau_put (self, time_us, event, 0);
  tl_test_tau_put (self, time_us, event, value);
  tl_test_tau_put (self, time_us, event, 0);
}

void
tl_test_tau_message (TlTestTau *self,
                     guint64 time_us,
                     gint64 event,
                     guint64 peer,
                     guint64 tag,
                     guint64 size_bytes)
{
  guint64 low = (size_bytes & 0xFFFF) | (tag & 0xFF) << 16 | (peer & 0xFF) << 24;
  guint64 high = (size_bytes >> 16 & 0x3FF) | (tag >> 8) << 16 | (peer >> 8) << 24;

  tl_test_tau_put (self, time_us, event, (gint64) (low | high << 32));
}

const char *
tl_test_tau_write (TlTestTau *self, const char *more_definitions)
{
  g_autoptr (GByteArray) bytes = g_steal_pointer (&self->bytes);
  g_autofree char *records_name =
      g_strdup_printf ("tautrace.%u.0.%u.trc", self->node, self->thread);
  g_autofree char *edf_name = g_strdup_printf ("events.%u.edf", self->node);
  g_autofree char *edf = g_strconcat (definitions, more_definitions, NULL);

  tl_test_write_text (edf_name, edf);
  return tl_test_write (records_name, bytes->data, bytes->len);
}
