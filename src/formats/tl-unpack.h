#pragma once

#include "tl-source.h"

/* What unpacking could not do. */
typedef struct
{
  guint64 n_skipped;   /* links, devices, and names that lead out of the folder */
  gboolean is_damaged; /* the rest of the archive is missing */
} TlUnpacked;

/* Writes the regular files of a tar or zip archive into an empty folder, and never outside it: no
 * symbolic link is made, and no name may hold "..". `source` is at its start. */
gboolean tl_unpack (TlSource *source,
                    const char *folder,
                    TlUnpacked *outcome,
                    GCancellable *cancellable,
                    GError **error);
