#pragma once

#include <glib.h>

/* The C++ name for a symbol, kept in `strings`; or the symbol itself, if it is not mangled or this
 * build has no demangler. */
const char *tl_demangle (const char *symbol, GStringChunk *strings);
