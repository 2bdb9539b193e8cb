/* Reads a current database: the tree, then each profile, then each trace. */

#include "tl-hpc-location.h"
#include "tl-hpc-profiles.h"
#include "tl-hpc-yaml.h"
#include "tl-hpctoolkit.h"
#include "tl-sample-writer.h"

#include <glib/gi18n-lib.h>

#define LOW_IDS_PER_NODE 8
#define MOST_LOW_IDS (1 << 20)

typedef struct
{
  const TlInput *input;
  TlLoad *load;
  TlBuilder *builder;
  const TlHpcMeta *meta;
  const TlHpcTree *tree;
  TlHpcProfiles *profiles;
  GArray *tracks; /* by profile; TL_NONE for those that are not read */
} Import;

static TlHpcLocation
identify (const Import *self, const GArray *identifiers, guint32 index)
{
  TlHpcLocation location = { .index = index };

  for (guint i = 0; i < identifiers->len; i++)
    {
      const TlHpcIdentifier *identifier = &g_array_index (identifiers, TlHpcIdentifier, i);
      const char *kind = identifier->kind < self->meta->kinds->len
                             ? self->meta->kinds->pdata[identifier->kind]
                             : "";
      guint32 number = MIN (identifier->logical, G_MAXINT32);

      location.is_gpu |= g_str_has_prefix (kind, "GPU") != FALSE;
      if (g_str_equal (kind, "NODE"))
        location.host = identifier->physical;
      else if (g_str_equal (kind, "RANK"))
        location.rank = number;
      else if (g_str_equal (kind, "THREAD") || g_str_equal (kind, "GPUSTREAM"))
        location.thread = number;
    }

  return location;
}

static GArray *
list_locations (const Import *self, TlHpcDb *file, const GArray *blocks, GError **error)
{
  g_autoptr (GArray) locations = g_array_new (FALSE, FALSE, sizeof (TlHpcLocation));

  for (guint i = 0; i < blocks->len; i++)
    if (!g_array_index (blocks, TlHpcBlock, i).is_summary)
      {
        g_autoptr (GArray) identifiers =
            tl_hpc_db_read_identifiers (file, &g_array_index (blocks, TlHpcBlock, i), error);
        TlHpcLocation location;

        if (identifiers == NULL)
          return NULL;
        location = identify (self, identifiers, i);
        g_array_append_val (locations, location);
      }

  return g_steal_pointer (&locations);
}

static gboolean
read_profiles (Import *self, const char *path, GError **error)
{
  g_autoptr (TlHpcDb) file =
      tl_hpc_db_open (path, TL_DB_PROFILES, self->load, self->builder, error);
  g_autoptr (GArray) blocks = file != NULL ? tl_hpc_db_list_blocks (file, error) : NULL;
  g_autoptr (GArray) all = blocks != NULL ? list_locations (self, file, blocks, error) : NULL;
  g_autoptr (GPtrArray) locations =
      all != NULL ? tl_hpc_locations_arrange (all, self->input, self->builder) : NULL;

  if (locations == NULL)
    return FALSE;

  for (guint i = 0; i < blocks->len; i++)
    g_array_append_vals (self->tracks, &(guint32){ TL_NONE }, 1);
  for (guint i = 0; i < locations->len; i++)
    g_array_index (self->tracks, guint32, ((TlHpcLocation *) locations->pdata[i])->index) =
        tl_hpc_location_add_track (locations->pdata[i], self->builder);

  /* The summary is of all ranks, and hpcprof writes it last, so that a cut takes it first. */
  for (guint i = 0; i < blocks->len; i++)
    {
      guint32 track = g_array_index (self->tracks, guint32, i);
      gboolean is_wanted = i == 0 ? self->input->nodes == NULL && (!file->is_cut || all->len == 0)
                                  : track != TL_NONE;

      if (is_wanted
          && !tl_hpc_profiles_import (self->profiles, file, &g_array_index (blocks, TlHpcBlock, i),
                                      track, all->len, error))
        return FALSE;
    }

  return TRUE;
}

/* A trace whose profile is lost is still shown, as a thread of its own. */
static guint32
take_track (Import *self, guint32 profile)
{
  guint32 *track =
              profile < self->tracks->len ? &g_array_index (self->tracks, guint32, profile) : NULL,
          taken;

  if (track == NULL)
    return self->input->nodes == NULL && self->tracks->len == 0 ? tl_hpc_location_add_track (
               &(TlHpcLocation){ .thread = MIN (profile, G_MAXINT32) }, self->builder)
                                                                : TL_NONE;

  taken = *track;
  *track = TL_NONE;
  return taken;
}

/* Ids count up with few gaps, so an array finds most contexts, at a fraction of a map's cost. */
static gboolean
list_low_contexts (const TlHpcTree *tree, TlVector *contexts)
{
  gsize n_ids = MIN (LOW_IDS_PER_NODE * tree->nodes.length, MOST_LOW_IDS);

  if (!tl_vector_reserve (contexts, sizeof (guint32), n_ids))
    return FALSE;

  for (; contexts->length < n_ids; contexts->length++)
    tl_vector_at (contexts, guint32, contexts->length) =
        tl_id_map_lookup (&tree->sampled, contexts->length);
  return TRUE;
}

/* It works on copies, which the compiler can keep in registers. */
static void
take_samples (const TlHpcTree *tree, TlVector low_contexts, TlSlice *slice, TlSampleWriter *writer)
{
  TlCursor cursor = slice->cursor;
  gsize n_samples = tl_cursor_get_remaining (&cursor) / slice->record_bytes;
  TlSampleWriter samples;

  if (!tl_sample_writer_reserve (writer, n_samples))
    n_samples = 0;

  for (samples = *writer; n_samples > 0; n_samples--)
    {
      guint64 time_ns = tl_cursor_read_u64 (&cursor);
      guint32 id = tl_cursor_read_u32 (&cursor);

      tl_sample_writer_add_reserved (&samples, time_ns,
                                     G_LIKELY (id < low_contexts.length)
                                         ? tl_vector_at (&low_contexts, guint32, id)
                                         : tl_id_map_lookup (&tree->sampled, id));
    }

  *writer = samples;
  tl_cursor_take (&slice->cursor, tl_cursor_get_remaining (&slice->cursor) / slice->record_bytes
                                      * slice->record_bytes);
}

static gboolean
read_traces (Import *self, const char *path, GError **error)
{
  g_autoptr (TlHpcDb) file = tl_hpc_db_open (path, TL_DB_TRACES, self->load, self->builder, error);
  g_autoptr (GArray) traces = file != NULL ? tl_hpc_db_list_traces (file, error) : NULL;
  g_auto (TlSampleWriter) samples = { .builder = self->builder };
  g_auto (TlVector) low_contexts = { 0 };

  if (traces != NULL && !list_low_contexts (self->tree, &low_contexts))
    return tl_error_no_memory (error);

  for (guint i = 0; traces != NULL && i < traces->len; i++)
    {
      const TlHpcTrace *trace = &g_array_index (traces, TlHpcTrace, i);
      guint32 track = take_track (self, trace->profile);
      TlSlice slice;

      if (track == TL_NONE && self->input->nodes == NULL)
        tl_hpc_db_note_fault (file, TL_NO_OFFSET);
      if (track == TL_NONE)
        continue;

      for (slice = tl_hpc_db_slice_trace (file, trace); tl_slice_next (&slice);)
        take_samples (self->tree, low_contexts, &slice, &samples);

      tl_sample_writer_write (&samples, track, "trace.db");
      tl_builder_seal (self->builder);
      if (!tl_slice_finish (&slice, error) || !tl_builder_check (self->builder, error))
        return FALSE;
    }

  return traces != NULL;
}

/* cct.db repeats the profiles in another order, and is only checked for being whole. */
static gboolean
check_contexts (Import *self, const char *path, GError **error)
{
  g_autoptr (TlHpcDb) file =
      tl_hpc_db_open (path, TL_DB_CONTEXTS, self->load, self->builder, error);

  return file != NULL;
}

static gboolean
read_others (Import *self, GError **error)
{
  static gboolean (*const readers[]) (Import *, const char *,
                                      GError **) = { [TL_DB_PROFILES] = read_profiles,
                                                     [TL_DB_CONTEXTS] = check_contexts,
                                                     [TL_DB_TRACES] = read_traces };

  for (TlHpcDbKind kind = TL_DB_PROFILES; kind <= TL_DB_TRACES; kind++)
    {
      const char *path = tl_hpc_db_find (self->input, kind);
      GError *failure = NULL;

      if (path != NULL)
        readers[kind](self, path, &failure);
      else if (kind == TL_DB_PROFILES)
        g_set_error_literal (&failure, TL_ERROR, TL_ERROR_INCOMPLETE,
                             _ ("profile.db is missing, so there are no metric values"));
      if (!tl_hpc_survive (self->builder, failure, error))
        return FALSE;
    }

  return TRUE;
}

gboolean
tl_hpc_read_database (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlHpcMeta) meta = tl_hpc_meta_read (input->files->pdata[0], load, builder, error);
  g_autoptr (TlHpcValues) values = tl_hpc_values_new (builder);
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_auto (TlHpcTree) tree = { 0 };
  g_autoptr (TlHpcProfiles) profiles = NULL;

  if (meta == NULL || !tl_hpc_tree_import (&tree, meta, builder, error))
    return FALSE;
  if (meta->file->is_cut && tree.nodes.length == 1)
    return tl_source_fail (meta->file->source, error, TL_ERROR_DAMAGED,
                           _ ("The file is cut off before its calling-context tree"));

  if (meta->title != NULL)
    tl_builder_add_property (builder, TL_NONE, _ ("Program"), meta->title);

  /* Where the YAML lists the metrics to show, the others are the makings of those. */
  profiles = tl_hpc_profiles_new (
      meta, &tree, values,
      tl_hpc_read_yaml (input->path, values, load, builder) ? TL_METRIC_HIDDEN : 0);
  if (profiles == NULL)
    return tl_error_no_memory (error);
  return read_others (&(Import){ input, load, builder, meta, &tree, profiles, tracks }, error);
}
