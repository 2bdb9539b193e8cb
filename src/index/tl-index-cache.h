#pragma once

#include <glib/gstdio.h>

/* The folder of indexes, and its upkeep. The files of one index share a name of 32 hex digits:
 *
 *   NAME.tlindex         the index; whoever uses it holds a shared flock()
 *   NAME.tlindex.XXXXXX  a draft, locked in the same way
 *   NAME.tlcheck         a receipt: the state in which index and trace were last found sound. Its
 *                        time is that of the last use.
 *
 * Nothing else in a folder is ever touched. */
#define TL_INDEX_NAME_LENGTH 32
#define TL_INDEX_SUFFIX ".tlindex"
#define TL_RECEIPT_SUFFIX ".tlcheck"

#define TL_INDEX_DEFAULT_LIMIT_GIB 20
#define TL_INDEX_MOST_LIMIT_GIB 100000

typedef struct
{
  guint n_indexes;
  guint64 size_bytes; /* with drafts */
} TlIndexUsage;

char *tl_index_cache_dup_folder (void);
gboolean tl_index_cache_owns_name (const char *name);

/* The limit is in a file of its own, since the command line has no GSettings. With a limit of 0,
 * indexes are written only on request. */
guint tl_index_cache_get_limit_gib (void);
gboolean tl_index_cache_set_limit_gib (guint limit_gib, GError **error);

/* Removes abandoned drafts, and then indexes, least recently used first, until at most `most_bytes`
 * are left. It spares those in use, by any process. Returns what is left. */
TlIndexUsage tl_index_cache_trim (const char *folder, guint64 most_bytes);

/* Differs after any change to a file, or if another has taken its place. */
guint64 tl_file_stamp (const GStatBuf *status);
