/* Tells the three kinds of folder apart, and lists their files. */

#include "tl-hpctoolkit.h"

#include <glib/gi18n-lib.h>

typedef enum
{
  RAW,
  CLASSIC,
  DATABASE,
} Kind;

static const char *const raw_endings[] = { ".hpcrun", ".hpctrace", NULL };
static const char *const classic_endings[] = { ".hpctrace", ".metric-db", ".mt", ".mdb", NULL };
static const char *const database_names[] = { "profile.db", "cct.db", "trace.db", NULL };

/* Files that say nothing alone, but lie in a trace's folder or one below it. */
static const char *const side_endings[] = { ".hpcstruct", "default.yaml", "-0.log", NULL };

static gboolean
has_ending (const char *name, const char *const *endings)
{
  for (; *endings != NULL; endings++)
    if (g_str_has_suffix (name, *endings))
      return TRUE;
  return FALSE;
}

static gboolean
is_experiment (const guint8 *head, gsize head_bytes)
{
  return g_strstr_len ((const char *) head, (gssize) MIN (head_bytes, TL_PROBE_BYTES),
                       "HPCToolkitExperiment")
         != NULL;
}

static gboolean
is_database_file (const guint8 *head, gsize head_bytes)
{
  return tl_hpc_has_magic (head, head_bytes, TL_HPC_DB_MAGIC);
}

/* Other programs have files of these names too. */
static gboolean
holds (const char *folder, const char *name, gboolean (*sniff) (const guint8 *, gsize))
{
  g_autofree char *path = tl_find_file (folder, name);
  g_autoptr (TlSource) source = path != NULL ? tl_source_open (path, NULL, NULL, NULL) : NULL;
  gsize head_bytes;
  const guint8 *head =
      source != NULL ? tl_source_peek (source, TL_PROBE_BYTES, &head_bytes, NULL) : NULL;

  return head != NULL && sniff (head, head_bytes);
}

static void
add_files (GPtrArray *files,
           const TlFolder *folder,
           const char *const *endings,
           gboolean is_whole_name)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < folder->names->len; i++)
    {
      g_autofree char *name = tl_dup_plain_name (folder->names->pdata[i]);

      if ((is_whole_name ? g_strv_contains (endings, name) : has_ending (name, endings))
          && g_hash_table_add (seen, g_steal_pointer (&name)))
        g_ptr_array_add (files, g_build_filename (folder->path, folder->names->pdata[i], NULL));
    }
}

static gboolean
has_any (const TlFolder *folder, const char *ending)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);

  add_files (files, folder, (const char *const[]){ ending, NULL }, FALSE);
  return files->len > 0;
}

static TlInput *
find_input (const TlFolder *folder)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *experiment = tl_find_file (folder->path, "experiment.xml");
  g_autofree char *meta = tl_find_file (folder->path, "meta.db");

  if (holds (folder->path, "meta.db", is_database_file)
      || holds (folder->path, "profile.db", is_database_file))
    {
      g_ptr_array_add (files, meta != NULL ? g_steal_pointer (&meta)
                                           : g_build_filename (folder->path, "meta.db", NULL));
      add_files (files, folder, database_names, TRUE);
    }
  else if (holds (folder->path, "experiment.xml", is_experiment) || has_any (folder, ".metric-db")
           || (experiment != NULL && has_any (folder, ".hpctrace")))
    {
      g_ptr_array_add (files, experiment != NULL
                                  ? g_steal_pointer (&experiment)
                                  : g_build_filename (folder->path, "experiment.xml", NULL));
      add_files (files, folder, classic_endings, FALSE);
    }
  else
    {
      add_files (files, folder, raw_endings, FALSE);
    }

  return tl_input_new_take_files (&tl_hpctoolkit_format, folder->path, files);
}

static TlInput *
find_input_at (const char *path)
{
  g_autoptr (TlFolder) folder = tl_folder_list (path, NULL);

  return folder != NULL ? find_input (folder) : NULL;
}

static void
scan (const TlFolder *folder, GPtrArray *inputs)
{
  TlInput *input = find_input (folder);

  if (input != NULL)
    g_ptr_array_add (inputs, input);
}

static TlInput *
claim (const TlProbe *probe)
{
  g_autofree char *parent = g_path_get_dirname (probe->folder);
  TlInput *input = NULL;

  /* By name too, since a killed run leaves empty files. */
  if (has_ending (probe->name, raw_endings) || has_ending (probe->name, classic_endings)
      || has_ending (probe->name, side_endings) || g_strv_contains (database_names, probe->name)
      || g_str_equal (probe->name, "meta.db") || g_str_equal (probe->name, "experiment.xml"))
    input = find_input_at (probe->folder);
  if (input == NULL && has_ending (probe->name, side_endings))
    input = find_input_at (parent);

  if (input == NULL
      && (tl_hpc_has_magic (probe->head, probe->head_bytes, TL_HPCRUN_MAGIC)
          || is_experiment (probe->head, probe->head_bytes)))
    input = tl_input_new_for_file (&tl_hpctoolkit_format, probe->path);
  return input;
}

static Kind
get_kind (const TlInput *input)
{
  g_autofree char *name = tl_dup_plain_name (input->files->pdata[0]);
  g_autofree char *folder = g_path_get_dirname (input->files->pdata[0]);

  if (g_str_equal (name, "meta.db"))
    return DATABASE;
  return g_str_equal (name, "experiment.xml") || holds (folder, name, is_experiment) ? CLASSIC
                                                                                     : RAW;
}

/* Releases before 2017 do not list this one. */
static void
add_leaks (TlBuilder *builder)
{
  if (tl_builder_has_metric (builder, "Bytes Allocated")
      && tl_builder_has_metric (builder, "Bytes Freed"))
    tl_builder_add_metric (builder,
                           &(TlMetric){ .name = "Bytes Leaked",
                                        .unit = TL_UNIT_BYTES,
                                        .source = TL_METRIC_DERIVED,
                                        .formula = "\"Bytes Allocated\" - \"Bytes Freed\"" });
}

static gboolean
read_input (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  Kind kind = get_kind (input);

  tl_builder_set_advice (builder, TL_TOPIC_TIMES,
                         _ ("This run has totals, but no samples with times. Run the program with "
                            "“hpcrun -t” to record a trace."));
  tl_builder_set_advice (
      builder, TL_TOPIC_ALLOCATIONS,
      _ ("HPCToolkit records no times for allocations. For a run with “hpcrun -e MEMLEAK”, the "
         "call tree has the bytes that each site allocated, freed and leaked."));
  if (!(kind == RAW       ? tl_hpc_read_raw
        : kind == CLASSIC ? tl_hpc_read_classic
                          : tl_hpc_read_database) (input, load, builder, error))
    return FALSE;

  add_leaks (builder);
  return TRUE;
}

static gboolean
dump (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  Kind kind = get_kind (input);

  return (kind == RAW       ? tl_hpc_dump_raw
          : kind == CLASSIC ? tl_hpc_dump_classic
                            : tl_hpc_dump_database) (input, load, builder, error);
}

gboolean
tl_hpc_survive (TlBuilder *builder, GError *failure, GError **error)
{
  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)
      || g_error_matches (failure, TL_ERROR, TL_ERROR_NO_MEMORY))
    {
      g_propagate_error (error, failure);
      return FALSE;
    }

  if (failure != NULL)
    {
      tl_builder_warn (builder, NULL, TL_NO_OFFSET, failure->message);
      tl_builder_mark_incomplete (builder);
      g_error_free (failure);
    }

  return tl_builder_check (builder, error);
}

const TlFormat tl_hpctoolkit_format = {
  .id = "hpctoolkit",
  .title = N_ ("HPCToolkit"),
  .has_nodes = TRUE,
  .claim = claim,
  .scan = scan,
  .read = read_input,
  .dump = dump,
};
