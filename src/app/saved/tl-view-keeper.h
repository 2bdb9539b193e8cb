#pragma once

#include "tl-saved-view.h"

/* Restores a trace's saved view into a tab, and saves it again soon after each change. Trouble is
 * told in the tab of `parts.bookmarks`. */
#define TL_TYPE_VIEW_KEEPER (tl_view_keeper_get_type ())
G_DECLARE_FINAL_TYPE (TlViewKeeper, tl_view_keeper, TL, VIEW_KEEPER, GObject)

/* The document has a path. The parts must outlive the keeper, which saves when it is disposed. */
TlViewKeeper *tl_view_keeper_new (const TlViewParts *parts);

/* Saves now, if anything has changed. */
void tl_view_keeper_flush (TlViewKeeper *self);

/* A file for someone else, which has the user's place too; and adding such a one to the tab. */
void tl_view_keeper_export (TlViewKeeper *self, GFile *file);
void tl_view_keeper_import (TlViewKeeper *self, GFile *file);
