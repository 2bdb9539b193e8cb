/* Finds an archive's anchor from any of its files. */

#include "tl-otf2.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static TlInput *
find_archive (const char *stem)
{
  g_autofree char *anchor = g_strconcat (stem, ".otf2", NULL);
  g_autoptr (TlFolder) folder = NULL;
  TlInput *input;

  if (!g_file_test (anchor, G_FILE_TEST_IS_REGULAR))
    return NULL;

  input = tl_input_new_for_file (&tl_otf2_format, anchor);
  folder = tl_folder_list (stem, NULL);
  for (guint i = 0; folder != NULL && i < folder->names->len; i++)
    if (g_str_has_suffix (folder->names->pdata[i], ".evt"))
      g_ptr_array_add (input->files, g_build_filename (stem, folder->names->pdata[i], NULL));
  return input;
}

static TlInput *
claim (const TlProbe *probe)
{
  g_autofree char *stem = g_build_filename (probe->folder, probe->name, NULL);
  gboolean has_magic = probe->head_bytes > 6 && memcmp (probe->head + 2, "OTF2", 5) == 0;
  guint32 location;
  TlInput *input = NULL;

  if (g_str_has_suffix (stem, ".otf2") || g_str_has_suffix (stem, ".def"))
    {
      *strrchr (stem, '.') = '\0';
      input = find_archive (stem);
    }

  if (input == NULL
      && (g_str_has_suffix (probe->name, ".evt") || g_str_has_suffix (probe->name, ".def")))
    input = find_archive (probe->folder);

  /* These cannot be read, and reading says why. */
  if (input == NULL && !probe->is_in_scan
      && (has_magic || tl_match_numbered_name (probe->name, "#.evt", &location)))
    input = tl_input_new_for_file (&tl_otf2_format, probe->path);
  return input;
}

static gboolean
read_input (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
#ifdef HAVE_OTF2
  const char *problem =
      g_str_has_suffix (input->path, ".evt")
          ? _ ("These OTF2 events have no anchor file beside their folder. The program may have "
               "been killed before it wrote one")
          : _ ("The name of an OTF2 anchor must end in .otf2, and it must not be compressed");

  tl_builder_set_advice (
      builder, TL_TOPIC_ALLOCATIONS,
      _ ("This archive has no allocations. EZTrace records them with its memory module."));
  if (g_str_has_suffix (input->path, ".otf2"))
    return tl_otf2_read (input, load, builder, error);
#else
  const char *problem = _ ("This build lacks libotf2, so it cannot read OTF2");
#endif

  g_set_error_literal (error, TL_ERROR, TL_ERROR_UNSUPPORTED, problem);
  tl_prefix_error_with_path (error, input->path);
  return FALSE;
}

const TlFormat tl_otf2_format = {
  .id = "otf2",
  .title = N_ ("OTF2"),
  .has_nodes = TRUE,
  .claim = claim,
  .read = read_input,
  .dump = read_input,
};
