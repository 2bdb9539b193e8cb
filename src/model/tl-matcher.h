#pragma once

#include "tl-builder.h"

/* Pairs sends with receives, in bounded memory. Ends are sorted by queue and time and walked side
 * by side, and the pairs are sorted by the time of sending. Equal times stay in the order given. */
typedef struct _TlMatcher TlMatcher;

TlMatcher *tl_matcher_new (void);
void tl_matcher_free (TlMatcher *self);

/* Gives a new matcher the ends that were added to `from`, which must outlive it. */
void tl_matcher_copy (TlMatcher *self, const TlMatcher *from);

void tl_matcher_add (TlMatcher *self, const TlEndpoint *endpoint);
void tl_matcher_add_pair (TlMatcher *self, const TlEndpoint *send, const TlEndpoint *receive);

/* Adds the ends of `part`, which has no pairs, with their tracks mapped. */
void tl_matcher_join (TlMatcher *self, TlMatcher *part, const guint32 *track_map);

/* Returns the message column, or fails `store`. The matcher can then only be freed. */
TlColumn tl_matcher_finish (TlMatcher *self,
                            TlStore *store,
                            guint64 *n_lone_sends,
                            guint64 *n_lone_receives);
