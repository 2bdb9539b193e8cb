#pragma once

#include <gio/gio.h>

/* The list of traces that were opened last, which is the setting "recent-traces". */

/* Puts a trace first, unless the user wants none remembered. `name_path` is the file or folder that
 * names the trace. A folder may hold several, so `file_path` is what opens it again. */
void tl_recent_add (const char *name_path, const char *file_path);

void tl_recent_remove (const char *file_uri);
void tl_recent_clear (void);
