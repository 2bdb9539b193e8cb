#include "tl-install.h"

#include <string.h>

static char *
dup_program_dir (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);

  return program != NULL ? g_path_get_dirname (program) : g_strdup (TL_BINDIR);
}

/* The part of a configured path below the configured prefix, or NULL. */
static const char *
get_below_prefix (const char *path)
{
  return g_str_has_prefix (path, TL_PREFIX) ? path + strlen (TL_PREFIX) : NULL;
}

static char *
relocate (const char *configured)
{
  g_autofree char *prefix = dup_program_dir ();
  const char *bin = get_below_prefix (TL_BINDIR), *wanted = get_below_prefix (configured);

  if (bin == NULL || wanted == NULL || !g_str_has_suffix (prefix, bin))
    return g_strdup (configured);

  prefix[strlen (prefix) - strlen (bin)] = '\0';
  return g_build_filename ("/", prefix, wanted, NULL);
}

/* In the build folder, a link beside the program stands for the installed folder. */
static char *
find_dir (const char *link_name, const char *configured)
{
  g_autofree char *program_dir = dup_program_dir ();
  g_autofree char *in_build = g_build_filename (program_dir, link_name, NULL);

  return g_file_test (in_build, G_FILE_TEST_IS_SYMLINK) ? g_steal_pointer (&in_build)
                                                        : relocate (configured);
}

char *
tl_dup_locale_dir (void)
{
  return find_dir ("catalogues", TL_LOCALE_DIR);
}

char *
tl_dup_samples_dir (void)
{
  return find_dir ("samples", TL_DATA_DIR "/samples");
}

char *
tl_dup_schemas_dir (void)
{
  return find_dir ("schemas", TL_DATA_DIR);
}
