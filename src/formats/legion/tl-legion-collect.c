/* Hands each record to the function that knows its meaning. */

#include "tl-legion-collect.h"

#include <glib/gi18n-lib.h>

static const TlLegionMeaning *
find_meaning (const char *record)
{
  const TlLegionMeaning *const tables[] = { tl_legion_work_meanings,
                                            tl_legion_description_meanings };

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const TlLegionMeaning *meaning = tables[i]; meaning->record != NULL; meaning++)
      if (g_str_equal (meaning->record, record))
        return meaning;
  return NULL;
}

static TlLegionBinding *
bind (TlLegionRecord *record)
{
  TlLegionBinding *binding = g_new0 (TlLegionBinding, 1);
  g_auto (GStrv) names = NULL;

  binding->meaning = find_meaning (record->name);
  names = g_strsplit (binding->meaning != NULL ? binding->meaning->fields : "", " ",
                      TL_LEGION_MOST_CHOSEN);
  for (; names[binding->n_fields] != NULL; binding->n_fields++)
    binding->fields[binding->n_fields] =
        tl_legion_record_find_field (record, names[binding->n_fields]);
  tl_legion_record_choose (record, binding->fields, binding->n_fields);
  return binding;
}

/* The decoder uses the first, and the second repeats what other records say. */
static gboolean
is_known_to_add_nothing (const char *name)
{
  return g_str_equal (name, "MaxDimDesc") || g_str_equal (name, "InstCreateInfo");
}

__attribute__ ((cold, noinline)) static const TlLegionBinding *
bind_or_warn (TlLegionCollector *self, TlLegionRecord *record)
{
  const TlLegionBinding *binding = record->user_data = bind (record);
  g_autofree char *message = g_strdup_printf (
      _ ("Records of the kind %s are not shown; traceloom-cli dump prints them"), record->name);

  if (binding->meaning == NULL && !is_known_to_add_nothing (record->name))
    tl_builder_warn (self->log->builder, self->file, TL_NO_OFFSET, message);
  return binding;
}

static gboolean
collect_record (TlLegionRecord *record, gpointer user_data)
{
  TlLegionCollector *self = user_data;
  const TlLegionBinding *binding =
      record->user_data != NULL ? record->user_data : bind_or_warn (self, record);

  if (binding->meaning == NULL)
    return TRUE;

  self->record = record;
  self->binding = binding;
  binding->meaning->handler (self, record->chosen, binding->meaning->variant);
  return TRUE;
}

void
tl_legion_set_node (TlLegionCollector *self, guint32 node)
{
  if (self->node == TL_NONE)
    {
      self->node = node;
      self->is_unwanted = !tl_input_wants_node (self->log->input, node);
      g_array_append_val (self->log->nodes, node);
    }
}

void
tl_legion_describe_node (TlLegionCollector *self, const char *key, const char *value)
{
  if (value != NULL && self->node != TL_NONE && !self->is_unwanted)
    tl_builder_add_property (self->log->builder, tl_legion_add_node (self->log, self->node), key,
                             value);
}

gboolean
tl_legion_collect (TlLegionLog *log, TlSource *source, GError **error)
{
  TlLegionCollector self = {
    .log = log, .file = tl_source_get_name (source), .node = TL_NONE, .first_item = log->n_items
  };
  g_autofree char *version = NULL;

  if (!tl_legion_decode (source, log->builder, collect_record, &self, &version, error))
    return FALSE;

  tl_legion_describe_node (&self, _ ("Log version"), version);
  tl_oddity_report (&self.impossible, log->builder, self.file,
                    _ ("A record has impossible times, and was skipped"));
  tl_oddity_report (
      &self.orphans, log->builder, self.file,
      _ ("A wait or a copied field follows nothing that it could belong to, and was skipped"));
  tl_oddity_report (&self.early_messages, log->builder, self.file,
                    _ ("A message arrives before it was sent, so the nodes' clocks differ"));
  return TRUE;
}
