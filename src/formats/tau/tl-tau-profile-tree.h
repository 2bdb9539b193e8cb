#pragma once

#include "tl-tau-profile-file.h"

/* Adds a profile's rows to the calling-context tree as values of `track`. Calls are the same for
 * every metric of a thread, so only one of its profiles should add them. */
void tl_tau_profile_add_tree (const TlTauProfile *profile,
                              TlBuilder *builder,
                              guint32 track,
                              gboolean with_calls);
