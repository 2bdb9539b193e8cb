/* Reads an archive through libotf2, one location at a time. */

#include "tl-otf2-events.h"
#include "tl-otf2-heap.h"
#include "tl-otf2.h"

#include <glib/gi18n-lib.h>

#define DEEPEST_SYSTEM_TREE 16

G_DEFINE_AUTOPTR_CLEANUP_FUNC (OTF2_Reader, OTF2_Reader_Close)

static _Thread_local OTF2_ErrorCode first_error;

/* Mere warnings are negative. */
static OTF2_ErrorCode
note_error (void *user_data,
            const char *file,
            uint64_t line,
            const char *function,
            OTF2_ErrorCode code,
            const char *format,
            va_list arguments)
{
  if (first_error == OTF2_SUCCESS && code > OTF2_SUCCESS)
    first_error = code;
  return code;
}

/* `location` is NULL for the global definitions. */
static TlOtf2Soundness
check_file (const TlOtf2Archive *archive, const TlOtf2Definition *location, TlOtf2FileKind kind)
{
  const char *anchor = archive->input->path;
  g_autofree char *stem = g_strndup (anchor, strlen (anchor) - strlen (".otf2"));
  g_autofree char *path = location != NULL
                              ? g_strdup_printf ("%s/%" G_GUINT64_FORMAT ".%s", stem, location->id,
                                                 kind == TL_OTF2_EVENT_FILE ? "evt" : "def")
                              : g_strconcat (stem, ".def", NULL);

  return tl_otf2_check_file (path, kind, &archive->anchor, archive->load->cancellable);
}

static void
report_damage (const TlOtf2Archive *archive,
               const char *file,
               guint64 offset_bytes,
               const char *message)
{
  tl_builder_warn (archive->builder, file, offset_bytes, message);
  tl_builder_mark_incomplete (archive->builder);
}

static char *
dup_name (const TlOtf2Definitions *definitions,
          const TlOtf2Definition *definition,
          const char *kind,
          guint64 id)
{
  const char *name = definition != NULL ? tl_otf2_get_string (definitions, definition->name) : NULL;

  return name != NULL && *name != '\0' ? g_strdup (name)
                                       : g_strdup_printf ("%s %" G_GUINT64_FORMAT, kind, id);
}

static void
add_machine (const TlOtf2Archive *archive, const TlOtf2Definition *process, guint32 track)
{
  const TlOtf2Definition *node = process;
  g_autoptr (GString) path = g_string_new (NULL);

  for (guint depth = 0;
       depth < DEEPEST_SYSTEM_TREE
       && (node = tl_otf2_find (archive->definitions, TL_OTF2_NODE, node->parent)) != NULL;
       depth++)
    {
      g_autofree char *name = dup_name (archive->definitions, node, _ ("Node"), node->id);

      g_string_prepend (g_string_prepend (path, depth > 0 ? " › " : ""), name);
    }

  if (path->len > 0)
    tl_builder_add_property (archive->builder, track, _ ("Machine"), path->str);
}

static TlOtf2Row
add_row (const TlOtf2Archive *archive, const TlOtf2Definition *location, GHashTable *described)
{
  const TlOtf2Definition *process =
      tl_otf2_find (archive->definitions, TL_OTF2_PROCESS, location->parent);
  g_autofree char *process_name =
      dup_name (archive->definitions, process, _ ("Process"), location->parent);
  g_autofree char *name = dup_name (archive->definitions, location, _ ("Location"), location->id);
  guint32 parent = tl_builder_add_track (archive->builder, TL_NONE, TL_TRACK_PROCESS,
                                         location->parent, process_name);

  if (process != NULL && g_hash_table_add (described, (gpointer) process))
    add_machine (archive, process, parent);
  return (TlOtf2Row){ tl_builder_add_track (archive->builder, parent,
                                            location->type == OTF2_LOCATION_TYPE_METRIC
                                                ? TL_TRACK_DEVICE
                                                : TL_TRACK_THREAD,
                                            location->id, name),
                      parent, tl_symbols_intern (tl_builder_get_symbols (archive->builder), name) };
}

/* These map the location's ids to the archive's, and correct its clock. Some writers need none.
 * Returns whether there is such a file. */
static gboolean
read_mappings (const TlOtf2Archive *archive, OTF2_Reader *reader, const TlOtf2Definition *location)
{
  g_autofree char *file = g_strdup_printf ("%" G_GUINT64_FORMAT ".def", location->id);
  TlOtf2Soundness found = check_file (archive, location, TL_OTF2_LOCAL_FILE);
  OTF2_DefReader *definitions =
      found.n_records > 0 ? OTF2_Reader_GetDefReader (reader, location->id) : NULL;
  uint64_t n_read = 0;

  if (definitions != NULL)
    {
      OTF2_Reader_ReadLocalDefinitions (reader, definitions, found.n_records, &n_read);
      OTF2_Reader_CloseDefReader (reader, definitions);
    }

  if (found.exists && (found.fault_offset_bytes != TL_NO_OFFSET || n_read < found.n_records))
    report_damage (archive, file, found.fault_offset_bytes,
                   _ ("The definitions are cut off or damaged, so names and times may be wrong"));
  return found.exists;
}

static void
read_events (TlOtf2Archive *archive,
             OTF2_Reader *reader,
             const TlOtf2Definition *location,
             TlOtf2Row row)
{
  g_autofree char *file = g_strdup_printf ("%" G_GUINT64_FORMAT ".evt", location->id);
  TlOtf2Soundness found = check_file (archive, location, TL_OTF2_EVENT_FILE);
  gboolean was_read = found.n_records == 0
                      || tl_otf2_read_events (archive, reader, location, &row, found.n_records);

  if (!found.exists)
    report_damage (archive, file, TL_NO_OFFSET, _ ("The file is missing"));
  else if (!was_read || found.fault_offset_bytes != TL_NO_OFFSET)
    report_damage (archive, file, was_read ? found.fault_offset_bytes : TL_NO_OFFSET,
                   _ ("The events are cut off or damaged"));

  tl_progress_advance (archive->load->progress, found.size_bytes);
  tl_builder_seal (archive->builder);
}

static gboolean
read_locations (TlOtf2Archive *archive, OTF2_Reader *reader, GError **error)
{
  g_autoptr (GPtrArray) locations = g_ptr_array_new ();
  g_autoptr (GHashTable) described = g_hash_table_new (NULL, NULL);
  guint n_mapped = 0;

  for (guint i = 0; i < archive->definitions->all->len; i++)
    {
      const TlOtf2Definition *location = archive->definitions->all->pdata[i];

      if (location == tl_otf2_find (archive->definitions, TL_OTF2_LOCATION, location->id)
          && tl_input_wants_node (archive->input, location->parent))
        {
          OTF2_Reader_SelectLocation (reader, location->id);
          g_ptr_array_add (locations, (gpointer) location);
        }
    }

  OTF2_Reader_OpenDefFiles (reader);
  OTF2_Reader_OpenEvtFiles (reader);
  for (guint i = 0; i < locations->len; i++)
    {
      n_mapped += read_mappings (archive, reader, locations->pdata[i]) != FALSE;
      read_events (archive, reader, locations->pdata[i],
                   add_row (archive, locations->pdata[i], described));
      if (g_cancellable_set_error_if_cancelled (archive->load->cancellable, error)
          || !tl_builder_check (archive->builder, error))
        return FALSE;
    }

  if (n_mapped > 0)
    tl_oddity_report (
        &(TlOddity){ locations->len - n_mapped, TL_NO_OFFSET }, archive->builder, NULL,
        _ ("A location’s own definitions are missing, so its names and times may be wrong"));
  if (archive->heap_calls.length > 0)
    tl_otf2_replay_heap (&archive->heap_calls, archive->builder);
  return TRUE;
}

static gboolean
refuse (const TlInput *input, const char *problem, GError **error)
{
  g_set_error_literal (error, TL_ERROR, TL_ERROR_DAMAGED, problem);
  tl_prefix_error_with_path (error, input->path);
  return FALSE;
}

int
tl_otf2_take_error (void)
{
  static gsize is_registered;
  OTF2_ErrorCode code = first_error;

  if (g_once_init_enter (&is_registered))
    {
      OTF2_Error_RegisterCallback (note_error, NULL);
      g_once_init_leave (&is_registered, TRUE);
    }

  first_error = OTF2_SUCCESS;
  return code;
}

gboolean
tl_otf2_read (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (OTF2_Reader) reader = NULL;
  g_auto (TlOtf2Definitions) definitions = { 0 };
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  g_autoptr (GByteArray) heap_roles = g_byte_array_new ();
  TlOtf2Archive archive = { .input = input,
                            .definitions = &definitions,
                            .load = load,
                            .builder = builder,
                            .names = names,
                            .heap_roles = heap_roles };
  TlOtf2Soundness found;
  gboolean succeeded;

  if (!tl_otf2_check_anchor (input->path, &archive.anchor, error))
    {
      tl_prefix_error_with_path (error, input->path);
      return FALSE;
    }

  tl_otf2_take_error ();
  reader = OTF2_Reader_Open (input->path);
  if (reader == NULL || OTF2_Reader_SetSerialCollectiveCallbacks (reader) != OTF2_SUCCESS)
    return refuse (input, _ ("The anchor is damaged, or of a version that libotf2 cannot read"),
                   error);

  found = check_file (&archive, NULL, TL_OTF2_GLOBAL_FILE);
  if (g_cancellable_set_error_if_cancelled (load->cancellable, error))
    return FALSE;
  if (!found.exists)
    return refuse (input,
                   _ ("The archive’s .def file is missing, and its events mean nothing without it"),
                   error);

  succeeded =
      found.n_records > 0 && tl_otf2_definitions_read (&definitions, reader, found.n_records);
  if (definitions.ticks_per_second == 0 || definitions.ids[TL_OTF2_LOCATION].length == 0)
    return refuse (
        input,
        _ ("The archive’s .def file defines no clock or no locations, or is cut off or damaged"),
        error);
  if (!succeeded || found.fault_offset_bytes != TL_NO_OFFSET)
    report_damage (&archive, NULL, found.fault_offset_bytes,
                   _ ("The archive’s definitions are cut off or damaged"));

  if (load->line_func != NULL)
    tl_otf2_definitions_dump (&definitions, load);
  succeeded = read_locations (&archive, reader, error);
  tl_id_map_clear (&archive.frames);
  tl_id_map_clear (&archive.contexts);
  tl_vector_clear (&archive.heap_calls);
  return succeeded;
}
