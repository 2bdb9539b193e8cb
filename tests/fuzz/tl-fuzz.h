#pragma once

#include <glib.h>

/* Feeds bytes to one parser, and its result to all that follows. A broken promise aborts.
 *
 * The input of a reader is a bundle of files, as `tail -v -n +1 FILE...` prints them. */
typedef struct
{
  const char *name;
  void (*run) (const char *format, const guint8 *bytes, gsize size_bytes);
  const char *format; /* traces of any other are not loaded; or NULL */
} TlFuzzTarget;

/* Ends with a NULL name. */
extern const TlFuzzTarget tl_fuzz_targets[];

/* Call this first. Each run empties Traceloom's cache, so the cache folder must be a scratch one.
 */
void tl_fuzz_begin (void);
