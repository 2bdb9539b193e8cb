#pragma once

#include "tl-condition.h"

/* The text of a condition, compiled. It is a name, which may end in ":LINE" or ":FIRST-LAST". For a
 * stack it may be a chain of them, outermost first: "a => b" is b called by a, and "a => * => b"
 * has any run of frames between the two. A file's whole name is also any tail of its path. */
typedef struct _TlPattern TlPattern;

#define TL_MOST_STEPS 8

/* Errors are in G_OPTION_ERROR. */
TlPattern *tl_pattern_new (const TlCondition *condition, GError **error);
void tl_pattern_free (TlPattern *self);
gboolean tl_pattern_check (const TlCondition *condition, GError **error);

/* These give sets of steps as bits, with the outermost as bit 0. */

guint8 tl_pattern_get_last (const TlPattern *self);

/* The steps after which any frames may follow, which the last is one of. */
guint8 tl_pattern_get_gaps (const TlPattern *self);

/* The steps that a name matches, whatever the line. The name may be NULL. */
guint8 tl_pattern_match_name (const TlPattern *self, const char *name);

/* For each frame of a trace, the steps that it matches. */
guint8 *tl_pattern_match_frames (const TlPattern *self, TlTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlPattern, tl_pattern_free)
