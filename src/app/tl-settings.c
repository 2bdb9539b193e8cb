#include "tl-settings.h"

#include "tl-install.h"

/* Another release's schema may be registered with the desktop, and a missing key would abort. So
 * the program reads the copy that was built with it. */
static GSettings *
open_settings (void)
{
  g_autofree char *folder = tl_dup_schemas_dir ();
  g_autoptr (GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory (folder, NULL, TRUE, NULL);
  g_autoptr (GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup (source, TL_APP_ID, FALSE) : NULL;

  return schema != NULL ? g_settings_new_full (schema, NULL, NULL) : g_settings_new (TL_APP_ID);
}

GSettings *
tl_get_settings (void)
{
  static GSettings *settings;

  if (settings == NULL)
    settings = open_settings ();
  return settings;
}
