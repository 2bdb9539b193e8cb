#pragma once

#include "tl-test.h"

/* Writes memtrace files in the plainest encoding: every name spelled out, every stack entry a cache
 * miss. The fixtures that memtrace wrote cover the rest. One sample stands for 8,000 bytes. */
typedef struct
{
  GByteArray *file;
  GByteArray *events; /* of the packet in hand */
  guint version;
  gboolean big_endian;

  /* For the header of the packet in hand. */
  guint64 pid;
  guint domain;
  guint64 begin_us;
  guint64 end_us;
  guint64 first_id;
  guint64 next_id;
} TlTestMemtrace;

#define TL_TEST_BYTES_PER_SAMPLE 8000

/* Starts with the info packet, at `start_us`. */
TlTestMemtrace tl_test_memtrace_begin (guint version, gboolean big_endian, guint64 start_us);

/* Writes a packet of its own. `functions` are outermost first, separated by spaces. */
void tl_test_memtrace_location (TlTestMemtrace *self, guint64 code, const char *functions);

/* `codes` ends with 0 and follows `prefix` entries of the last stack. Returns the block's id. */
guint64 tl_test_memtrace_allocate (TlTestMemtrace *self,
                                   guint64 time_us,
                                   gint64 n_words,
                                   gint64 n_samples,
                                   guint prefix,
                                   const guint64 *codes);
void tl_test_memtrace_promote (TlTestMemtrace *self, guint64 time_us, guint64 id);
void tl_test_memtrace_collect (TlTestMemtrace *self, guint64 time_us, guint64 id);

/* Starts an event of any kind, for a test to complete. */
void tl_test_memtrace_event (TlTestMemtrace *self, guint64 time_us, guint kind);

/* Ends the packet in hand, if it has events. */
void tl_test_memtrace_flush (TlTestMemtrace *self);

/* Flushes, writes a scratch file, frees the writer's memory and returns the path. */
const char *tl_test_memtrace_write (TlTestMemtrace *self, const char *name);

#define TL_CODES(...) ((const guint64[]){ __VA_ARGS__, 0 })
