#pragma once

#include "tl-progress.h"

/* All that a load looked at: files, the names in folders, and paths at which there was nothing.
 * Paths inside a base folder are kept relative to it, so the list holds for a copy of that too.
 *
 * A file is unchanged if its size, inode and times are. Failing that, it is if it has a checksum
 * and still matches it. */
typedef struct _TlSources TlSources;

#define TL_SOURCES_TYPE "a(ayuttmu)"

TlSources *tl_sources_new (const char *base);
TlSources *tl_sources_new_from_variant (const char *base, GVariant *list);
void tl_sources_free (TlSources *self);

/* Notes how a path is now, unless it is noted already. Any thread may call this one. */
void tl_sources_add (TlSources *self, const char *path);

/* Reads all files. One that cannot be read gets no checksum. */
void tl_sources_add_checksums (TlSources *self, TlProgress *progress);

/* Returns a floating reference. */
GVariant *tl_sources_to_variant (const TlSources *self);

/* A path that is no longer as noted, or NULL. This may have to read files. */
char *tl_sources_find_changed (const TlSources *self, TlProgress *progress);

/* A digest of how all paths are now, without reading any file. */
char *tl_sources_dup_state (const TlSources *self);

/* The rest of `path` after `base`, or all of it if it lies elsewhere. */
const char *tl_path_skip_base (const char *path, const char *base);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSources, tl_sources_free)
