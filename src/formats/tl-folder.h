#pragma once

#include <glib.h>

/* The sorted names in a folder, for finding a trace's files. */
typedef struct
{
  char *path;
  GPtrArray *names;
} TlFolder;

TlFolder *tl_folder_list (const char *path, GError **error);
void tl_folder_free (TlFolder *self);

/* Any file may be compressed and then called NAME.gz, .xz, .zst or .bz2. These two hide that
 * difference. */

/* The name of a file without its folder and without such an ending. */
char *tl_dup_plain_name (const char *path);

/* The path of `name` or else of its compressed form in a folder, or NULL if neither exists. */
char *tl_find_file (const char *folder, const char *name);

/* Matches a plain name against a pattern in which each # is a decimal number, and stores those. */
gboolean tl_match_numbered_name (const char *name, const char *pattern, guint32 *numbers);

/* The paths of the files that match such a pattern, in numeric order. Of NAME and NAME.gz it lists
 * only the first. */
GPtrArray *tl_folder_find_numbered (const TlFolder *self, const char *pattern);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlFolder, tl_folder_free)
