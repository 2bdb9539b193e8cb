#pragma once

#include <glib.h>

/* A sandbox's file chooser hands over a stand-in for each file, in the document portal's folder,
 * where a trace's other files are not. */

gboolean tl_portal_is_sandboxed (void);

/* The real path behind such a stand-in if that can be read, and otherwise a copy of `path`. */
char *tl_portal_resolve (const char *path);

/* Whether `path` is a file that was handed over without the rest of its folder. */
gboolean tl_portal_is_lone_file (const char *path);
