#pragma once

#include "tl-otf2-check.h"
#include "tl-otf2-definitions.h"

/* What the locations of one archive share while their events are read. */
typedef struct
{
  const TlInput *input;
  const TlOtf2Definitions *definitions;
  TlOtf2Anchor anchor;
  TlLoad *load;
  TlBuilder *builder;
  TlIdMap frames;         /* by region */
  TlIdMap contexts;       /* by calling context */
  GHashTable *names;      /* frames by interned name */
  GByteArray *heap_roles; /* by frame */
  TlVector heap_calls;
} TlOtf2Archive;

/* Where a location is shown. */
typedef struct
{
  guint32 track;
  guint32 process_track;
  const char *name;
} TlOtf2Row;

/* Imports or dumps a location's first `n_sound` events. Returns FALSE if not all could be read. */
gboolean tl_otf2_read_events (TlOtf2Archive *archive,
                              OTF2_Reader *reader,
                              const TlOtf2Definition *location,
                              const TlOtf2Row *row,
                              guint64 n_sound);
