#include "tl-legion.h"

#include "tl-legion-log.h"
#include "tl-parts.h"

#include <glib/gi18n-lib.h>
#include <string.h>

typedef struct
{
  guint32 node;    /* or TL_NONE */
  guint32 n_nodes; /* or 0 */
} Identity;

typedef struct
{
  TlLegionLog *log;
  TlLoad *load;
} Run;

static guint64
get_value (const TlLegionRecord *record, const char *field)
{
  return record->values[tl_legion_record_find_field (record, field)];
}

static gboolean
identify (TlLegionRecord *record, gpointer user_data)
{
  Identity *identity = user_data;

  if (g_str_equal (record->name, "MachineDesc"))
    *identity = (Identity){ (guint32) get_value (record, "node_id"),
                            (guint32) get_value (record, "num_nodes") };
  else if (g_str_equal (record->name, "TaskInfo") || g_str_equal (record->name, "MetaInfo"))
    identity->node = tl_legion_get_node (get_value (record, "proc_id"));
  return identity->node == TL_NONE;
}

/* The files whose names differ from `name` only by another node's number from `start` to `end`. */
static GPtrArray *
find_siblings_at (const TlFolder *folder, const char *name, gsize start, gsize end, guint32 n_nodes)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < folder->names->len; i++)
    {
      const char *other = g_ptr_array_index (folder->names, i);
      gsize n_digits = strlen (other) > strlen (name) - (end - start)
                           ? strlen (other) - (strlen (name) - (end - start))
                           : 0;
      g_autofree char *digits = n_digits > 0 ? g_strndup (other + start, n_digits) : NULL;

      if (digits != NULL && strncmp (other, name, start) == 0
          && g_str_has_suffix (other, name + end) && (digits[0] != '0' || n_digits == 1)
          && g_ascii_string_to_unsigned (digits, 10, 0, n_nodes > 0 ? n_nodes - 1 : G_MAXUINT16,
                                         NULL, NULL))
        g_ptr_array_add (files, g_build_filename (folder->path, other, NULL));
    }

  return files;
}

static gboolean
has_default_name (const char *name)
{
  return g_pattern_match_simple ("prof_*", name) || g_pattern_match_simple ("legate_*.prof", name);
}

/* A default name tells nothing about a run, so its folder stands for it unless it may hold another.
 */
static const char *
choose_path (const TlFolder *folder, const char *name, const GPtrArray *files)
{
  guint n_default = 0;

  for (guint i = 0; i < folder->names->len; i++)
    n_default += has_default_name (g_ptr_array_index (folder->names, i));
  return has_default_name (name) && n_default == files->len ? folder->path
                                                            : g_ptr_array_index (files, 0);
}

/* Tries each place where the node's number is in the name, or for an unknown node each number. */
static TlInput *
find_siblings (const TlProbe *probe, Identity identity)
{
  g_autoptr (TlFolder) folder = tl_folder_list (probe->folder, NULL);
  g_autofree char *name = g_path_get_basename (probe->path);
  g_autofree char *number = g_strdup_printf ("%u", identity.node);
  g_autoptr (GPtrArray) best = NULL;

  for (gsize start = 0; folder != NULL && name[start] != '\0'; start++)
    {
      gsize length = identity.node == TL_NONE                  ? strspn (name + start, "0123456789")
                     : g_str_has_prefix (name + start, number) ? strlen (number)
                                                               : 0;
      g_autoptr (GPtrArray) files =
          length > 0 ? find_siblings_at (folder, name, start, start + length, identity.n_nodes)
                     : NULL;

      if (files != NULL && files->len > 0 && (best == NULL || files->len >= best->len))
        {
          g_clear_pointer (&best, g_ptr_array_unref);
          best = g_steal_pointer (&files);
        }
    }

  if (best == NULL)
    return tl_input_new_for_file (&tl_legion_format, probe->path);
  return tl_input_new_take_files (&tl_legion_format, choose_path (folder, name, best),
                                  g_ptr_array_ref (best));
}

static TlInput *
claim (const TlProbe *probe)
{
  const char *head = (const char *) probe->head;
  Identity identity = { TL_NONE, 0 };
  g_autoptr (TlBuilder) scratch = NULL;
  g_autoptr (TlSource) source = NULL;

  /* These two are taken only to be answered with advice. */
  if (probe->head_bytes == 0 && has_default_name (probe->name))
    return find_siblings (probe, identity);
  if (!probe->is_in_scan
      && g_strstr_len (head, (gssize) probe->head_bytes, "{legion_prof}:") != NULL)
    return tl_input_new_for_file (&tl_legion_format, probe->path);

  if (probe->head_bytes < strlen (TL_LEGION_MAGIC)
      || memcmp (head, TL_LEGION_MAGIC, strlen (TL_LEGION_MAGIC)) != 0)
    return NULL;

  scratch = tl_builder_new ();
  source = tl_source_open (probe->path, NULL, NULL, NULL);
  if (source != NULL)
    tl_legion_decode (source, scratch, identify, &identity, NULL, NULL);
  return find_siblings (probe, identity);
}

static void
clear_place (gpointer data)
{
  TlLegionPlace *place = data;

  g_clear_pointer (&place->packer, tl_lane_packer_free);
  g_clear_pointer (&place->open_hosts, g_array_unref);
}

static void
clear_log (TlLegionLog *log)
{
  TlVector *vectors[] = { &log->item_blocks, &log->origins,    &log->extras, &log->boxes,
                          &log->messages,    &log->operations, &log->legs,   &log->facts };
  TlIdMap *maps[] = { &log->operation_indices, &log->place_indices, &log->latency_indices,
                      &log->notes };

  for (gsize i = 0; i < log->item_blocks.length; i++)
    tl_pages_free (tl_vector_at (&log->item_blocks, TlLegionItem *, i), TL_LEGION_BLOCK_BYTES);
  for (guint i = 0; i < G_N_ELEMENTS (vectors); i++)
    tl_vector_clear (vectors[i]);
  for (guint i = 0; i < G_N_ELEMENTS (maps); i++)
    tl_id_map_clear (maps[i]);
  for (guint i = 0; i < G_N_ELEMENTS (log->names); i++)
    tl_id_map_clear (&log->names[i]);
  for (guint i = 0; i < G_N_ELEMENTS (log->last_facts); i++)
    tl_id_map_clear (&log->last_facts[i]);
  for (guint i = 0; i < G_N_ELEMENTS (log->frames); i++)
    tl_id_map_clear (&log->frames[i]);

  g_free (log->low_operations);
  g_array_unref (log->places);
  g_array_unref (log->affinities);
  g_array_unref (log->latencies);
  g_array_unref (log->nodes);
  g_array_unref (log->chain);
  g_ptr_array_unref (log->strings);
  tl_legion_events_free (log->events);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlLegionLog, clear_log)

static gboolean
collect_file (guint index, TlBuilder *builder, gpointer user_data, GError **error)
{
  Run *run = user_data;
  g_autoptr (TlSource) source =
      tl_load_open (run->load, g_ptr_array_index (run->log->input->files, index), error);

  return source != NULL && tl_legion_collect (run->log, source, error);
}

static gboolean
read_logs (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_auto (TlLegionLog) log = {
    .input = input,
    .builder = builder,
    .writer = tl_builder_get_item_writer (builder),
    .least_start_ns = TL_TIME_MAX,
    .low_operations = g_new0 (guint32, TL_LEGION_LOW_IDS),
    .places = g_array_new (FALSE, FALSE, sizeof (TlLegionPlace)),
    .strings = g_ptr_array_new (),
    .events = tl_legion_events_new (builder),
    .affinities = g_array_new (FALSE, FALSE, sizeof (guint64)),
    .latencies = g_array_new (FALSE, FALSE, sizeof (TlLatency)),
    .nodes = g_array_new (FALSE, FALSE, sizeof (guint32)),
    .chain = g_array_new (FALSE, FALSE, sizeof (guint32)),
  };

  g_array_set_clear_func (log.places, clear_place);
  if (!tl_read_parts_in_turn (builder, input->files->len, collect_file, &(Run){ &log, load },
                              error))
    return FALSE;

  /* With the run's size as one more rank, nodes that are missing at the end are a gap too. */
  if (log.n_nodes > 0)
    g_array_append_val (log.nodes, log.n_nodes);
  tl_warn_of_missing_ranks (builder, input, log.nodes);

  tl_id_map_clear (&log.operation_indices);
  g_clear_pointer (&log.low_operations, g_free);
  tl_legion_route_copies (&log);
  tl_legion_describe_machine (&log);
  tl_legion_report_messages (&log);
  if (!tl_builder_check (builder, error) || !tl_legion_lay_out (&log, load->cancellable, error))
    return FALSE;

  tl_legion_add_heap (&log);
  tl_builder_set_advice (builder, TL_TOPIC_ALLOCATIONS,
                         _ ("Legion logs an instance when it is freed, and this log has none. Let "
                            "the run shut down normally."));
  return tl_legion_add_details (&log, load->cancellable, error);
}

const TlFormat tl_legion_format = {
  .id = "legion",
  .title = N_ ("Legion Prof"),
  .has_nodes = TRUE,
  .claim = claim,
  .read = read_logs,
  .dump = tl_legion_dump,
};
