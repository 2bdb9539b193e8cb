#pragma once

#include "tl-loader.h"

/* Watches the files of an open trace. It asks for their sizes now and then, since the file systems
 * of clusters send no notice of what another machine writes.
 *
 * - "changed": they differ from what was last read, for the first time.
 * - "read" (TlTrace *, gboolean has_restarted): while following, a newer snapshot.
 * - "failed" (const char *message): there will be none. */
#define TL_TYPE_FOLLOWER (tl_follower_get_type ())
G_DECLARE_FINAL_TYPE (TlFollower, tl_follower, TL, FOLLOWER, GObject)

/* Make it before the trace is read, so that no change is missed. Disposing stops it. */
TlFollower *tl_follower_new (TlInput *input);

void tl_follower_set_following (TlFollower *self, gboolean is_following);
