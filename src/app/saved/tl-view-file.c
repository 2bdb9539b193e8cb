#include "tl-view-file.h"

#include "tl-source.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define FIRST_GROUP "Traceloom View"
#define LAST_GROUP "End"
#define MOST_BYTES (16 << 20)

char *
tl_view_file_dup_path (const char *trace_path)
{
  g_autofree char *sum = g_compute_checksum_for_string (G_CHECKSUM_SHA256, trace_path, -1);
  g_autofree char *name = g_strdup_printf ("%.32s.tlview", sum);

  return g_build_filename (g_get_user_data_dir (), "traceloom", "views", name, NULL);
}

static gboolean
load (GKeyFile *view, const char *path, GError **error)
{
  GStatBuf status;
  int version;

  if (g_stat (path, &status) != 0 || g_access (path, R_OK) != 0)
    {
      g_set_error_literal (error, G_FILE_ERROR, g_file_error_from_errno (errno),
                           g_strerror (errno));
      return FALSE;
    }

  version = S_ISREG (status.st_mode) && status.st_size <= MOST_BYTES
                    && g_key_file_load_from_file (view, path, G_KEY_FILE_NONE, NULL)
                ? g_key_file_get_integer (view, FIRST_GROUP, "version", NULL)
                : 0;
  if (version > TL_VIEW_FILE_VERSION)
    g_set_error_literal (error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                         _ ("This view was saved by a later release of Traceloom"));
  else if (version < 1 || !g_key_file_has_group (view, LAST_GROUP))
    g_set_error_literal (error, TL_ERROR, TL_ERROR_DAMAGED,
                         _ ("This is no saved view, or it is damaged"));
  else
    return TRUE;
  return FALSE;
}

GKeyFile *
tl_view_file_read (const char *path, GError **error)
{
  g_autoptr (GKeyFile) view = g_key_file_new ();

  if (!load (view, path, error))
    {
      tl_prefix_error_with_path (error, path);
      return NULL;
    }

  g_key_file_remove_group (view, FIRST_GROUP, NULL);
  g_key_file_remove_group (view, LAST_GROUP, NULL);
  return g_steal_pointer (&view);
}

GBytes *
tl_view_file_to_bytes (GKeyFile *view)
{
  g_autofree char *items = g_key_file_to_data (view, NULL, NULL);
  char *text = g_strdup_printf ("[" FIRST_GROUP "]\nversion=%d\n\n%s\n[" LAST_GROUP "]\n",
                                TL_VIEW_FILE_VERSION, items);

  return g_bytes_new_take (text, strlen (text));
}

gboolean
tl_view_file_write (const char *path, GKeyFile *view, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GKeyFile) old = tl_view_file_read (path, &failure);
  g_autoptr (GBytes) bytes = tl_view_file_to_bytes (view);
  g_autofree char *folder = g_path_get_dirname (path);

  if (old == NULL && !g_error_matches (failure, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  g_mkdir_with_parents (folder, 0700);
  return g_file_set_contents (path, g_bytes_get_data (bytes, NULL),
                              (gssize) g_bytes_get_size (bytes), error);
}

TlViewItem
tl_view_add_item (GKeyFile *view, const char *kind)
{
  TlViewItem item = { .view = view };
  gsize n_groups;

  g_strfreev (g_key_file_get_groups (view, &n_groups));
  g_snprintf (item.group, sizeof item.group, "%.*s %zu", (int) MIN (strcspn (kind, " "), 24), kind,
              n_groups + 1);
  return item;
}

void
tl_view_copy_item (GKeyFile *view, const TlViewItem *item)
{
  TlViewItem copy = tl_view_add_item (view, item->group);
  g_auto (GStrv) keys = g_key_file_get_keys (item->view, item->group, NULL, NULL);

  for (guint i = 0; keys != NULL && keys[i] != NULL; i++)
    {
      g_autofree char *value = g_key_file_get_value (item->view, item->group, keys[i], NULL);

      g_key_file_set_value (view, copy.group, keys[i], value);
    }
}

gboolean
tl_view_item_is (const TlViewItem *self, const char *kind)
{
  return g_str_has_prefix (self->group, kind) && self->group[strlen (kind)] == ' ';
}

void
tl_view_item_set_text (const TlViewItem *self, const char *key, const char *text)
{
  if (text != NULL)
    g_key_file_set_string (self->view, self->group, key, text);
}

void
tl_view_item_set_number (const TlViewItem *self, const char *key, gint64 number)
{
  g_key_file_set_int64 (self->view, self->group, key, number);
}

char *
tl_view_item_dup_text (const TlViewItem *self, const char *key)
{
  return g_key_file_get_string (self->view, self->group, key, NULL);
}

gint64
tl_view_item_get_number (const TlViewItem *self, const char *key)
{
  return g_key_file_get_int64 (self->view, self->group, key, NULL);
}

guint
tl_view_item_get_choice (const TlViewItem *self,
                         const char *key,
                         const char *const *names,
                         guint n_names)
{
  g_autofree char *text = tl_view_item_dup_text (self, key);
  guint index = 0;

  while (index < n_names && (text == NULL || g_strcmp0 (text, names[index]) != 0))
    index++;
  return index;
}

void
tl_view_item_set_color (const TlViewItem *self, guint32 color)
{
  g_autofree char *text = g_strdup_printf ("#%06x", color & 0xFFFFFF);

  tl_view_item_set_text (self, "color", text);
}

gboolean
tl_view_item_get_color (const TlViewItem *self, guint32 *color)
{
  g_autofree char *text = tl_view_item_dup_text (self, "color");
  guint64 number = 0;
  gboolean is_sound = text != NULL && *text == '#'
                      && g_ascii_string_to_unsigned (text + 1, 16, 0, 0xFFFFFF, &number, NULL);

  *color = (guint32) number;
  return is_sound;
}
