#include "tl-hpc-members.h"
#include "tl-hpctoolkit.h"
#include "tl-hpctrace.h"
#include "tl-metric-db.h"
#include "tl-xml.h"

typedef struct
{
  TlLoad *load;
  guint depth;
} Dump;

static void
on_start (gpointer user_data, const char *element, const char **attributes)
{
  Dump *self = user_data;
  g_autoptr (GString) line = g_string_new (element);

  for (; attributes[0] != NULL; attributes += 2)
    g_string_append_printf (line, " %s=\"%s\"", attributes[0], attributes[1]);
  tl_load_print (self->load, "element depth=%u %s", self->depth++, line->str);
}

static void
on_end (gpointer user_data, const char *element)
{
  ((Dump *) user_data)->depth--;
}

static void
print_value (guint32 node, guint32 place, double value, gpointer load)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  tl_load_print (load, "value node=%u column=%u %s", node, place,
                 g_ascii_formatd (number, sizeof number, "%.15g", value));
}

static gboolean
dump_member (const TlHpcLocation *location,
             gboolean is_trace,
             TlLoad *load,
             TlBuilder *builder,
             GError **error)
{
  const TlHpcMember *member = is_trace ? &location->trace : &location->profile;
  g_autofree char *name = member->path != NULL ? tl_dup_plain_name (member->path) : NULL;
  GError *failure = NULL;

  if (name == NULL)
    return TRUE;

  tl_load_print (load, "file %s rank=%u thread=%u offset=%" G_GUINT64_FORMAT, name, location->rank,
                 location->thread, member->begin_bytes);
  if (is_trace)
    tl_hpctrace_dump (member, load, builder, &failure);
  else
    tl_metric_db_read (member, print_value, load, load, builder, &failure);
  return tl_hpc_survive (builder, failure, error);
}

static gboolean
dump_xml (const char *path, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlSource) source = tl_load_open (load, path, error);

  if (source == NULL)
    return FALSE;

  tl_load_print (load, "file %s", tl_source_get_name (source));
  return tl_xml_read (source, &(TlXmlHandlers){ on_start, on_end }, &(Dump){ load, 0 }, builder,
                      error);
}

/* The per-thread files can be dumped without the XML. */
gboolean
tl_hpc_dump_classic (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlHpcMembers) members = tl_hpc_members_list (input, load, builder, error);
  const GArray *locations = members != NULL ? tl_hpc_members_get_locations (members) : NULL;
  GError *failure = NULL;

  if (locations == NULL)
    return FALSE;
  if (locations->len == 0)
    return dump_xml (input->files->pdata[0], load, builder, error);

  dump_xml (input->files->pdata[0], load, builder, &failure);
  if (!tl_hpc_survive (builder, failure, error))
    return FALSE;

  for (guint i = 0; i < 2 * locations->len; i++)
    if (!dump_member (&g_array_index (locations, TlHpcLocation, i / 2), i % 2 == 1, load, builder,
                      error))
      return FALSE;
  return TRUE;
}
