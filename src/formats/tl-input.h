#pragma once

#include <glib.h>

typedef struct _TlFormat TlFormat;

/* One trace on disk: found, but not read yet. Immutable once it is handed out. */
typedef struct
{
  const TlFormat *format;
  char *path;            /* absolute; the file or folder that stands for the trace */
  GPtrArray *files;      /* the paths of the files that hold its data; never empty */
  GArray *nodes;         /* pairs of the first and last node to read, or NULL for all */
  char **symbol_folders; /* where else to look for binaries; or NULL */
  char *definitions;     /* a file of them that the user named, or NULL */
} TlInput;

TlInput *tl_input_new_for_file (const TlFormat *format, const char *path);

/* Takes `files`, and returns NULL if there are none. */
TlInput *tl_input_new_take_files (const TlFormat *format, const char *path, GPtrArray *files);

/* TAU's records with the definitions in any file, as its converters take them. */
TlInput *tl_input_new_for_tau (const char *records, const char *definitions);

/* The same trace, of which only some nodes are read. `nodes` is like "0,2-5", or empty for all.
 * Fails with G_OPTION_ERROR_BAD_VALUE if it is not, or with TL_ERROR if the trace has no nodes. */
TlInput *tl_input_new_for_nodes (const TlInput *self, const char *nodes, GError **error);
gboolean tl_input_has_nodes (const TlInput *self);
gboolean tl_input_wants_node (const TlInput *self, guint64 node);

/* The same trace, with more folders to look for binaries in. `folders` may be NULL. */
TlInput *tl_input_new_with_symbols (const TlInput *self, const char *const *folders);

/* The same trace with the same options, now that it has these files. */
TlInput *tl_input_new_with_files (const TlInput *self, GPtrArray *files);

TlInput *tl_input_ref (TlInput *self);
void tl_input_unref (TlInput *self);

gboolean tl_input_equal (const TlInput *self, const TlInput *other);

/* The name of its file or folder, in UTF-8. */
char *tl_input_dup_title (const TlInput *self);
const char *tl_input_get_format_title (const TlInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlInput, tl_input_unref)
