/* Reads each thread of a folder of raw measurements as a part. */

#include "tl-hpc-epoch.h"
#include "tl-hpctoolkit.h"
#include "tl-hpctrace.h"
#include "tl-parts.h"

typedef struct
{
  GPtrArray *locations;
  TlHpcNames *names;
  TlLoad *load;
} Run;

/* A profile and its trace share the name before the last dot. */
static GArray *
list_locations (const TlInput *input)
{
  GArray *locations = g_array_new (FALSE, FALSE, sizeof (TlHpcLocation));
  g_autoptr (GHashTable) stems = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < input->files->len; i++)
    {
      const char *path = input->files->pdata[i];
      g_autofree char *stem = tl_dup_plain_name (path);
      gboolean is_trace = g_str_has_suffix (stem, ".hpctrace");
      TlHpcLocation *location;
      guint number;

      if (strrchr (stem, '.') != NULL)
        *strrchr (stem, '.') = '\0';

      number = GPOINTER_TO_UINT (g_hash_table_lookup (stems, stem));
      if (number == 0)
        {
          TlHpcLocation added = tl_hpc_location_from_name (path);

          number = g_array_append_val (locations, added)->len;
          g_hash_table_insert (stems, g_steal_pointer (&stem), GUINT_TO_POINTER (number));
        }

      location = &g_array_index (locations, TlHpcLocation, number - 1);
      *(is_trace ? &location->trace : &location->profile) = (TlHpcMember){ path, 0, G_MAXUINT64 };
    }

  return locations;
}

static void
describe_thread (const TlHpcThread *thread)
{
  static const char *const keys[] = { "program-name", "job-id", "host-id", "process-id", NULL };
  const GPtrArray *pairs = thread->file->pairs;

  for (guint i = 0; i < pairs->len; i += 2)
    if (g_strv_contains (keys, pairs->pdata[i]) && *(const char *) pairs->pdata[i + 1] != '\0')
      tl_builder_add_property (thread->builder, thread->track, pairs->pdata[i],
                               pairs->pdata[i + 1]);
  tl_builder_add_property (thread->builder, thread->track, "profile-version",
                           thread->file->version);
}

/* A trace is worth showing without its profile, and a profile without its trace. */
static gboolean
read_part (guint index, TlBuilder *part, gpointer user_data, GError **error)
{
  const Run *run = user_data;
  const TlHpcLocation *location = run->locations->pdata[index];
  g_autoptr (TlHpcValues) values = tl_hpc_values_new (part);
  g_auto (TlIdMap) sampled = { 0 };
  GError *failure = NULL;
  g_autoptr (TlHpcrun) file =
      location->profile.path != NULL
          ? tl_hpcrun_read (location->profile.path, run->load, part, &failure)
          : NULL;
  TlHpcThread thread = { file,       location->thread == 0,
                         run->names, part,
                         values,     tl_hpc_location_add_track (location, part),
                         &sampled };
  TlHpcClock clock = file == NULL              ? TL_CLOCK_UNKNOWN
                     : file->version[1] == '2' ? TL_CLOCK_MICROSECONDS
                                               : TL_CLOCK_NANOSECONDS;

  if (file == NULL && location->trace.path == NULL)
    {
      g_propagate_error (error, failure);
      return FALSE;
    }

  if (!tl_hpc_survive (part, g_steal_pointer (&failure), error))
    return FALSE;

  if (file != NULL)
    describe_thread (&thread);
  for (guint i = 0; file != NULL && i < file->epochs->len; i++)
    tl_hpc_import_epoch (&thread, file->epochs->pdata[i]);

  if (location->trace.path != NULL
      && !tl_hpctrace_import (&location->trace, clock, &sampled, thread.track, run->load, part,
                              file != NULL ? &failure : error)
      && file == NULL)
    return FALSE;
  return tl_hpc_survive (part, failure, error);
}

gboolean
tl_hpc_read_raw (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (GArray) all = list_locations (input);
  g_autoptr (GPtrArray) locations = tl_hpc_locations_arrange (all, input, builder);
  g_autoptr (TlHpcNames) names = tl_hpc_names_new (input, load->cancellable);

  if (!tl_read_parts (builder, locations->len, read_part, &(Run){ locations, names, load }, error))
    return FALSE;

  tl_hpc_names_report (names, builder);
  return TRUE;
}
