#include "tl-tau.h"

#include "tl-parts.h"
#include "tl-tau-profile-file.h"
#include "tl-tau-records.h"

typedef struct
{
  const TlInput *input;
  TlLoad *load;
} Dump;

static char *
describe_record (const TlTauRecord *record, const TlTauDefinition *definition)
{
  TlTauMessage message = tl_tau_record_get_message (record);

  if (definition == NULL)
    return g_strdup ("undefined");

  if (definition->kind == TL_TAU_SEND || definition->kind == TL_TAU_RECEIVE)
    return g_strdup_printf ("%s=%u bytes=%u tag=%u communicator=%u",
                            definition->kind == TL_TAU_SEND ? "send to" : "receive from",
                            message.peer, message.size_bytes, message.tag, message.communicator);

  if (definition->kind == TL_TAU_FUNCTION && (record->parameter == 1 || record->parameter == -1))
    return g_strdup_printf ("%s \"%s\"", record->parameter == 1 ? "enter" : "exit",
                            definition->name);
  return g_strdup_printf ("event \"%s\"", definition->name);
}

static void
dump_record (TlLoad *load, const TlTauEdf *edf, const TlTauRecord *record)
{
  guint32 index = tl_tau_edf_find (edf, record->event);
  g_autofree char *meaning =
      describe_record (record, index != TL_NONE ? tl_tau_edf_get (edf, index) : NULL);

  tl_load_print (load, "%" G_GUINT64_FORMAT " node=%u thread=%u id=%d par=%" G_GINT64_FORMAT " %s",
                 record->time_us, record->node, record->thread, record->event, record->parameter,
                 meaning);
}

static gboolean
dump_records (guint index, TlBuilder *builder, gpointer user_data, GError **error)
{
  Dump *self = user_data;
  g_autoptr (TlTauRecords) records = tl_tau_records_open (
      g_ptr_array_index (self->input->files, index), self->load, builder, error);

  if (records == NULL)
    return FALSE;

  tl_load_print (self->load, "file \"%s\" record_bytes=%u order=%s definitions=\"%s\"",
                 tl_source_get_name (records->source), records->record_bytes,
                 records->big_endian ? "big-endian" : "little-endian", records->edf->name);

  for (guint i = 0; i < records->edf->definitions->len; i++)
    {
      const TlTauDefinition *definition = tl_tau_edf_get (records->edf, i);

      tl_load_print (self->load,
                     "define id=%" G_GINT64_FORMAT " group=\"%s\" tag=%" G_GINT64_FORMAT
                     " kind=%s \"%s\"",
                     definition->id, definition->group, definition->tag, definition->kind_name,
                     definition->name);
    }

  do
    {
      if (!tl_tau_records_next (records, builder, error))
        return FALSE;
      for (guint i = 0; i < records->batch_length; i++)
        dump_record (self->load, records->edf, &records->batch[i]);
    }
  while (records->batch_length > 0);

  return TRUE;
}

static char *
describe_numbers (const char *const *keys, const double *numbers)
{
  GString *text = g_string_new (NULL);
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  for (guint i = 0; keys[i] != NULL; i++)
    g_string_append_printf (text, "%s=%s ", keys[i],
                            g_ascii_formatd (number, sizeof number, "%.16g", numbers[i]));
  return g_string_free (text, FALSE);
}

static gboolean
dump_profile (guint index, TlBuilder *builder, gpointer user_data, GError **error)
{
  Dump *self = user_data;
  g_autoptr (TlTauProfile) profile = tl_tau_profile_read (
      g_ptr_array_index (self->input->files, index), self->load, builder, error);

  if (profile == NULL)
    return FALSE;

  tl_load_print (self->load, "file \"%s\" metric=\"%s\"", profile->name, profile->metric);

  for (guint i = 0; i + 1 < profile->metadata->len; i += 2)
    tl_load_print (self->load, "metadata \"%s\" = \"%s\"",
                   (const char *) profile->metadata->pdata[i],
                   (const char *) profile->metadata->pdata[i + 1]);

  for (guint i = 0; i < profile->rows->len; i++)
    {
      const TlTauRow *row = &g_array_index (profile->rows, TlTauRow, i);
      g_autofree char *numbers = describe_numbers (
          (const char *const[]){ "calls", "callees", "exclusive", "inclusive", NULL },
          (const double[]){ row->calls, row->callees, row->exclusive, row->inclusive });

      tl_load_print (self->load, "function %sgroups=\"%s\" \"%s\"", numbers, row->groups,
                     row->name);
    }

  for (guint i = 0; i < profile->events->len; i++)
    {
      const TlTauUserEvent *event = &g_array_index (profile->events, TlTauUserEvent, i);
      g_autofree char *numbers = describe_numbers (
          (const char *const[]){ "count", "max", "min", "mean", "squares", NULL },
          (const double[]){ event->count, event->max, event->min, event->mean, event->squares });

      tl_load_print (self->load, "event %s\"%s\"", numbers, event->name);
    }

  return TRUE;
}

gboolean
tl_tau_dump_trace (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  return tl_read_parts_in_turn (builder, input->files->len, dump_records, &(Dump){ input, load },
                                error);
}

gboolean
tl_tau_dump_profiles (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  return tl_read_parts_in_turn (builder, input->files->len, dump_profile, &(Dump){ input, load },
                                error);
}
