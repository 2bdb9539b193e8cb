#pragma once

#include "tl-hpc-columns.h"
#include "tl-hpctrace.h"

/* What experiment.xml leaves for the per-thread files. The caller sets the first four. */
typedef struct
{
  TlBuilder *builder;
  TlHpcValues *values;
  TlHpcMembers *members;
  TlHpcColumns *columns;

  GPtrArray *locations; /* the wanted ones */
  TlIdMap statements;   /* contexts by node id */
  TlIdMap sampled;      /* contexts by the id that traces use, with TL_ROOT for idleness */
  TlHpcClock clock;
} TlHpcExperiment;

/* Adds the tracks, the metrics, the tree and its values. Fails if there is no tree. */
gboolean tl_hpc_experiment_read (TlHpcExperiment *self,
                                 const TlInput *input,
                                 TlLoad *load,
                                 GError **error);
void tl_hpc_experiment_clear (TlHpcExperiment *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlHpcExperiment, tl_hpc_experiment_clear)
