#include "tl-hpc-members.h"

#include "tl-hpctoolkit.h"
#include "tl-slice.h"

#include <glib/gi18n-lib.h>

#define MERGED_HEADER_BYTES 8
#define MERGED_ENTRY_BYTES 16
#define MERGED_END "\xFF\xFF\xFF\xFF\xDE\xAD\xF0\x0D"

struct _TlHpcMembers
{
  GArray *locations;
  TlIdMap firsts;     /* by rank and thread */
  TlIdMap lasts[2];   /* likewise: the last that got a profile, and a trace */
  GArray *next_twins; /* by location: the next of its rank and thread, or TL_NONE */
  gboolean lacks_processes;
  gboolean is_out_of_memory;
};

static guint32
append (TlHpcMembers *self, const TlHpcLocation *location)
{
  g_array_append_vals (self->next_twins, &(guint32){ TL_NONE }, 1);
  return g_array_append_vals (self->locations, location, 1)->len - 1;
}

static guint32
find_first (TlHpcMembers *self, const TlHpcLocation *location)
{
  guint64 key = tl_id_pair (location->rank, location->thread);
  guint32 index = tl_id_map_lookup (&self->firsts, key);

  if (index == TL_NONE)
    {
      index = append (self, location);
      self->is_out_of_memory |= !tl_id_map_insert (&self->firsts, key, index);
    }

  return index;
}

/* The k-th trace of a rank and thread goes with its k-th profile. */
static void
add_member (TlHpcMembers *self,
            const TlHpcLocation *location,
            gboolean is_trace,
            TlHpcMember member)
{
  guint64 key = tl_id_pair (location->rank, location->thread);
  guint32 last = tl_id_map_lookup (&self->lasts[is_trace], key);
  guint32 index = last == TL_NONE ? find_first (self, location)
                                  : g_array_index (self->next_twins, guint32, last);
  TlHpcLocation *found;

  if (index == TL_NONE)
    {
      index = append (self, location);
      g_array_index (self->next_twins, guint32, last) = index;
    }

  found = &g_array_index (self->locations, TlHpcLocation, index);
  *(is_trace ? &found->trace : &found->profile) = member;
  self->is_out_of_memory |= !tl_id_map_insert (&self->lasts[is_trace], key, index);
}

/* Offsets must rise, so that no byte is read for two members. */
static gboolean
list_merged (TlHpcMembers *self,
             const char *path,
             gboolean is_trace,
             TlLoad *load,
             TlBuilder *builder,
             GError **error)
{
  g_autoptr (TlSource) source = tl_source_open (path, NULL, load->cancellable, error);
  guint64 size_bytes, n_members, begin_bytes = 0;
  const guint8 *end;
  gsize available;
  gboolean is_whole;
  TlHpcLocation location = { 0 };
  TlSlice slice;

  if (source == NULL || !tl_source_measure (source, &size_bytes, error))
    return FALSE;
  end = tl_source_peek_at (source, size_bytes - MIN (size_bytes, 8), 8, &available, error);
  if (end == NULL)
    return FALSE;

  is_whole = tl_hpc_has_magic (end, available, MERGED_END);
  size_bytes -= is_whole ? 8 : 0;
  slice = tl_slice_make (source, 4, MERGED_HEADER_BYTES, 4, TRUE);
  n_members = tl_slice_next (&slice) ? tl_cursor_read_u32 (&slice.cursor) : 0;
  if (!tl_slice_finish (&slice, error))
    return FALSE;

  slice = tl_slice_make (source, MERGED_HEADER_BYTES,
                         MERGED_HEADER_BYTES + n_members * MERGED_ENTRY_BYTES, MERGED_ENTRY_BYTES,
                         TRUE);
  while (tl_slice_next (&slice))
    {
      guint32 rank = tl_cursor_read_u32 (&slice.cursor),
              thread = tl_cursor_read_u32 (&slice.cursor);
      guint64 offset_bytes = tl_cursor_read_u64 (&slice.cursor);

      if (offset_bytes < MAX (begin_bytes, slice.end_bytes) || rank > G_MAXINT32
          || thread > G_MAXINT32)
        break;

      if (begin_bytes > 0)
        add_member (self, &location, is_trace, (TlHpcMember){ path, begin_bytes, offset_bytes });
      location = tl_hpc_location_from_numbers (rank, thread);
      begin_bytes = offset_bytes;
      n_members--;
    }

  if (begin_bytes > 0)
    add_member (self, &location, is_trace, (TlHpcMember){ path, begin_bytes, size_bytes });
  if (!is_whole || n_members > 0)
    tl_report_cut (builder, source, TL_NO_OFFSET, _ ("The merged file is cut off or damaged"));

  self->lacks_processes = TRUE;
  return tl_slice_finish (&slice, error);
}

static const char *
find_file (const TlInput *input, const char *wanted)
{
  for (guint i = 1; i < input->files->len; i++)
    {
      g_autofree char *name = tl_dup_plain_name (input->files->pdata[i]);

      if (g_str_equal (name, wanted))
        return input->files->pdata[i];
    }

  return NULL;
}

/* hpcprof numbers the files of each measurement that it was given, and the XML describes the first.
 */
static gboolean
is_of_later_group (const char *name)
{
  guint32 group;

  return (tl_match_numbered_name (name, "experiment-#.mdb", &group) && group != 1)
         || (g_str_has_suffix (name, ".metric-db") && name[strspn (name, "0123456789")] == '.'
             && !g_str_has_prefix (name, "1."));
}

TlHpcMembers *
tl_hpc_members_list (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlHpcMembers) self = g_new0 (TlHpcMembers, 1);
  const char *merged[] = { find_file (input, "experiment-1.mdb"),
                           find_file (input, "experiment.mt") };

  self->locations = g_array_new (FALSE, FALSE, sizeof (TlHpcLocation));
  self->next_twins = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 1; i < input->files->len; i++)
    {
      const char *path = input->files->pdata[i];
      g_autofree char *name = tl_dup_plain_name (path);
      gboolean is_trace = g_str_has_suffix (name, ".hpctrace") != FALSE;
      TlHpcLocation location = tl_hpc_location_from_name (path);

      if (is_of_later_group (name))
        tl_builder_warn (builder, NULL, TL_NO_OFFSET,
                         _ ("The threads’ own values are read only for the first of the "
                            "measurements in this database"));
      else if (merged[is_trace] == NULL && (is_trace || g_str_has_suffix (name, ".metric-db")))
        add_member (self, &location, is_trace, (TlHpcMember){ path, 0, G_MAXUINT64 });
    }

  for (int is_trace = FALSE; is_trace <= TRUE; is_trace++)
    {
      GError *failure = NULL;

      if (merged[is_trace] != NULL
          && !list_merged (self, merged[is_trace], is_trace, load, builder, &failure)
          && !tl_hpc_survive (builder, failure, error))
        return NULL;
    }

  return !self->is_out_of_memory || tl_error_no_memory (error) ? g_steal_pointer (&self) : NULL;
}

void
tl_hpc_members_free (TlHpcMembers *self)
{
  g_array_unref (self->locations);
  g_array_unref (self->next_twins);
  tl_id_map_clear (&self->firsts);
  tl_id_map_clear (&self->lasts[FALSE]);
  tl_id_map_clear (&self->lasts[TRUE]);
  g_free (self);
}

guint
tl_hpc_members_find (TlHpcMembers *self, guint32 rank, guint32 thread)
{
  TlHpcLocation location = tl_hpc_location_from_numbers (rank, thread);
  guint n_before = self->locations->len, index = find_first (self, &location);

  self->lacks_processes |= index == n_before;
  return index;
}

GArray *
tl_hpc_members_get_locations (TlHpcMembers *self)
{
  /* Or the threads of one process would be split by where they were found. */
  for (guint i = 0; self->lacks_processes && i < self->locations->len; i++)
    g_array_index (self->locations, TlHpcLocation, i).host =
        g_array_index (self->locations, TlHpcLocation, i).process = 0;
  return self->locations;
}
