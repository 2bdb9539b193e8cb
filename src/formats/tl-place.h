#pragma once

#include "tl-symbols.h"

/* Deeper nesting of loops and inlined calls is counted for the level at this depth. */
#define TL_MOST_LEVELS 128

/* A function, or a loop or inlined call in the level before it. */
typedef struct
{
  TlEdge edge;
  const char *name;  /* of the function; NULL for a loop */
  TlSite definition; /* of the function */
  TlSite site;       /* of the loop or the call */
} TlLevel;

/* Where an address lies in the source. Its strings belong to what it was looked up in. */
typedef struct
{
  TlSite site;
  guint n_levels; /* at least 1 */
  TlLevel levels[];
} TlPlace;

/* Free it with g_free(). */
static inline TlPlace *
tl_place_new (const TlLevel *levels, guint n_levels, TlSite site)
{
  TlPlace *self = g_malloc (sizeof (TlPlace) + n_levels * sizeof (TlLevel));

  self->site = site;
  self->n_levels = n_levels;
  for (guint i = 0; i < n_levels; i++)
    self->levels[i] = levels[i];
  return self;
}
