#include "tl-hpc-location.h"

#include "tl-parts.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define FIRST_GPU_THREAD 500

enum
{
  RANK,
  THREAD,
  HOST,
  PROCESS,
  GENERATION,
  N_NAME_PARTS
};

TlHpcLocation
tl_hpc_location_from_numbers (guint32 rank, guint32 thread)
{
  return (TlHpcLocation){ .rank = rank, .thread = thread, .is_gpu = thread >= FIRST_GPU_THREAD };
}

TlHpcLocation
tl_hpc_location_from_name (const char *path)
{
  g_autofree char *name = tl_dup_plain_name (path);
  char *cut = strrchr (name, '.');
  guint64 parts[N_NAME_PARTS];
  TlHpcLocation self;

  for (guint i = N_NAME_PARTS; i-- > 0;)
    {
      if (cut != NULL)
        *cut = '\0';
      cut = strrchr (name, '-');
      if (cut == NULL
          || !g_ascii_string_to_unsigned (cut + 1, i == HOST ? 16 : 10, 0,
                                          i == HOST ? G_MAXUINT64 : G_MAXINT32, &parts[i], NULL))
        return (TlHpcLocation){ 0 };
    }

  self = tl_hpc_location_from_numbers ((guint32) parts[RANK], (guint32) parts[THREAD]);
  self.host = parts[HOST];
  self.process = tl_id_pair ((guint32) parts[PROCESS], (guint32) parts[GENERATION]);
  return self;
}

static int
compare_processes (const TlHpcLocation *left, const TlHpcLocation *right)
{
  if (left->rank != right->rank)
    return TL_COMPARE (left->rank, right->rank);
  return left->host != right->host ? TL_COMPARE (left->host, right->host)
                                   : TL_COMPARE (left->process, right->process);
}

static int
compare_locations (gconstpointer a, gconstpointer b)
{
  const TlHpcLocation *left = *(const TlHpcLocation *const *) a,
                      *right = *(const TlHpcLocation *const *) b;

  if (compare_processes (left, right) != 0)
    return compare_processes (left, right);
  return left->is_gpu != right->is_gpu ? TL_COMPARE (left->is_gpu, right->is_gpu)
                                       : TL_COMPARE (left->thread, right->thread);
}

GPtrArray *
tl_hpc_locations_arrange (GArray *locations, const TlInput *input, TlBuilder *builder)
{
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();
  g_autoptr (GArray) ranks = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < locations->len; i++)
    {
      TlHpcLocation *location = &g_array_index (locations, TlHpcLocation, i);

      g_array_append_val (ranks, location->rank);
      if (tl_input_wants_node (input, location->rank))
        g_ptr_array_add (wanted, location);
    }

  g_ptr_array_sort (wanted, compare_locations);
  for (guint i = 1; i < wanted->len; i++)
    {
      const TlHpcLocation *before = wanted->pdata[i - 1];
      TlHpcLocation *location = wanted->pdata[i];

      if (location->rank == before->rank)
        location->fork = before->fork + (compare_processes (before, location) != 0);
      if (compare_locations (&before, &location) == 0)
        location->twin = before->twin + 1;
    }

  tl_warn_of_missing_ranks (builder, input, ranks);
  for (guint i = 0; i < wanted->len; i++)
    tl_hpc_location_add_track (wanted->pdata[i], builder);
  return g_steal_pointer (&wanted);
}

static guint32
add_track (TlBuilder *builder, guint32 parent, guint64 number, const char *name, guint32 repeat)
{
  g_autofree char *distinct =
      repeat > 0 ? g_strdup_printf ("%s (%u)", name, repeat + 1) : g_strdup (name);

  return tl_builder_add_track (
      builder, parent, parent == TL_NONE ? TL_TRACK_PROCESS : TL_TRACK_THREAD, number, distinct);
}

guint32
tl_hpc_location_add_track (const TlHpcLocation *self, TlBuilder *builder)
{
  g_autofree char *rank = g_strdup_printf (_ ("Rank %u"), self->rank);
  g_autofree char *thread =
      g_strdup_printf (self->is_gpu ? _ ("GPU stream %u") : _ ("Thread %u"), self->thread);
  guint32 process =
      add_track (builder, TL_NONE, tl_id_pair (self->rank, self->fork), rank, self->fork);

  return add_track (builder, process,
                    (guint64) self->is_gpu << 63 | (guint64) self->thread << 31 | self->twin,
                    thread, self->twin);
}

TlSource *
tl_hpc_member_open (const TlHpcMember *self, TlLoad *load, guint64 *end_bytes, GError **error)
{
  g_autoptr (TlSource) source = tl_source_open (
      self->path, self->begin_bytes == 0 ? load->progress : NULL, load->cancellable, error);

  if (source == NULL || !tl_source_measure (source, end_bytes, error))
    return NULL;

  *end_bytes = MAX (MIN (*end_bytes, self->end_bytes), self->begin_bytes);
  if (self->begin_bytes > 0)
    tl_progress_advance (load->progress, *end_bytes - self->begin_bytes);
  return g_steal_pointer (&source);
}
