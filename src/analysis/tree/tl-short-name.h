#pragma once

#include <glib.h>

/* A function's name in at most `most_characters`, if dropping what says least can do that: first
 * parameters, then template arguments, the return type and outer namespaces. The innermost class
 * and the function's own name are always kept, so the result may be longer. */
char *tl_shorten_name (const char *name, guint most_characters);
