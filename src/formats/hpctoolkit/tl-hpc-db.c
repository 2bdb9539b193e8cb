#include "tl-hpc-db.h"

#include "tl-hpctoolkit.h"

#include <glib/gi18n-lib.h>

#define HEADER_BYTES 16
#define FOOTER_BYTES 8
#define SAMPLE_BYTES 12
#define IDENTIFIER_BYTES 16
#define PROFILE_IS_SUMMARY 1

static const struct
{
  const char *name;
  const char *magic;
  const char *footer;
} files[] = {
  [TL_DB_META] = { "meta.db", TL_HPC_DB_MAGIC "meta", "_meta.db" },
  [TL_DB_PROFILES] = { "profile.db", TL_HPC_DB_MAGIC "prof", "_prof.db" },
  [TL_DB_CONTEXTS] = { "cct.db", TL_HPC_DB_MAGIC "ctxt", "__ctx.db" },
  [TL_DB_TRACES] = { "trace.db", TL_HPC_DB_MAGIC "trce", "trace.db" },
};

typedef struct
{
  guint32 key;
  guint64 first;
} Run;

/* On an error the cursor is empty. */
static TlCursor
peek (TlHpcDb *self, guint64 offset_bytes, gsize size_bytes, GError **error)
{
  gsize available = 0;
  const guint8 *bytes =
      *error == NULL ? tl_source_peek_at (self->source, offset_bytes, size_bytes, &available, error)
                     : NULL;

  return tl_cursor_make (bytes != NULL ? bytes : (const guint8 *) "", MIN (available, size_bytes),
                         FALSE);
}

/* As many of the records as the file has. */
static TlSlice
slice_array (TlHpcDb *self, guint64 offset_bytes, guint64 n_records, gsize record_bytes)
{
  guint64 room_bytes =
      MIN (self->size_bytes - MIN (offset_bytes, self->size_bytes), self->unread_bytes);
  guint64 n_there = offset_bytes > 0 ? MIN (n_records, room_bytes / record_bytes) : 0;

  if (n_there < n_records)
    tl_hpc_db_note_fault (self, MIN (offset_bytes, self->size_bytes));
  self->unread_bytes -= n_there * record_bytes;
  return tl_slice_make (self->source, offset_bytes, offset_bytes + n_there * record_bytes,
                        record_bytes, FALSE);
}

/* The array that the first section's header points to. Later versions may make its elements longer.
 */
static TlSlice
slice_directory (TlHpcDb *self, gsize least_bytes)
{
  GError *error = NULL;
  TlCursor cursor = peek (self, HEADER_BYTES + 8, 8, &error);
  guint64 section = tl_cursor_read_u64 (&cursor), offset_bytes;
  guint32 n_elements;
  gsize element_bytes;
  TlSlice slice;

  cursor = peek (self, section, 13, &error);
  offset_bytes = tl_cursor_read_u64 (&cursor);
  n_elements = tl_cursor_read_u32 (&cursor);
  element_bytes = tl_cursor_read_u8 (&cursor);
  if (section == 0 || cursor.overrun || (n_elements > 0 && element_bytes < least_bytes))
    {
      tl_hpc_db_note_fault (self, MIN (section, self->size_bytes));
      n_elements = 0;
    }

  slice = slice_array (self, offset_bytes, n_elements, MAX (element_bytes, least_bytes));
  slice.error = error;
  return slice;
}

static TlCursor
take_record (TlSlice *slice)
{
  return tl_cursor_make (tl_cursor_take (&slice->cursor, slice->record_bytes), slice->record_bytes,
                         FALSE);
}

static gboolean
check_header (TlHpcDb *self, GError **error)
{
  TlCursor cursor = peek (self, 0, HEADER_BYTES, error);
  gboolean has_magic =
      tl_hpc_has_magic (cursor.next, tl_cursor_get_remaining (&cursor), files[self->kind].magic);

  tl_cursor_take (&cursor, HEADER_BYTES - 2);
  self->major = tl_cursor_read_u8 (&cursor);
  self->minor = tl_cursor_read_u8 (&cursor);
  if (*error != NULL)
    return FALSE;
  if (!has_magic || cursor.overrun)
    return tl_source_fail (self->source, error, TL_ERROR_DAMAGED,
                           _ ("The file lacks the header of an HPCToolkit database"));
  if (self->major != 4)
    return tl_source_fail (self->source, error, TL_ERROR_UNSUPPORTED,
                           _ ("This database has version %u, and only version 4 can be read"),
                           self->major);

  cursor = peek (self, self->size_bytes - FOOTER_BYTES, FOOTER_BYTES, error);
  self->is_cut =
      !tl_hpc_has_magic (cursor.next, tl_cursor_get_remaining (&cursor), files[self->kind].footer);
  if (self->is_cut)
    tl_report_cut (self->builder, self->source, self->size_bytes,
                   _ ("The file is cut off. hpcprof may have been stopped, or the disk full"));
  tl_source_report_damage (self->source, self->builder);
  return *error == NULL;
}

const char *
tl_hpc_db_find (const TlInput *input, TlHpcDbKind kind)
{
  for (guint i = 0; i < input->files->len; i++)
    {
      g_autofree char *name = tl_dup_plain_name (input->files->pdata[i]);

      if (g_str_equal (name, files[kind].name))
        return input->files->pdata[i];
    }

  return NULL;
}

TlHpcDb *
tl_hpc_db_open (const char *path,
                TlHpcDbKind kind,
                TlLoad *load,
                TlBuilder *builder,
                GError **error)
{
  g_autoptr (TlHpcDb) self = g_new (TlHpcDb, 1);
  GError *failure = NULL;

  *self =
      (TlHpcDb){ .kind = kind, .source = tl_load_open (load, path, &failure), .builder = builder };
  if (self->source == NULL || !tl_source_measure (self->source, &self->size_bytes, &failure)
      || !check_header (self, &failure))
    {
      g_propagate_error (error, failure);
      return NULL;
    }

  self->unread_bytes = self->size_bytes;
  return g_steal_pointer (&self);
}

void
tl_hpc_db_free (TlHpcDb *self)
{
  if (self->faults.count > 0)
    tl_builder_mark_incomplete (self->builder);

  tl_oddity_report (&self->faults, self->builder, files[self->kind].name,
                    _ ("A part that is damaged or lies past the end was left out"));
  g_clear_pointer (&self->source, tl_source_free);
  g_free (self);
}

void
tl_hpc_db_note_fault (TlHpcDb *self, guint64 offset_bytes)
{
  tl_oddity_note (&self->faults, offset_bytes);
}

GArray *
tl_hpc_db_list_blocks (TlHpcDb *self, GError **error)
{
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (TlHpcBlock));
  gboolean are_profiles = self->kind == TL_DB_PROFILES;
  TlSlice slice = slice_directory (self, are_profiles ? 0x28 : 0x20);

  while (tl_slice_next (&slice))
    {
      TlCursor record = take_record (&slice);
      TlHpcBlock block = { .n_values = tl_cursor_read_u64 (&record) };

      block.values_at = tl_cursor_read_u64 (&record);
      block.n_runs =
          (guint32) tl_cursor_read_u64 (&record) & (are_profiles ? G_MAXUINT32 : G_MAXUINT16);
      block.runs_at = tl_cursor_read_u64 (&record);
      if (are_profiles)
        {
          block.identifiers_at = tl_cursor_read_u64 (&record);
          block.is_summary =
              (tl_cursor_read_u32 (&record) & PROFILE_IS_SUMMARY) != 0 || blocks->len == 0;
        }
      g_array_append_val (blocks, block);
    }

  return tl_slice_finish (&slice, error) ? g_steal_pointer (&blocks) : NULL;
}

GArray *
tl_hpc_db_list_traces (TlHpcDb *self, GError **error)
{
  g_autoptr (GArray) traces = g_array_new (FALSE, FALSE, sizeof (TlHpcTrace));
  TlSlice slice = slice_directory (self, 0x18);

  while (tl_slice_next (&slice))
    {
      TlCursor record = take_record (&slice);
      TlHpcTrace trace = { .profile = (guint32) tl_cursor_read_u64 (&record) };

      trace.begin_bytes = tl_cursor_read_u64 (&record);
      trace.end_bytes = tl_cursor_read_u64 (&record);
      g_array_append_val (traces, trace);
    }

  return tl_slice_finish (&slice, error) ? g_steal_pointer (&traces) : NULL;
}

GArray *
tl_hpc_db_read_identifiers (TlHpcDb *self, const TlHpcBlock *block, GError **error)
{
  g_autoptr (GArray) identifiers = g_array_new (FALSE, FALSE, sizeof (TlHpcIdentifier));
  GError *failure = NULL;
  TlCursor cursor = peek (self, block->identifiers_at, block->identifiers_at > 0 ? 2 : 0, &failure);
  TlSlice slice =
      slice_array (self, block->identifiers_at + 8, tl_cursor_read_u16 (&cursor), IDENTIFIER_BYTES);

  slice.error = failure;
  while (tl_slice_next (&slice))
    {
      TlHpcIdentifier identifier = { .kind = tl_cursor_read_u32 (&slice.cursor) & 0xFF };

      identifier.logical = tl_cursor_read_u32 (&slice.cursor);
      identifier.physical = tl_cursor_read_u64 (&slice.cursor);
      g_array_append_val (identifiers, identifier);
    }

  return tl_slice_finish (&slice, error) ? g_steal_pointer (&identifiers) : NULL;
}

/* The list ends with one more run, where the values of the last end. */
static gboolean
read_runs (TlHpcDb *self, const TlHpcBlock *block, TlVector *runs, GError **error)
{
  gboolean is_wide = self->kind == TL_DB_PROFILES;
  TlSlice slice = slice_array (self, block->runs_at, block->n_runs, is_wide ? 12 : 10);
  Run *list;

  if (!tl_vector_reserve (runs, sizeof (Run),
                          (gsize) ((slice.end_bytes - slice.offset_bytes) / slice.record_bytes)
                              + 1))
    return tl_error_no_memory (error);

  for (list = runs->data; tl_slice_next (&slice); runs->length++)
    {
      Run *run = &list[runs->length];

      run->key = is_wide ? tl_cursor_read_u32 (&slice.cursor) : tl_cursor_read_u16 (&slice.cursor);
      run->first = tl_cursor_read_u64 (&slice.cursor);
      if (runs->length > 0 ? run->first < run[-1].first || run->key <= run[-1].key
                           : run->first != 0)
        {
          tl_hpc_db_note_fault (self, tl_slice_get_offset (&slice));
          break;
        }
    }

  /* Of a list that ends early, the last run's end is not known. */
  if (runs->length == block->n_runs)
    list[runs->length++].first = block->n_values;
  return tl_slice_finish (&slice, error);
}

gboolean
tl_hpc_db_read_values (TlHpcDb *self,
                       const TlHpcBlock *block,
                       TlHpcValueFunc func,
                       gpointer user_data,
                       GError **error)
{
  gboolean is_wide = self->kind == TL_DB_CONTEXTS;
  g_auto (TlVector) runs = { 0 };
  guint64 next = 0;
  TlSlice slice;

  if (!read_runs (self, block, &runs, error))
    return FALSE;

  slice = slice_array (self, block->values_at, block->n_values, is_wide ? 12 : 10);
  for (gsize i = 0; i + 1 < runs.length; i++)
    for (; next < tl_vector_at (&runs, Run, i + 1).first && tl_slice_next (&slice); next++)
      {
        guint32 key =
            is_wide ? tl_cursor_read_u32 (&slice.cursor) : tl_cursor_read_u16 (&slice.cursor);

        func (tl_vector_at (&runs, Run, i).key, key, tl_cursor_read_f64 (&slice.cursor), user_data);
      }

  return tl_slice_finish (&slice, error);
}

TlSlice
tl_hpc_db_slice_trace (TlHpcDb *self, const TlHpcTrace *trace)
{
  if (trace->end_bytes < trace->begin_bytes)
    tl_hpc_db_note_fault (self, MIN (trace->begin_bytes, self->size_bytes));
  return slice_array (self, trace->begin_bytes,
                      (MAX (trace->end_bytes, trace->begin_bytes) - trace->begin_bytes)
                          / SAMPLE_BYTES,
                      SAMPLE_BYTES);
}
