#include "tl-mpi.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Beginnings of names after "MPI_"; the first that fits decides. A call that only posts a request
 * takes the role of what it asks for. */
static const struct
{
  TlRole role;
  const char *const prefixes[24];
} roles[] = {
  { TL_ROLE_RECEIVE,
    { "recv", "irecv", "mrecv", "imrecv", "sendrecv", "wait", "test", "probe", "iprobe", "mprobe",
      "improbe" } },
  { TL_ROLE_SEND,
    { "send", "isend", "ssend", "issend", "bsend", "ibsend", "rsend", "irsend", "start" } },
  { TL_ROLE_COLLECTIVE,
    { "barrier", "bcast", "reduce", "allreduce", "gather", "allgather", "scatter", "alltoall",
      "scan", "exscan", "neighbor_", "comm_split", "comm_dup", "comm_create", "cart_create",
      "win_fence", "collective sync" } },
};

TlRole
tl_mpi_get_role (const char *name)
{
  if (g_ascii_strncasecmp (name, "MPI_", 4) != 0 && !g_str_has_prefix (name, "MPI "))
    return TL_ROLE_USER;

  for (guint i = 0; i < G_N_ELEMENTS (roles); i++)
    for (const char *const *prefix = roles[i].prefixes; *prefix != NULL; prefix++)
      if (g_ascii_strncasecmp (name + 4, *prefix, strlen (*prefix)) == 0)
        return roles[i].role;

  return TL_ROLE_RUNTIME;
}

guint32
tl_mpi_add_rank (TlBuilder *builder, guint32 rank)
{
  g_autofree char *name = g_strdup_printf (_ ("Rank %u"), rank);

  return tl_builder_add_track (builder, TL_NONE, TL_TRACK_PROCESS, rank, name);
}
