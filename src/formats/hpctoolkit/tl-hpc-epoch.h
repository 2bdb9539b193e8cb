#pragma once

#include "tl-hpc-names.h"
#include "tl-hpc-values.h"
#include "tl-hpcrun.h"

/* What the epochs of one raw profile are imported into. */
typedef struct
{
  const TlHpcrun *file;
  gboolean is_main_thread;
  TlHpcNames *names;
  TlBuilder *builder;
  TlHpcValues *values;
  guint32 track;
  TlIdMap *sampled; /* gets the context for each node id, with TL_ROOT for idleness */
} TlHpcThread;

void tl_hpc_import_epoch (const TlHpcThread *thread, const TlHpcrunEpoch *epoch);
