#include "tl-demangle.h"

#include <stdlib.h>
#include <string.h>

/* The demangler keeps tables on the stack, in proportion to the symbol. */
#define LONGEST_SYMBOL 4096

#ifdef HAVE_DEMANGLER
/* From the Itanium C++ ABI; its header is for C++ alone. */
char *__cxa_demangle (const char *symbol, char *buffer, size_t *length, int *status);
#endif

const char *
tl_demangle (const char *symbol, GStringChunk *strings)
{
#ifdef HAVE_DEMANGLER
  char *name = g_str_has_prefix (symbol, "_Z") && strlen (symbol) <= LONGEST_SYMBOL
                   ? __cxa_demangle (symbol, NULL, NULL, NULL)
                   : NULL;

  if (name != NULL)
    symbol = g_string_chunk_insert_const (strings, name);
  free (name);
#endif
  return symbol;
}
