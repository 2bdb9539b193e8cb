#include "tl-legion.h"

#include "tl-legion-decoder.h"
#include "tl-parts.h"

/* Ids and events are bit fields, which only hexadecimal shows. */
#define LEAST_HEXADECIMAL ((guint64) 1 << 60)

typedef struct
{
  const TlInput *input;
  TlLoad *load;
  GString *line;
} Dump;

static void
append_value (GString *line, const TlLegionRecord *record, guint index)
{
  const TlLegionField *field = &record->fields[index];
  gint64 coordinate;

  if (field->encoding == TL_LEGION_STRING)
    g_string_append_printf (line, "\"%s\"", tl_legion_record_get_text (record, index));
  else if (field->encoding == TL_LEGION_UUID)
    for (gsize i = 0; i < field->size_bytes; i++)
      g_string_append_printf (line, "%02x", field->bytes[i]);
  else if (field->encoding == TL_LEGION_POINT || field->encoding == TL_LEGION_RECTANGLE)
    for (gsize i = 0; tl_legion_record_get_coordinate (record, index, i, &coordinate); i++)
      g_string_append_printf (line, "%s%" G_GINT64_FORMAT, i > 0 ? "," : "", coordinate);
  else if (!field->is_signed && record->values[index] >= LEAST_HEXADECIMAL)
    g_string_append_printf (line, "0x%" G_GINT64_MODIFIER "x", record->values[index]);
  else
    g_string_append_printf (line, "%" G_GINT64_FORMAT, (gint64) record->values[index]);
}

static gboolean
dump_record (TlLegionRecord *record, gpointer user_data)
{
  Dump *self = user_data;

  g_string_assign (self->line, record->name);
  for (guint i = 0; i < record->n_fields; i++)
    {
      g_string_append_printf (self->line, " %s=", record->fields[i].name);
      append_value (self->line, record, i);
    }

  tl_load_print (self->load, "%s", self->line->str);
  return TRUE;
}

static gboolean
dump_file (guint index, TlBuilder *builder, gpointer user_data, GError **error)
{
  Dump *self = user_data;
  g_autoptr (TlSource) source =
      tl_load_open (self->load, g_ptr_array_index (self->input->files, index), error);

  if (source == NULL)
    return FALSE;

  tl_load_print (self->load, "file \"%s\"", tl_source_get_name (source));
  return tl_legion_decode (source, builder, dump_record, self, NULL, error);
}

gboolean
tl_legion_dump (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);

  return tl_read_parts_in_turn (builder, input->files->len, dump_file, &(Dump){ input, load, line },
                                error);
}
