#pragma once

#include "tl-source.h"

/* Archives are unpacked into $XDG_CACHE_HOME/traceloom/unpacked, since readers need folders,
 * offsets and real paths. A copy serves until its archive changes, or until a week after its last
 * use. */

/* Returns the folder with the files of the archive at `path`, which `source` has just opened. */
char *tl_archive_cache_unpack (TlSource *source,
                               const char *path,
                               GCancellable *cancellable,
                               GError **error);

/* Whether the archive that was unpacked into that folder was cut or corrupt. */
gboolean tl_archive_cache_is_damaged (const char *folder);

/* Removes such a folder. */
void tl_archive_cache_drop (const char *folder);

/* If `path` is in the cache, tells the trace where it came from and what could not be unpacked. */
void tl_archive_cache_describe (const char *path, TlBuilder *builder);
