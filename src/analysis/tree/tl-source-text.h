#pragma once

#include <glib.h>

/* A source file that a trace names, read for display. The name is untrusted, so only regular files
 * of bounded size are read. */
typedef struct
{
  char *path;       /* these two are NULL if it was not found */
  char *text;       /* valid UTF-8, with overlong lines cut */
  GPtrArray *tried; /* for display: each place that was looked at before, with any reason */
} TlSourceText;

/* Looks for the copy that is kept with the trace, then in each of `folders` for ever shorter ends
 * of the name, then where the name says, and last beside the trace. `trace_path` is the trace's
 * file or folder. It and `folders` may be NULL. Blocks. */
TlSourceText *tl_source_text_new (const char *name,
                                  const char *trace_path,
                                  const char *const *folders);
void tl_source_text_free (TlSourceText *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSourceText, tl_source_text_free)
