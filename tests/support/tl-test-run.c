#include "tl-test-run.h"

#include "tl-mpi.h"

#define LATENCY_NS 1000

guint32
tl_test_add_frame (TlBuilder *builder, const char *name, TlEdge edge)
{
  TlSymbols *symbols = tl_builder_get_symbols (builder);
  TlFunction function = { .name = name,
                          .role = g_str_has_prefix (name, "lib:")       ? TL_ROLE_LIBRARY
                                  : g_str_has_prefix (name, "runtime:") ? TL_ROLE_RUNTIME
                                                                        : tl_mpi_get_role (name) };

  return tl_symbols_add_frame (
      symbols,
      &(TlFrame){ .function = tl_symbols_add_function (symbols, &function), .edge = edge });
}

TlTestRun
tl_test_run_begin (guint n_ranks)
{
  TlTestRun self = { .builder = tl_builder_new (), .n_ranks = n_ranks };

  for (guint rank = 0; rank < n_ranks; rank++)
    {
      self.tracks[rank] = tl_builder_add_track (self.builder, tl_mpi_add_rank (self.builder, rank),
                                                TL_TRACK_THREAD, 0, "Thread 0");
      self.stacks[rank] = tl_span_stack_new (self.builder, self.tracks[rank]);
      tl_test_run_enter (&self, rank, "main");
    }

  return self;
}

TlTrace *
tl_test_run_finish (TlTestRun *self)
{
  g_autoptr (TlBuilder) builder = self->builder;

  for (guint rank = 0; rank < self->n_ranks; rank++)
    {
      tl_span_stack_close (self->stacks[rank], self->clocks_ns[rank]);
      tl_span_stack_free (self->stacks[rank]);
    }

  return tl_builder_finish (builder, NULL);
}

void
tl_test_run_enter (TlTestRun *self, guint rank, const char *name)
{
  tl_span_stack_enter (self->stacks[rank], self->clocks_ns[rank],
                       tl_test_add_frame (self->builder, name, TL_EDGE_CALLED));
}

void
tl_test_run_leave (TlTestRun *self, guint rank)
{
  tl_span_stack_leave (self->stacks[rank], self->clocks_ns[rank],
                       tl_span_stack_get_frame (self->stacks[rank], 0));
}

void
tl_test_run_call (TlTestRun *self, guint rank, const char *name, gint64 duration_ns)
{
  tl_test_run_enter (self, rank, name);
  self->clocks_ns[rank] += duration_ns;
  tl_test_run_leave (self, rank);
}

void
tl_test_run_message (TlTestRun *self, guint sender, guint receiver, gboolean is_synchronous)
{
  gint64 send_ns = self->clocks_ns[sender];
  gint64 receive_ns = MAX (send_ns, self->clocks_ns[receiver]) + LATENCY_NS;

  tl_builder_add_message (
      self->builder,
      &(TlEndpoint){ .time_ns = send_ns, .size = 8, .track = self->tracks[sender], .lane = 1 },
      &(TlEndpoint){ .time_ns = receive_ns, .track = self->tracks[receiver], .lane = 1 });
  tl_test_run_call (self, sender, "MPI_Send", is_synchronous ? receive_ns - send_ns : LATENCY_NS);
  tl_test_run_call (self, receiver, "MPI_Recv", receive_ns - self->clocks_ns[receiver]);
}

void
tl_test_run_barrier (TlTestRun *self)
{
  gint64 last_ns = 0;

  for (guint rank = 0; rank < self->n_ranks; rank++)
    last_ns = MAX (last_ns, self->clocks_ns[rank]);
  for (guint rank = 0; rank < self->n_ranks; rank++)
    tl_test_run_call (self, rank, "MPI_Barrier", last_ns + LATENCY_NS - self->clocks_ns[rank]);
}
