#include "tl-recent.h"

#include "tl-settings.h"

#include <gtk/gtk.h>

#define KEY "recent-traces"
#define MOST_TRACES 6

/* Stores the list without `file_uri`, or with it first if it has a `name_uri`. */
static void
store (const char *name_uri, const char *file_uri)
{
  g_autoptr (GVariant) old = g_settings_get_value (tl_get_settings (), KEY);
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(ss)"));
  guint n_traces = name_uri != NULL;

  if (name_uri != NULL)
    g_variant_builder_add (&list, "(ss)", name_uri, file_uri);

  for (gsize i = 0; i < g_variant_n_children (old) && n_traces < MOST_TRACES; i++)
    {
      const char *name, *file;

      g_variant_get_child (old, i, "(&s&s)", &name, &file);
      if (g_str_equal (file, file_uri))
        continue;

      g_variant_builder_add (&list, "(ss)", name, file);
      n_traces++;
    }

  g_settings_set_value (tl_get_settings (), KEY, g_variant_builder_end (&list));
}

void
tl_recent_add (const char *name_path, const char *file_path)
{
  g_autofree char *name_uri = g_filename_to_uri (name_path, NULL, NULL);
  g_autofree char *file_uri = g_filename_to_uri (file_path, NULL, NULL);
  gboolean has_file_history;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &has_file_history, NULL);
  if (has_file_history && name_uri != NULL && file_uri != NULL
      && g_settings_get_boolean (tl_get_settings (), "remember-recent-traces"))
    store (name_uri, file_uri);
}

void
tl_recent_remove (const char *file_uri)
{
  store (NULL, file_uri);
}

void
tl_recent_clear (void)
{
  g_settings_reset (tl_get_settings (), KEY);
}
