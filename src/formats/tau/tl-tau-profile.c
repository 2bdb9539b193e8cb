/* Reads each profile.N.C.T as a part. */

#include "tl-tau.h"

#include "tl-parts.h"
#include "tl-tau-files.h"
#include "tl-tau-names.h"
#include "tl-tau-profile-tree.h"

#include <glib/gi18n-lib.h>
#include <string.h>

typedef struct
{
  const char *path;
  guint32 numbers[3];   /* node, context and thread; zeros for a renamed file */
  gboolean is_repeated; /* the thread had a file in an earlier metric's folder */
} File;

typedef struct
{
  GArray *files;
  TlLoad *load;
} Run;

/* What each metric's file says again about its thread. */
static void
describe_thread (const TlTauProfile *profile, TlBuilder *builder, guint32 track)
{
  for (guint i = 0; i + 1 < profile->metadata->len; i += 2)
    if (!g_str_equal (profile->metadata->pdata[i], "Metric Name"))
      tl_builder_add_property (builder, track, profile->metadata->pdata[i],
                               profile->metadata->pdata[i + 1]);

  for (guint i = 0; i < profile->events->len; i++)
    {
      const TlTauUserEvent *event = &g_array_index (profile->events, TlTauUserEvent, i);

      if (event->count > 0)
        tl_builder_add_tally (builder, &(TlTally){ track, event->name, event->count, event->min,
                                                   event->max, event->mean * event->count });
    }
}

static gboolean
read_part (guint index, TlBuilder *part, gpointer user_data, GError **error)
{
  Run *run = user_data;
  const File *file = &g_array_index (run->files, File, index);
  g_autoptr (TlTauProfile) profile = tl_tau_profile_read (file->path, run->load, part, error);
  guint32 track;

  if (profile == NULL)
    return FALSE;

  track = tl_tau_add_thread (part, file->numbers[0], file->numbers[1], file->numbers[2]);
  tl_tau_profile_add_tree (profile, part, track, !file->is_repeated);
  if (!file->is_repeated)
    describe_thread (profile, part, track);
  return TRUE;
}

/* Wall-clock time goes first, so that views start with it. */
static int
compare_files (gconstpointer a, gconstpointer b)
{
  gboolean left = strstr (((const File *) a)->path, "/MULTI__TIME/") != NULL;
  gboolean right = strstr (((const File *) b)->path, "/MULTI__TIME/") != NULL;

  return right - left;
}

gboolean
tl_tau_read_profiles (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (File));
  g_autoptr (GArray) ranks = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < input->files->len; i++)
    g_array_append_vals (files, &(File){ .path = g_ptr_array_index (input->files, i) }, 1);
  g_array_sort (files, compare_files);

  for (guint i = 0; i < files->len; i++)
    {
      File *file = &g_array_index (files, File, i);
      char *name = tl_dup_plain_name (file->path);

      if (!tl_match_numbered_name (name, TL_TAU_PROFILE_PATTERN, file->numbers))
        memset (file->numbers, 0, sizeof file->numbers);
      file->is_repeated = !g_hash_table_add (names, name);
      g_array_append_vals (ranks, file->numbers, 1);
    }

  for (guint i = files->len; i-- > 0;)
    if (!tl_input_wants_node (input, g_array_index (files, File, i).numbers[0]))
      g_array_remove_index (files, i);

  tl_warn_of_missing_ranks (builder, input, ranks);
  tl_builder_set_advice (builder, TL_TOPIC_TIMES,
                         _ ("A TAU profile holds totals, with no times. Run the program with "
                            "TAU_TRACE=1 to record a trace."));
  tl_builder_set_advice (builder, TL_TOPIC_ALLOCATIONS,
                         _ ("A TAU profile holds no single allocations. Run the program with "
                            "“tau_exec -memory” and TAU_TRACE=1 to record them."));
  return tl_read_parts (builder, files->len, read_part, &(Run){ files, load }, error);
}
