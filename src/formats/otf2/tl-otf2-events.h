#pragma once

#include "tl-otf2-definitions.h"

/* What the locations of one archive share while their events are read. */
typedef struct
{
  const TlInput *input;
  const TlOtf2Definitions *definitions;
  TlLoad *load;
  TlBuilder *builder;
  TlIdMap frames;         /* by region */
  GHashTable *names;      /* frames by interned name */
  GByteArray *heap_roles; /* by frame */
  TlVector heap_calls;
} TlOtf2Archive;

/* Imports or dumps one location's events. Returns FALSE if not all could be read. */
gboolean tl_otf2_read_events (TlOtf2Archive *archive,
                              OTF2_Reader *reader,
                              const TlOtf2Definition *location,
                              guint32 track,
                              guint64 size_bytes);
