#pragma once

#include "tl-hpc-tree.h"
#include "tl-hpc-values.h"

/* Turns the values of profile.db, which are sums over parts of the tree, into each node's own. */
typedef struct _TlHpcProfiles TlHpcProfiles;

/* Adds the metrics of meta.db that are not there yet, with `flags`. Returns NULL if memory ran out.
 */
TlHpcProfiles *tl_hpc_profiles_new (const TlHpcMeta *meta,
                                    const TlHpcTree *tree,
                                    TlHpcValues *values,
                                    TlMetricFlags flags);
void tl_hpc_profiles_free (TlHpcProfiles *self);

/* `track` is TL_NONE for the summary, which is of `n_threads`. */
gboolean tl_hpc_profiles_import (TlHpcProfiles *self,
                                 TlHpcDb *file,
                                 const TlHpcBlock *block,
                                 guint32 track,
                                 guint n_threads,
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlHpcProfiles, tl_hpc_profiles_free)
