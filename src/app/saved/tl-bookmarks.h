#pragma once

#include "tl-document.h"

#include <gtk/gtk.h>

/* A popover with the user's named ranges of time, in order. Emits "changed". */
#define TL_TYPE_BOOKMARKS (tl_bookmarks_get_type ())
G_DECLARE_FINAL_TYPE (TlBookmarks, tl_bookmarks, TL, BOOKMARKS, GtkPopover)

typedef struct
{
  const char *name;
  const char *note;
  gint64 begin_ns;
  gint64 end_ns;
} TlBookmark;

/* Once, before it is shown. */
void tl_bookmarks_set_document (TlBookmarks *self, TlDocument *document);

guint tl_bookmarks_get_length (TlBookmarks *self);
const TlBookmark *tl_bookmarks_get (TlBookmarks *self, guint index);

/* Copies it, unless there is an equal one. */
void tl_bookmarks_add (TlBookmarks *self, const TlBookmark *bookmark);
