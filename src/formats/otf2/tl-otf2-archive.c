/* Reads an archive through libotf2, one location at a time. */

#include "tl-otf2-events.h"
#include "tl-otf2-heap.h"
#include "tl-otf2.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define DEEPEST_SYSTEM_TREE 16

G_DEFINE_AUTOPTR_CLEANUP_FUNC (OTF2_Reader, OTF2_Reader_Close)

/* The library would print to standard error. */
static OTF2_ErrorCode
keep_quiet (void *user_data,
            const char *file,
            uint64_t line,
            const char *function,
            OTF2_ErrorCode code,
            const char *format,
            va_list arguments)
{
  return code;
}

/* -1 unless it is a regular file: the library would wait for ever at a named pipe. */
static gint64
measure (const TlInput *input, const TlOtf2Definition *location, const char *ending)
{
  g_autofree char *stem = g_strndup (input->path, strlen (input->path) - strlen (".otf2"));
  g_autofree char *path =
      location != NULL ? g_strdup_printf ("%s/%" G_GUINT64_FORMAT "%s", stem, location->id, ending)
                       : g_strconcat (stem, ending, NULL);
  GStatBuf status;

  return g_stat (path, &status) == 0 && S_ISREG (status.st_mode) ? status.st_size : -1;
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

static guint32
add_track (const TlOtf2Archive *archive, const TlOtf2Definition *location, GHashTable *described)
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
  return tl_builder_add_track (archive->builder, parent,
                               location->type == OTF2_LOCATION_TYPE_METRIC ? TL_TRACK_DEVICE
                                                                           : TL_TRACK_THREAD,
                               location->id, name);
}

/* These map the location's ids to the archive's, and correct its clock. Some writers need none. */
static gboolean
read_mappings (OTF2_Reader *reader, const TlOtf2Definition *location)
{
  OTF2_DefReader *definitions = OTF2_Reader_GetDefReader (reader, location->id);
  uint64_t n_read;
  gboolean succeeded =
      definitions != NULL
      && OTF2_Reader_ReadAllLocalDefinitions (reader, definitions, &n_read) == OTF2_SUCCESS;

  if (definitions != NULL)
    OTF2_Reader_CloseDefReader (reader, definitions);
  return succeeded;
}

static void
read_location (TlOtf2Archive *archive,
               OTF2_Reader *reader,
               const TlOtf2Definition *location,
               guint32 track,
               gboolean *has_mappings)
{
  g_autofree char *file = g_strdup_printf ("%" G_GUINT64_FORMAT ".evt", location->id);
  gint64 size_bytes = measure (archive->input, location, ".evt");

  *has_mappings =
      measure (archive->input, location, ".def") >= 0 && read_mappings (reader, location);
  if (size_bytes < 0
      || !tl_otf2_read_events (archive, reader, location, track, (guint64) size_bytes))
    {
      tl_builder_warn (archive->builder, file, TL_NO_OFFSET,
                       size_bytes < 0 ? _ ("The file is missing")
                                      : _ ("The events are cut off or damaged"));
      tl_builder_mark_incomplete (archive->builder);
    }

  tl_progress_advance (archive->load->progress, (guint64) MAX (size_bytes, 0));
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
      gboolean has_mappings;

      read_location (archive, reader, locations->pdata[i],
                     add_track (archive, locations->pdata[i], described), &has_mappings);
      n_mapped += has_mappings != FALSE;
      if (g_cancellable_set_error_if_cancelled (archive->load->cancellable, error)
          || !tl_builder_check (archive->builder, error))
        return FALSE;
    }

  if (n_mapped > 0)
    tl_oddity_report (
        &(TlOddity){ locations->len - n_mapped, TL_NO_OFFSET }, archive->builder, NULL,
        _ ("A location’s own definitions could not be read, so its names and times may be wrong"));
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
  gboolean succeeded;

  OTF2_Error_RegisterCallback (keep_quiet, NULL);
  reader = OTF2_Reader_Open (input->path);
  if (reader == NULL || OTF2_Reader_SetSerialCollectiveCallbacks (reader) != OTF2_SUCCESS)
    return refuse (input,
                   _ ("The anchor is cut off or damaged, or of a version that libotf2 cannot read"),
                   error);
  if (measure (input, NULL, ".def") < 0)
    return refuse (input,
                   _ ("The archive’s .def file is missing, and its events mean nothing without it"),
                   error);

  succeeded = tl_otf2_definitions_read (&definitions, reader);
  if (definitions.ticks_per_second == 0 || definitions.ids[TL_OTF2_LOCATION].length == 0)
    return refuse (
        input,
        _ ("The archive’s .def file defines no clock or no locations, or is cut off or damaged"),
        error);
  if (!succeeded)
    {
      tl_builder_warn (builder, NULL, TL_NO_OFFSET,
                       _ ("The archive’s definitions are cut off or damaged"));
      tl_builder_mark_incomplete (builder);
    }

  if (load->line_func != NULL)
    tl_otf2_definitions_dump (&definitions, load);
  succeeded = read_locations (&archive, reader, error);
  tl_id_map_clear (&archive.frames);
  tl_vector_clear (&archive.heap_calls);
  return succeeded;
}
