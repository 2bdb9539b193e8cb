#pragma once

/* What the readers of MPI tracers have in common. */

#include "tl-builder.h"

/* The role of an MPI call, by its name with or without brackets; TL_ROLE_USER for other names. */
TlRole tl_mpi_get_role (const char *name);

guint32 tl_mpi_add_rank (TlBuilder *builder, guint32 rank);
