#pragma once

#include <gio/gio.h>

/* A saved view: a key file with a group for each item, named for its kind and numbered, as in
 * [bookmark 2]. docs/bookmarks.md has the format, which every later release has to read. */

#define TL_VIEW_FILE_VERSION 1

/* Where a trace's view is kept by itself. */
char *tl_view_file_dup_path (const char *trace_path);

/* Fails if the file is damaged or of a later version, and with G_FILE_ERROR_NOENT if there is none.
 */
GKeyFile *tl_view_file_read (const char *path, GError **error);

/* Replaces the file as a whole, unless it is there and cannot be read. */
gboolean tl_view_file_write (const char *path, GKeyFile *view, GError **error);

GBytes *tl_view_file_to_bytes (GKeyFile *view);

/* One group of a view. Getters give NULL, 0 or FALSE for what is missing or wrong. */
typedef struct
{
  GKeyFile *view;
  char group[48];
} TlViewItem;

TlViewItem tl_view_add_item (GKeyFile *view, const char *kind);

/* Adds a copy of an item of another view. */
void tl_view_copy_item (GKeyFile *view, const TlViewItem *item);

gboolean tl_view_item_is (const TlViewItem *self, const char *kind);

/* NULL leaves the key out. */
void tl_view_item_set_text (const TlViewItem *self, const char *key, const char *text);
void tl_view_item_set_number (const TlViewItem *self, const char *key, gint64 number);
char *tl_view_item_dup_text (const TlViewItem *self, const char *key);
gint64 tl_view_item_get_number (const TlViewItem *self, const char *key);

/* The place of a key's text among `names`, of which any may be NULL; or `n_names`. */
guint tl_view_item_get_choice (const TlViewItem *self,
                               const char *key,
                               const char *const *names,
                               guint n_names);

/* As "#rrggbb". */
void tl_view_item_set_color (const TlViewItem *self, guint32 color);
gboolean tl_view_item_get_color (const TlViewItem *self, guint32 *color);
