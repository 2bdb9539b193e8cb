#pragma once

#include "tl-place.h"

/* The symbols and debugging information of an ELF file. Only local files are ever read, and none is
 * mapped. One thread at a time may use it. */
typedef struct _TlBinary TlBinary;

/* Whether this build can read any. */
gboolean tl_binary_is_supported (void);

/* Returns NULL if there is no ELF file at `path`. Separate debugging information is looked for by
 * build id under /usr/lib/debug, and by its link's name beside the file. */
TlBinary *tl_binary_open (const char *path);
void tl_binary_free (TlBinary *self);

/* For a link-time address. Returns NULL if no symbol covers it. */
TlPlace *tl_binary_look_up (TlBinary *self, guint64 address);
