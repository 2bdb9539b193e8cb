#pragma once

#include "tl-index-cache.h"
#include "tl-input.h"

typedef struct
{
  char text[TL_INDEX_NAME_LENGTH + 1];
} TlIndexName;

/* What an index is looked up by. Whether it is still right is up to its TlSources. */
typedef struct
{
  char *base;           /* the trace's folder */
  TlIndexName key;      /* of the names of its files in there, and the load options */
  TlIndexName local;    /* for the cache: also of the folder, so a new run replaces the last */
  TlIndexName portable; /* instead also of the files' sizes and first bytes */
  gboolean is_large;    /* enough to be indexed without being asked */
} TlIndexKey;

void tl_index_key_init (TlIndexKey *self, const TlInput *input);
void tl_index_key_clear (TlIndexKey *self);
