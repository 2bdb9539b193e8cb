#include "tl-view-keeper.h"

#include "tl-save.h"
#include "tl-view-file.h"

#include <glib/gi18n.h>

#define DELAY_MS 400

struct _TlViewKeeper
{
  GObject parent_instance;

  TlViewParts parts;
  char *path;
  GKeyFile *leftovers; /* items for other nodes or a later release, which stay in the file */
  GBytes *saved;
  gboolean has_complained;
  guint timer;
};

G_DEFINE_FINAL_TYPE (TlViewKeeper, tl_view_keeper, G_TYPE_OBJECT)

static void
tell (TlViewKeeper *self, const char *text)
{
  tl_toast (GTK_WIDGET (self->parts.bookmarks), text);
}

static void
complain (TlViewKeeper *self, const GError *error)
{
  g_autofree char *text =
      g_strdup_printf (_ ("Bookmarks and choices are not being saved. %s"), error->message);

  if (!self->has_complained)
    tell (self, text);
  self->has_complained = TRUE;
}

static GKeyFile *
capture (TlViewKeeper *self)
{
  GKeyFile *view = tl_view_capture (&self->parts, FALSE);
  g_auto (GStrv) groups = g_key_file_get_groups (self->leftovers, NULL);

  for (guint i = 0; groups[i] != NULL; i++)
    {
      TlViewItem item = { .view = self->leftovers };

      g_strlcpy (item.group, groups[i], sizeof item.group);
      tl_view_copy_item (view, &item);
    }

  return view;
}

static gboolean
on_timeout (gpointer self)
{
  tl_view_keeper_flush (self);
  return G_SOURCE_REMOVE;
}

static void
on_changed (TlViewKeeper *self)
{
  if (self->timer == 0)
    self->timer = g_timeout_add (DELAY_MS, on_timeout, self);
}

static void
tl_view_keeper_dispose (GObject *object)
{
  tl_view_keeper_flush (TL_VIEW_KEEPER (object));

  G_OBJECT_CLASS (tl_view_keeper_parent_class)->dispose (object);
}

static void
tl_view_keeper_finalize (GObject *object)
{
  TlViewKeeper *self = TL_VIEW_KEEPER (object);

  g_key_file_unref (self->leftovers);
  g_bytes_unref (self->saved);
  g_free (self->path);

  G_OBJECT_CLASS (tl_view_keeper_parent_class)->finalize (object);
}

static void
tl_view_keeper_class_init (TlViewKeeperClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tl_view_keeper_dispose;
  G_OBJECT_CLASS (klass)->finalize = tl_view_keeper_finalize;
}

static void
tl_view_keeper_init (TlViewKeeper *self)
{
  self->leftovers = g_key_file_new ();
}

TlViewKeeper *
tl_view_keeper_new (const TlViewParts *parts)
{
  TlViewKeeper *self = g_object_new (TL_TYPE_VIEW_KEEPER, NULL);
  g_autoptr (GKeyFile) stored = NULL, restored = NULL;
  g_autoptr (GError) error = NULL;

  self->parts = *parts;
  self->path = tl_view_file_dup_path (tl_document_get_path (parts->document));
  stored = tl_view_file_read (self->path, &error);
  if (stored != NULL)
    tl_view_restore (parts, stored, self->leftovers);
  else if (!g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    complain (self, error);

  restored = capture (self);
  self->saved = tl_view_file_to_bytes (restored);
  tl_watch (tl_document_get_selection (parts->document), "changed", on_changed, self);
  tl_watch (parts->document, "rows-changed", on_changed, self);
  tl_watch (parts->document, "colors-changed", on_changed, self);
  tl_watch (parts->tree, "asked", on_changed, self);
  tl_watch (parts->bands, "changed", on_changed, self);
  tl_watch (parts->bookmarks, "changed", on_changed, self);
  return self;
}

void
tl_view_keeper_flush (TlViewKeeper *self)
{
  g_autoptr (GKeyFile) view = self->timer != 0 ? capture (self) : NULL;
  g_autoptr (GBytes) bytes = view != NULL ? tl_view_file_to_bytes (view) : NULL;
  g_autoptr (GError) error = NULL;

  g_clear_handle_id (&self->timer, g_source_remove);
  if (bytes == NULL || g_bytes_equal (bytes, self->saved))
    return;

  if (!tl_view_file_write (self->path, view, &error))
    {
      complain (self, error);
      return;
    }

  g_bytes_unref (self->saved);
  self->saved = g_steal_pointer (&bytes);
}

void
tl_view_keeper_export (TlViewKeeper *self, GFile *file)
{
  g_autoptr (GKeyFile) view = tl_view_capture (&self->parts, TRUE);
  g_autoptr (GBytes) bytes = tl_view_file_to_bytes (view);

  tl_save_bytes (GTK_WIDGET (self->parts.bookmarks), file, bytes);
}

void
tl_view_keeper_import (TlViewKeeper *self, GFile *file)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path =
      g_file_peek_path (file) != NULL ? g_file_get_path (file) : g_file_get_uri (file);
  g_autoptr (GKeyFile) view = tl_view_file_read (path, &error), leftovers = g_key_file_new ();
  guint n_left = view != NULL ? tl_view_restore (&self->parts, view, leftovers) : 0;
  g_autofree char *text =
      g_strdup_printf (ngettext ("%u item of the view does not apply to this trace",
                                 "%u items of the view do not apply to this trace", n_left),
                       n_left);

  if (view == NULL || n_left > 0)
    tell (self, view == NULL ? error->message : text);
}
