#include "tl-hpcrun.h"
#include "tl-hpctoolkit.h"
#include "tl-hpctrace.h"
#include "tl-parts.h"

typedef struct
{
  const TlInput *input;
  TlLoad *load;
} Dump;

static void
dump_tables (const TlHpcrunEpoch *epoch, TlLoad *load)
{
  for (guint i = 0; i < epoch->metrics->len; i++)
    {
      const TlHpcrunMetric *metric = &g_array_index (epoch->metrics, TlHpcrunMetric, i);

      tl_load_print (load,
                     "metric %u name=\"%s\" kind=%u value-format=%u period=%" G_GUINT64_FORMAT
                     " show=%u show-percent=%d formula=\"%s\" format=\"%s\" description=\"%s\"",
                     i, metric->name, metric->kind, metric->value_format, metric->period,
                     metric->show, metric->shows_percent, metric->formula, metric->format,
                     metric->description);
    }

  for (guint i = 0; i < epoch->modules->len; i++)
    {
      const TlHpcrunModule *module = &g_array_index (epoch->modules, TlHpcrunModule, i);

      tl_load_print (load, "module %u flags=0x%" G_GINT64_MODIFIER "x path=\"%s\"", module->id,
                     module->flags, module->path);
    }
}

static void
dump_tree (const TlHpcrun *file, const TlHpcrunEpoch *epoch, TlLoad *load)
{
  const TlHpcrunNode *nodes = epoch->nodes.data;

  for (gsize i = 0; i < epoch->nodes.length; i++)
    {
      char type[24] = "";

      if (file->is_sparse || file->type_bytes > 0)
        g_snprintf (type, sizeof type, " %s=0x%x", file->is_sparse ? "flags" : "type",
                    nodes[i].type);
      tl_load_print (load, "node %u parent=%u module=%u address=0x%" G_GINT64_MODIFIER "x%s",
                     nodes[i].id, nodes[i].parent != TL_NONE ? nodes[nodes[i].parent].id : 0,
                     nodes[i].module, nodes[i].address, type);
    }

  for (gsize i = 0; i < epoch->values.length; i++)
    {
      const TlHpcrunValue *value = &tl_vector_at (&epoch->values, TlHpcrunValue, i);
      char number[G_ASCII_DTOSTR_BUF_SIZE];

      if (g_array_index (epoch->metrics, TlHpcrunMetric, value->metric).value_format
          == TL_HPCRUN_REAL)
        g_ascii_formatd (number, sizeof number, "%.15g", tl_hpcrun_get_number (epoch, value));
      else
        g_snprintf (number, sizeof number, "%" G_GUINT64_FORMAT, value->bits);
      tl_load_print (load, "value node=%u metric=%u %s", nodes[value->node].id, value->metric,
                     number);
    }
}

static gboolean
dump_profile (const char *path, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlHpcrun) file = tl_hpcrun_read (path, load, builder, error);

  if (file == NULL)
    return FALSE;

  tl_load_print (load, "profile version=%s metric-tail=%s type-bytes=%u", file->version,
                 file->has_tail ? "yes" : "no", file->type_bytes);
  for (guint i = 0; i < file->pairs->len; i += 2)
    tl_load_print (load, "header %s=\"%s\"", (const char *) file->pairs->pdata[i],
                   (const char *) file->pairs->pdata[i + 1]);
  for (guint i = 0; i < file->identifiers->len; i++)
    tl_load_print (load, "identifier %s", (const char *) file->identifiers->pdata[i]);

  for (guint i = 0; i < file->epochs->len; i++)
    {
      const TlHpcrunEpoch *epoch = file->epochs->pdata[i];

      if (!file->is_sparse)
        tl_load_print (load, "epoch %u flags=0x%" G_GINT64_MODIFIER "x", i, epoch->flags);
      dump_tables (epoch, load);
      dump_tree (file, epoch, load);
    }

  return TRUE;
}

static gboolean
dump_file (guint index, TlBuilder *builder, gpointer user_data, GError **error)
{
  const Dump *dump = user_data;
  const char *path = dump->input->files->pdata[index];
  g_autofree char *name = tl_dup_plain_name (path);

  tl_load_print (dump->load, "file %s", name);
  if (g_str_has_suffix (name, ".hpctrace"))
    return tl_hpctrace_dump (&(TlHpcMember){ path, 0, G_MAXUINT64 }, dump->load, builder, error);
  return dump_profile (path, dump->load, builder, error);
}

gboolean
tl_hpc_dump_raw (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  return tl_read_parts_in_turn (builder, input->files->len, dump_file, &(Dump){ input, load },
                                error);
}
