#include "tl-format.h"

#include <glib/gi18n-lib.h>

static void
clear_input (gpointer data)
{
  TlInput *self = data;

  g_free (self->path);
  g_ptr_array_unref (self->files);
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
  *self = (TlInput){ format, g_strdup (path), files };
  return self;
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
  return _(self->format->title);
}
