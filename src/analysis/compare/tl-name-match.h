#pragma once

#include "tl-trace.h"

typedef enum
{
  TL_BEFORE,
  TL_AFTER,
  TL_N_SIDES
} TlSide;

/* Numbers the functions of two traces so that the same one has the same number in both. Equal names
 * match first. The rest match by what is left of them without one tool's decorations. */
typedef struct
{
  guint32 *ids[TL_N_SIDES]; /* by function; TL_ROOT stays TL_ROOT */
  GPtrArray *functions;     /* by number: the TlFunction of the first trace that has it */
} TlNameMatch;

TlNameMatch *tl_name_match_new (TlTrace *before, TlTrace *after);
void tl_name_match_free (TlNameMatch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlNameMatch, tl_name_match_free)
