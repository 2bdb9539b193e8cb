#pragma once

#include "tl-hpc-values.h"

/* Adds the metrics that metrics/default.yaml lists, in its order: those of meta.db with their
 * descriptions, and derived ones. Returns whether there is such a file and it could be read; any
 * fault is a warning. */
gboolean tl_hpc_read_yaml (const char *folder,
                           TlHpcValues *values,
                           TlLoad *load,
                           TlBuilder *builder);
