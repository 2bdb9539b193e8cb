#pragma once

#include "tl-span-stack.h"
#include "tl-test.h"

/* Plays a parallel program, in which a test can plant a fault. Each rank has one thread, which is
 * in "main" throughout, and a clock that its calls advance. */

#define TL_TEST_MOST_RANKS 16
#define TL_MS G_GINT64_CONSTANT (1000000)

typedef struct
{
  TlBuilder *builder;
  guint n_ranks;
  guint32 tracks[TL_TEST_MOST_RANKS];
  TlSpanStack *stacks[TL_TEST_MOST_RANKS];
  gint64 clocks_ns[TL_TEST_MOST_RANKS];
} TlTestRun;

TlTestRun tl_test_run_begin (guint n_ranks);
TlTrace *tl_test_run_finish (TlTestRun *self);

/* The role follows from the name: "MPI_...", "lib:..." or "runtime:...". */
guint32 tl_test_add_frame (TlBuilder *builder, const char *name, TlEdge edge);

void tl_test_run_enter (TlTestRun *self, guint rank, const char *name);
void tl_test_run_leave (TlTestRun *self, guint rank);
void tl_test_run_call (TlTestRun *self, guint rank, const char *name, gint64 duration_ns);

/* The message takes a microsecond. A synchronous send also waits for its receiver. */
void tl_test_run_message (TlTestRun *self, guint sender, guint receiver, gboolean is_synchronous);

/* All ranks leave a microsecond after the last has entered. */
void tl_test_run_barrier (TlTestRun *self);
