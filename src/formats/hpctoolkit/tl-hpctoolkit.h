#pragma once

#include "tl-format.h"

#include <string.h>

#define TL_HPCRUN_MAGIC "HPCRUN-profile____"
#define TL_HPCTRACE_MAGIC "HPCRUN-trace______"
#define TL_METRIC_DB_MAGIC "HPCPROF-metricdb__"
#define TL_HPC_DB_MAGIC "HPCTOOLKIT"

/* The first three are followed by five characters of version and a "b". */
#define TL_HPC_MAGIC_BYTES 18
#define TL_HPC_HEADER_BYTES 24

extern const TlFormat tl_hpctoolkit_format;

/* Each kind of folder has these two, as in TlFormat. The input's first file is meta.db or
 * experiment.xml, where it has one. */
gboolean tl_hpc_read_raw (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);
gboolean tl_hpc_read_classic (const TlInput *input,
                              TlLoad *load,
                              TlBuilder *builder,
                              GError **error);
gboolean tl_hpc_read_database (const TlInput *input,
                               TlLoad *load,
                               TlBuilder *builder,
                               GError **error);
gboolean tl_hpc_dump_raw (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);
gboolean tl_hpc_dump_classic (const TlInput *input,
                              TlLoad *load,
                              TlBuilder *builder,
                              GError **error);
gboolean tl_hpc_dump_database (const TlInput *input,
                               TlLoad *load,
                               TlBuilder *builder,
                               GError **error);

static inline gboolean
tl_hpc_has_magic (const guint8 *bytes, gsize size_bytes, const char *magic)
{
  return size_bytes >= strlen (magic) && memcmp (bytes, magic, strlen (magic)) == 0;
}

/* Turns the failure of one file among several into a warning, unless the load must end. Takes
 * `failure`, which may be NULL. */
gboolean tl_hpc_survive (TlBuilder *builder, GError *failure, GError **error);
