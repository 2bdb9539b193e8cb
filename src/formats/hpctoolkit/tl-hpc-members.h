#pragma once

#include "tl-hpc-location.h"

/* The locations of a classic database. Their `profile` is a .metric-db file. */
typedef struct _TlHpcMembers TlHpcMembers;

/* From the per-thread files, or the merged ones where there are any. Damage is a warning; it fails
 * only when cancelled or out of memory. */
TlHpcMembers *tl_hpc_members_list (const TlInput *input,
                                   TlLoad *load,
                                   TlBuilder *builder,
                                   GError **error);
void tl_hpc_members_free (TlHpcMembers *self);

/* Finds or adds the location that a column's name gives, and returns its index. */
guint tl_hpc_members_find (TlHpcMembers *self, guint32 rank, guint32 thread);

/* TlHpcLocation; for arranging once no more are added. */
GArray *tl_hpc_members_get_locations (TlHpcMembers *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHpcMembers, tl_hpc_members_free)
