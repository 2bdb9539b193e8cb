#include "tl-tau-edf.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define TAG_SEND (-7)
#define TAG_RECEIVE (-8)

static void
clear_definition (gpointer data)
{
  TlTauDefinition *definition = data;

  g_free (definition->group);
  g_free (definition->name);
  g_free (definition->kind_name);
}

/* `name` still has its trailing spaces, since metadata may have an empty value. */
static TlTauKind
classify_user_event (const char *name)
{
  if (strstr (name, " | ") != NULL)
    return TL_TAU_METADATA;
  if (g_str_has_prefix (name, "TauTraceClockOffset"))
    return TL_TAU_CLOCK_OFFSET;
  if (g_str_has_prefix (name, "ONESIDED_MESSAGE"))
    return TL_TAU_UNKNOWN_KIND;

  /* "EVENT : PATH" repeats a trigger of EVENT. */
  if (g_str_has_prefix (name, "Heap Allocate") && strstr (name, " : ") == NULL)
    return TL_TAU_ALLOCATION;
  return TL_TAU_USER_EVENT;
}

static TlTauKind
classify (const char *kind, gint64 tag, const char *name)
{
  if (g_str_equal (kind, "EntryExit"))
    return TL_TAU_FUNCTION;
  if (g_str_equal (kind, "TriggerValue"))
    return tag == 1 ? TL_TAU_METRIC : classify_user_event (name);
  if (g_str_equal (kind, "par") && (tag == TAG_SEND || tag == TAG_RECEIVE))
    return tag == TAG_SEND ? TL_TAU_SEND : TL_TAU_RECEIVE;
  if (g_str_equal (kind, "none"))
    return g_str_has_prefix (name, "FLUSH_CLOSE") ? TL_TAU_THREAD_END : TL_TAU_MARKER;
  return TL_TAU_UNKNOWN_KIND;
}

/* ID GROUP TAG "NAME" KIND, where the group may have spaces and the name may have quotes. */
static gboolean
parse_definition (char *line, TlTauDefinition *definition)
{
  char *name = strchr (line, '"');
  char *kind = strrchr (line, '"');
  char *group, *tag;

  if (name == kind)
    return FALSE;

  *name++ = '\0';
  *kind++ = '\0';
  g_strdelimit (g_strchomp (line), "\t", ' ');
  definition->id = g_ascii_strtoll (line, &group, 10);
  tag = strrchr (group, ' ');
  if (group == line || tag == NULL || *g_strstrip (kind) == '\0')
    return FALSE;

  *tag++ = '\0';
  if (!g_ascii_string_to_signed (tag, 10, G_MININT64, G_MAXINT64, &definition->tag, NULL))
    return FALSE;

  definition->kind = classify (kind, definition->tag, name);
  definition->group = g_strdup (g_strstrip (group));
  definition->name = g_strdup (g_strchomp (name));
  definition->kind_name = g_strdup (kind);
  definition->is_flush = g_str_equal (definition->group, "TRACER");
  return TRUE;
}

static gboolean
read_definitions (TlTauEdf *self, TlSource *source, TlOddity *bad_lines, GError **error)
{
  for (;;)
    {
      guint64 offset_bytes = tl_source_get_offset (source);
      TlTauDefinition definition;
      char *line;

      if (!tl_source_read_line (source, &line, error))
        return FALSE;
      if (line == NULL)
        return TRUE;
      if (*g_strchug (line) == '\0' || *line == '#')
        continue;

      if (!parse_definition (line, &definition))
        {
          tl_oddity_note (bad_lines, offset_bytes);
          continue;
        }

      g_array_append_val (self->definitions, definition);
      if (!tl_id_map_insert (&self->indices, (guint64) definition.id, self->definitions->len - 1))
        return tl_error_no_memory (error);
    }
}

TlTauEdf *
tl_tau_edf_read (const char *path, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlSource) source = tl_source_open (path, NULL, load->cancellable, error);
  g_autoptr (TlTauEdf) self = NULL;
  TlOddity bad_lines = { 0 };

  char *line;

  if (source == NULL || !tl_source_read_line (source, &line, error))
    return NULL;

  if (line == NULL || strstr (line, "dynamic_trace_events") == NULL)
    {
      tl_source_fail (
          source, error, TL_ERROR_UNSUPPORTED,
          _ ("These are not TAU event definitions: the first line lacks “dynamic_trace_events”"));
      return NULL;
    }

  /* The number on that line is of no use: TAU writes fewer definitions than it says. */
  self = g_new0 (TlTauEdf, 1);
  self->name = g_strdup (tl_source_get_name (source));
  self->definitions = g_array_new (FALSE, FALSE, sizeof (TlTauDefinition));
  g_array_set_clear_func (self->definitions, clear_definition);
  if (!read_definitions (self, source, &bad_lines, error))
    return NULL;

  tl_source_report_damage (source, builder);
  tl_oddity_report (&bad_lines, builder, self->name,
                    _ ("A line is not an event definition and was skipped"));

  return g_steal_pointer (&self);
}

void
tl_tau_edf_free (TlTauEdf *self)
{
  g_free (self->name);
  g_array_unref (self->definitions);
  tl_id_map_clear (&self->indices);

  g_free (self);
}

gboolean
tl_tau_edf_extend (TlTauEdf *self, const TlTauEdf *later)
{
  for (guint32 i = 0; i < later->definitions->len; i++)
    {
      TlTauDefinition added = *tl_tau_edf_get (later, i);
      guint32 index = tl_tau_edf_find (self, added.id);

      if (index != TL_NONE)
        {
          const TlTauDefinition *known = tl_tau_edf_get (self, index);

          if (known->kind != added.kind || !g_str_equal (known->name, added.name)
              || !g_str_equal (known->group, added.group))
            return FALSE;
          continue;
        }

      added.group = g_strdup (added.group);
      added.name = g_strdup (added.name);
      added.kind_name = g_strdup (added.kind_name);
      g_array_append_val (self->definitions, added);
      if (!tl_id_map_insert (&self->indices, (guint64) added.id, self->definitions->len - 1))
        return FALSE;
    }

  return TRUE;
}
