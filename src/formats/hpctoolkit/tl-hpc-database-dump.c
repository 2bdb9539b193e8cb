#include "tl-hpc-meta.h"
#include "tl-hpctoolkit.h"

typedef struct
{
  TlLoad *load;
  const char *outer; /* the names of a value's two keys */
  const char *inner;
} Keys;

static void
print_node (const TlHpcNode *node, gpointer load)
{
  g_autoptr (GString) rest = g_string_new (NULL);
  TlSite site = node->site.file != NULL ? node->site : node->definition;

  if (node->name != NULL)
    g_string_append_printf (rest, " name=\"%s\"", node->name);
  if (site.file != NULL)
    g_string_append_printf (rest, " file=\"%s\" line=%u", site.file, site.line);
  if (node->module != NULL)
    g_string_append_printf (rest, " module=\"%s\" address=0x%" G_GINT64_MODIFIER "x", node->module,
                            node->address);
  tl_load_print (load, "context %u depth=%u relation=%u type=%u%s", node->id, node->depth,
                 node->relation, node->type, rest->str);
}

static void
print_value (guint32 outer, guint32 inner, double value, gpointer user_data)
{
  const Keys *keys = user_data;
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  tl_load_print (keys->load, "value %s=%u %s=%u %s", keys->outer, outer, keys->inner, inner,
                 g_ascii_formatd (number, sizeof number, "%.15g", value));
}

static gboolean
dump_meta (TlHpcMeta *meta, TlLoad *load, GError **error)
{
  tl_load_print (load, "file meta.db version=%u.%u", meta->file->major, meta->file->minor);
  tl_load_print (load, "general title=\"%s\" description=\"%s\"",
                 meta->title != NULL ? meta->title : "",
                 meta->description != NULL ? meta->description : "");
  for (guint i = 0; i < meta->kinds->len; i++)
    tl_load_print (load, "kind %u name=\"%s\"", i, (const char *) meta->kinds->pdata[i]);

  for (guint i = 0; i < meta->variants->len; i++)
    {
      const TlHpcVariant *variant = &g_array_index (meta->variants, TlHpcVariant, i);

      tl_load_print (load, "metric %u name=\"%s\" %s=%u scope=\"%s\" formula=\"%s\" combine=%u",
                     variant->metric, variant->name,
                     variant->is_summary ? "summary-id" : "thread-id", variant->id, variant->scope,
                     variant->formula, variant->combine);
    }

  return tl_hpc_meta_walk (meta, print_node, load, error);
}

static gboolean
dump_blocks (TlHpcDb *file, TlLoad *load, GError **error)
{
  g_autoptr (GArray) blocks = tl_hpc_db_list_blocks (file, error);
  gboolean are_profiles = file->kind == TL_DB_PROFILES;
  Keys keys = { load, are_profiles ? "context" : "metric", are_profiles ? "metric" : "profile" };

  for (guint i = 0; blocks != NULL && i < blocks->len; i++)
    {
      const TlHpcBlock *block = &g_array_index (blocks, TlHpcBlock, i);
      g_autoptr (GArray) identifiers = tl_hpc_db_read_identifiers (file, block, error);

      if (identifiers == NULL)
        return FALSE;

      tl_load_print (load, "%s %u values=%" G_GUINT64_FORMAT "%s",
                     are_profiles ? "profile" : "context", i, block->n_values,
                     block->is_summary ? " summary" : "");
      for (guint j = 0; j < identifiers->len; j++)
        {
          const TlHpcIdentifier *identifier = &g_array_index (identifiers, TlHpcIdentifier, j);

          tl_load_print (load, "identifier kind=%u logical=%u physical=%" G_GUINT64_FORMAT,
                         identifier->kind, identifier->logical, identifier->physical);
        }

      if (!tl_hpc_db_read_values (file, block, print_value, &keys, error))
        return FALSE;
    }

  return blocks != NULL;
}

static gboolean
dump_traces (TlHpcDb *file, TlLoad *load, GError **error)
{
  g_autoptr (GArray) traces = tl_hpc_db_list_traces (file, error);

  for (guint i = 0; traces != NULL && i < traces->len; i++)
    {
      TlSlice slice = tl_hpc_db_slice_trace (file, &g_array_index (traces, TlHpcTrace, i));

      tl_load_print (load, "trace profile=%u", g_array_index (traces, TlHpcTrace, i).profile);
      while (tl_slice_next (&slice))
        {
          guint64 time_ns = tl_cursor_read_u64 (&slice.cursor);

          tl_load_print (load, "sample time=%" G_GUINT64_FORMAT " context=%u", time_ns,
                         tl_cursor_read_u32 (&slice.cursor));
        }

      if (!tl_slice_finish (&slice, error))
        return FALSE;
    }

  return traces != NULL;
}

gboolean
tl_hpc_dump_database (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlHpcMeta) meta = tl_hpc_meta_read (input->files->pdata[0], load, builder, error);

  if (meta == NULL || !dump_meta (meta, load, error))
    return FALSE;

  for (TlHpcDbKind kind = TL_DB_PROFILES; kind <= TL_DB_TRACES; kind++)
    {
      const char *path = tl_hpc_db_find (input, kind);
      GError *failure = NULL;
      g_autoptr (TlHpcDb) file =
          path != NULL ? tl_hpc_db_open (path, kind, load, builder, &failure) : NULL;

      if (file != NULL)
        {
          tl_load_print (load, "file %s version=%u.%u", tl_source_get_name (file->source),
                         file->major, file->minor);
          (kind == TL_DB_TRACES ? dump_traces : dump_blocks) (file, load, &failure);
        }

      if (!tl_hpc_survive (builder, failure, error))
        return FALSE;
    }

  return TRUE;
}
