#include "tl-format.h"

#include <glib/gi18n-lib.h>

static void
clear_input (gpointer data)
{
  TlInput *self = data;

  g_free (self->path);
  g_ptr_array_unref (self->files);
  g_clear_pointer (&self->nodes, g_array_unref);
  g_strfreev (self->symbol_folders);
  g_free (self->definitions);
}

TlInput *
tl_input_new_for_file (const TlFormat *format, const char *path)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (files, g_strdup (path));
  return tl_input_new_take_files (format, path, files);
}

TlInput *
tl_input_new_take_files (const TlFormat *format, const char *path, GPtrArray *files)
{
  TlInput *self;

  if (files->len == 0)
    {
      g_ptr_array_unref (files);
      return NULL;
    }

  self = g_atomic_rc_box_new (TlInput);
  *self = (TlInput){ format, g_strdup (path), files, NULL, NULL, NULL };
  return self;
}

static gboolean
parse_range (const char *text, GArray *nodes)
{
  g_auto (GStrv) ends = g_strsplit (text, "-", 2);
  guint64 range[2];

  if (ends[0] == NULL
      || !g_ascii_string_to_unsigned (g_strstrip (ends[0]), 10, 0, G_MAXUINT32, &range[0], NULL)
      || !g_ascii_string_to_unsigned (g_strstrip (ends[ends[1] != NULL]), 10, range[0], G_MAXUINT32,
                                      &range[1], NULL))
    return FALSE;

  g_array_append_vals (nodes, range, 2);
  return TRUE;
}

TlInput *
tl_input_new_for_nodes (const TlInput *self, const char *nodes, GError **error)
{
  g_autoptr (TlInput) narrowed =
      tl_input_new_take_files (self->format, self->path, g_ptr_array_ref (self->files));
  g_auto (GStrv) ranges = g_strsplit (nodes, ",", -1);

  narrowed->symbol_folders = g_strdupv (self->symbol_folders);
  if (ranges[0] == NULL)
    return g_steal_pointer (&narrowed);

  narrowed->nodes = g_array_new (FALSE, FALSE, sizeof (guint64));
  for (guint i = 0; ranges[i] != NULL; i++)
    if (!parse_range (ranges[i], narrowed->nodes))
      {
        g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                             _ ("Give nodes as numbers and ranges, such as 0,2-5"));
        return NULL;
      }

  if (tl_input_has_nodes (self))
    return g_steal_pointer (&narrowed);

  g_set_error_literal (error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                       _ ("This trace is of one process, so there are no nodes to choose from"));
  tl_prefix_error_with_path (error, self->path);
  return NULL;
}

TlInput *
tl_input_new_with_symbols (const TlInput *self, const char *const *folders)
{
  TlInput *copy = tl_input_new_take_files (self->format, self->path, g_ptr_array_ref (self->files));
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  for (; folders != NULL && *folders != NULL; folders++)
    g_strv_builder_add (all, *folders);
  for (char **folder = self->symbol_folders; folder != NULL && *folder != NULL; folder++)
    g_strv_builder_add (all, *folder);

  copy->nodes = self->nodes != NULL ? g_array_ref (self->nodes) : NULL;
  copy->symbol_folders = g_strv_builder_end (all);
  return copy;
}

gboolean
tl_input_has_nodes (const TlInput *self)
{
  return self->format->has_nodes;
}

gboolean
tl_input_wants_node (const TlInput *self, guint64 node)
{
  for (guint i = 0; self->nodes != NULL && i < self->nodes->len; i += 2)
    if (node >= g_array_index (self->nodes, guint64, i)
        && node <= g_array_index (self->nodes, guint64, i + 1))
      return TRUE;

  return self->nodes == NULL;
}

TlInput *
tl_input_ref (TlInput *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
tl_input_unref (TlInput *self)
{
  g_atomic_rc_box_release_full (self, clear_input);
}

gboolean
tl_input_equal (const TlInput *self, const TlInput *other)
{
  return self->format == other->format && g_str_equal (self->path, other->path);
}

char *
tl_input_dup_title (const TlInput *self)
{
  return g_filename_display_basename (self->path);
}

const char *
tl_input_get_format_title (const TlInput *self)
{
  return _ (self->format->title);
}

TlInput *
tl_input_new_with_files (const TlInput *self, GPtrArray *files)
{
  TlInput *copy = tl_input_new_with_symbols (self, NULL);

  g_ptr_array_unref (copy->files);
  copy->files = g_ptr_array_ref (files);
  return copy;
}
