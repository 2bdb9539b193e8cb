/* Reads a classic database: experiment.xml, and then each thread's values and samples. */

#include "tl-hpc-experiment.h"
#include "tl-hpctoolkit.h"
#include "tl-metric-db.h"

typedef struct
{
  const TlHpcExperiment *experiment;
  guint32 track;
} Thread;

static void
add_value (guint32 node, guint32 place, double value, gpointer user_data)
{
  const Thread *thread = user_data;
  guint32 context = tl_id_map_lookup (&thread->experiment->statements, node);
  guint32 metric =
      tl_id_map_lookup (tl_hpc_columns_get_places (thread->experiment->columns), place);

  if (context != TL_NONE && metric != TL_NONE)
    tl_hpc_values_add (thread->experiment->values, thread->track, metric, context, value);
}

static gboolean
read_thread (const TlHpcExperiment *experiment,
             const TlHpcLocation *location,
             TlLoad *load,
             GError **error)
{
  TlBuilder *builder = experiment->builder;
  Thread thread = { experiment, tl_hpc_location_add_track (location, builder) };
  GError *failure = NULL;

  if (location->profile.path != NULL)
    tl_metric_db_read (&location->profile, add_value, &thread, load, builder, &failure);
  if (!tl_hpc_survive (builder, g_steal_pointer (&failure), error))
    return FALSE;

  if (location->trace.path != NULL)
    tl_hpctrace_import (&location->trace, experiment->clock, &experiment->sampled, thread.track,
                        load, builder, &failure);
  tl_hpc_values_seal (experiment->values);
  return tl_hpc_survive (builder, failure, error);
}

gboolean
tl_hpc_read_classic (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlHpcMembers) members = tl_hpc_members_list (input, load, builder, error);
  g_autoptr (TlHpcColumns) columns = tl_hpc_columns_new (members);
  g_autoptr (TlHpcValues) values = tl_hpc_values_new (builder);
  g_auto (TlHpcExperiment) experiment = {
    .builder = builder, .values = values, .members = members, .columns = columns
  };

  if (members == NULL || !tl_hpc_experiment_read (&experiment, input, load, error))
    return FALSE;

  for (guint i = 0; i < experiment.locations->len; i++)
    if (!read_thread (&experiment, experiment.locations->pdata[i], load, error))
      return FALSE;
  return TRUE;
}
