#pragma once

#include "tl-test.h"

/* Writes TAU records. Times are microseconds after TL_TEST_TAU_EPOCH_US. */
typedef struct
{
  GByteArray *bytes;
  gboolean is_wide;
  gboolean big_endian;
  guint16 node;
  guint16 thread;
} TlTestTau;

#define TL_TEST_TAU_EPOCH_US G_GUINT64_CONSTANT (1700000000000000)

/* The ids that tl_test_tau_write() defines, besides any that it is given. */
enum
{
  TAU_MAIN = 1,
  TAU_WORK,
  TAU_WAIT, /* MPI_Wait() */
  TAU_EVENT,
  TAU_METRIC, /* CPU_TIME */
  TAU_INIT = 60000,
  TAU_FLUSH,
  TAU_CLOSE = 60003,
  TAU_SEND = 60007,
  TAU_RECEIVE,
};

/* Starts with the first record of a thread, at time 0. */
TlTestTau tl_test_tau_begin (guint16 node, guint16 thread, gboolean is_wide, gboolean big_endian);

void tl_test_tau_put (TlTestTau *self, guint64 time_us, gint64 event, gint64 parameter);
void tl_test_tau_span (TlTestTau *self, guint64 begin_us, guint64 end_us, gint64 event);
void tl_test_tau_trigger (TlTestTau *self, guint64 time_us, gint64 event, gint64 value);
void tl_test_tau_message (TlTestTau *self,
                          guint64 time_us,
                          gint64 event,
                          guint64 peer,
                          guint64 tag,
                          guint64 size_bytes);

/* Writes the thread's file and its node's definitions into the scratch folder, frees the records,
 * and returns the path of the first. */
const char *tl_test_tau_write (TlTestTau *self, const char *more_definitions);
