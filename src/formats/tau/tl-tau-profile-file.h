#pragma once

#include "tl-format.h"

/* The text of one profile.N.C.T, parsed. Names have no trailing spaces. */

typedef struct
{
  const char *name; /* a function, or a path "a => b" */
  const char *groups;
  double calls;
  double callees;
  double exclusive;
  double inclusive;
} TlTauRow;

typedef struct
{
  const char *name;
  double count;
  double max;
  double min;
  double mean;
  double squares;
} TlTauUserEvent;

typedef struct
{
  GStringChunk *strings;
  const char *name;
  const char *metric;
  GPtrArray *metadata; /* key, value, key, value... */
  GArray *rows;
  GArray *events;
} TlTauProfile;

TlTauProfile *tl_tau_profile_read (const char *path,
                                   TlLoad *load,
                                   TlBuilder *builder,
                                   GError **error);
void tl_tau_profile_free (TlTauProfile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTauProfile, tl_tau_profile_free)
