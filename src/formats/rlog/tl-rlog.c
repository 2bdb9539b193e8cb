#include "tl-rlog.h"

#include <glib/gi18n-lib.h>

static TlInput *
claim (const TlProbe *probe)
{
  guint32 number;
  gboolean big_endian, is_of_set = tl_match_numbered_name (probe->name, TL_RLOG_PATTERN, &number);
  g_autoptr (TlFolder) folder = is_of_set ? tl_folder_list (probe->folder, NULL) : NULL;

  /* By name alone, since a killed run leaves empty files. */
  if (folder != NULL)
    return tl_input_new_take_files (&tl_rlog_format, folder->path,
                                    tl_folder_find_numbered (folder, TL_RLOG_PATTERN));

  if (tl_rlog_sniff (probe->head, probe->head_bytes, &big_endian) == TL_RLOG_NEITHER)
    return NULL;
  return tl_input_new_for_file (&tl_rlog_format, probe->path);
}

const TlFormat tl_rlog_format = {
  .id = "rlog",
  .title = N_ ("MPICH RLOG"),
  .has_nodes = TRUE,
  .claim = claim,
  .read = tl_rlog_import,
  .dump = tl_rlog_dump,
};
