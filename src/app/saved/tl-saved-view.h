#pragma once

#include "tl-band-editor.h"
#include "tl-bookmarks.h"
#include "tl-tree-state.h"

/* The parts of a tab that hold what the user has made. */
typedef struct
{
  TlDocument *document;
  TlTreeState *tree;
  TlBandEditor *bands;
  TlBookmarks *bookmarks;
} TlViewParts;

/* `with_place` adds the visible times, and the selected times and tracks. */
GKeyFile *tl_view_capture (const TlViewParts *parts, gboolean with_place);

/* Adds a view's items to what the parts have. Those that do not apply to this trace are copied to
 * `leftovers`, and their number is returned. */
guint tl_view_restore (const TlViewParts *parts, GKeyFile *view, GKeyFile *leftovers);
