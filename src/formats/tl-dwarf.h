#pragma once

#include "tl-place.h"

#include <libelf.h>

/* Files, lines and inlined calls from DWARF. Built only with libdw. */
typedef struct _TlDwarf TlDwarf;

/* Returns NULL if the file has none. Both arguments must outlive it. */
TlDwarf *tl_dwarf_new (Elf *elf, GStringChunk *strings);
void tl_dwarf_free (TlDwarf *self);

/* Of TL_MOST_LEVELS levels, completes the first, which is the function, and adds the calls that
 * were inlined into it. Returns how many there are then. */
guint tl_dwarf_look_up (TlDwarf *self, guint64 address, TlLevel *levels, TlSite *site);
