#include "tl-portal.h"

#include <limits.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

/* "ID/NAME" and whatever is below that, or NULL for a path elsewhere. */
static const char *
get_document (const char *path)
{
  g_autofree char *mount = g_strconcat (g_get_user_runtime_dir (), "/doc/", NULL);
  const char *const mounts[] = { mount, "/run/flatpak/doc/" };

  for (guint i = 0; i < G_N_ELEMENTS (mounts); i++)
    if (g_str_has_prefix (path, mounts[i]))
      return path + strlen (mounts[i]);

  return NULL;
}

gboolean
tl_portal_is_sandboxed (void)
{
  return g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS);
}

char *
tl_portal_resolve (const char *path)
{
  char real[PATH_MAX] = "";

  if (get_document (path) != NULL
      && getxattr (path, "user.document-portal.host-path", real, sizeof real - 1) > 0
      && access (real, R_OK) == 0)
    return g_strdup (real);

  return g_strdup (path);
}

gboolean
tl_portal_is_lone_file (const char *path)
{
  const char *document = get_document (path);

  return document != NULL && strchr (document, '/') == strrchr (document, '/');
}
