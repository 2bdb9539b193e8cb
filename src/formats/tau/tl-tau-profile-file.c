#include "tl-tau-profile-file.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#define FUNCTIONS_WORD "templated_functions"
#define METRIC_WORD "_MULTI_"
#define GROUP_WORD " GROUP=\""

/* Far above any real value, and low enough that sums stay finite. */
#define LARGEST_VALUE 1e200

typedef struct
{
  TlTauProfile *profile;
  const char *key; /* of the metadata attribute in hand */
  const char *value;
  gboolean in_functions;
  gboolean has_aggregates;
  guint64 n_expected;
  guint64 n_found;
  TlOddity bad_lines;
  gboolean has_bad_metadata;
} Parser;

static void
on_text (GMarkupParseContext *context,
         const char *text,
         gsize length,
         gpointer user_data,
         GError **error)
{
  Parser *self = user_data;
  const char *element = g_markup_parse_context_get_element (context);

  if (g_strcmp0 (element, "name") == 0)
    self->key = g_string_chunk_insert_len (self->profile->strings, text, (gssize) length);
  else if (g_strcmp0 (element, "value") == 0)
    self->value = g_string_chunk_insert_len (self->profile->strings, text, (gssize) length);
}

static void
on_element_end (GMarkupParseContext *context,
                const char *element,
                gpointer user_data,
                GError **error)
{
  Parser *self = user_data;

  if (!g_str_equal (element, "attribute") || self->key == NULL)
    return;

  g_ptr_array_add (self->profile->metadata, (gpointer) self->key);
  g_ptr_array_add (self->profile->metadata, (gpointer) (self->value != NULL ? self->value : ""));
  self->key = self->value = NULL;
}

static void
parse_metadata (Parser *self, const char *comment)
{
  static const GMarkupParser callbacks = { .end_element = on_element_end, .text = on_text };
  const char *start = strstr (comment, "<metadata>");
  g_autofree char *xml = start != NULL ? g_utf8_make_valid (start, -1) : NULL;
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&callbacks, 0, self, NULL);

  if (xml != NULL && !g_markup_parse_context_parse (context, xml, -1, NULL))
    self->has_bad_metadata = TRUE;
}

/* "NAME" and then numbers. Nothing in the name is escaped, so it ends at the last quote. */
static const char *
parse_named_numbers (Parser *self, char *line, double *numbers, guint n_numbers)
{
  char *next = strrchr (line, '"');

  if (*line != '"' || next == line)
    return NULL;

  *next++ = '\0';
  for (guint i = 0; i < n_numbers; i++)
    {
      char *end;

      numbers[i] = g_ascii_strtod (next, &end);
      if (end == next || !(fabs (numbers[i]) < LARGEST_VALUE)
          || (*end != '\0' && !g_ascii_isspace (*end)))
        return NULL;
      next = end;
    }

  return g_string_chunk_insert (self->profile->strings, g_strchomp (line + 1));
}

static gboolean
parse_row (Parser *self, char *line)
{
  char *groups = g_strrstr (line, GROUP_WORD);
  double numbers[5];
  TlTauRow row = { .groups = "" };

  if (groups != NULL)
    {
      *groups = '\0';
      groups += strlen (GROUP_WORD);
      row.groups = g_string_chunk_insert_len (self->profile->strings, groups,
                                              (gssize) strcspn (groups, "\""));
    }

  row.name = parse_named_numbers (self, line, numbers, G_N_ELEMENTS (numbers));
  if (row.name == NULL)
    return FALSE;

  row.calls = numbers[0];
  row.callees = numbers[1];
  row.exclusive = numbers[2];
  row.inclusive = numbers[3];
  g_array_append_val (self->profile->rows, row);
  return TRUE;
}

static gboolean
parse_event (Parser *self, char *line)
{
  double numbers[5];
  const char *name = parse_named_numbers (self, line, numbers, G_N_ELEMENTS (numbers));

  if (name != NULL)
    g_array_append_vals (
        self->profile->events,
        &(TlTauUserEvent){ name, numbers[0], numbers[1], numbers[2], numbers[3], numbers[4] }, 1);
  return name != NULL;
}

static gboolean
parse_line (Parser *self, char *line)
{
  if (*line == '#')
    {
      parse_metadata (self, line);
      return TRUE;
    }

  if (g_ascii_isdigit (*line) && g_str_has_suffix (line, " aggregates"))
    {
      self->has_aggregates = TRUE;
      self->in_functions = FALSE;
      return TRUE;
    }

  if (g_ascii_isdigit (*line) && g_str_has_suffix (line, " userevents"))
    {
      self->n_expected += g_ascii_strtoull (line, NULL, 10);
      self->in_functions = FALSE;
      return TRUE;
    }

  self->n_found++;
  return self->in_functions ? parse_row (self, line) : parse_event (self, line);
}

static gboolean
parse_heading (Parser *self, TlSource *source, GError **error)
{
  const char *word;
  char *line;

  if (!tl_source_read_line (source, &line, error))
    return FALSE;
  if (line == NULL)
    return tl_source_fail (source, error, TL_ERROR_INCOMPLETE, _ ("The file is empty"));

  word = strstr (g_strchomp (line), FUNCTIONS_WORD);
  if (word == NULL || tl_source_line_was_cut (source))
    return tl_source_fail (
        source, error, TL_ERROR_DAMAGED,
        _ ("The file does not start like a TAU profile, with “templated_functions”"));

  word += strlen (FUNCTIONS_WORD);
  self->profile->metric = g_string_chunk_insert (
      self->profile->strings,
      g_str_has_prefix (word, METRIC_WORD) ? word + strlen (METRIC_WORD) : "TIME");
  self->n_expected = g_ascii_strtoull (line, NULL, 10);
  self->in_functions = TRUE;
  return TRUE;
}

static gboolean
parse (Parser *self, TlSource *source, GError **error)
{
  if (!parse_heading (self, source, error))
    return FALSE;

  for (;;)
    {
      guint64 offset_bytes = tl_source_get_offset (source);
      char *line;

      if (!tl_source_read_line (source, &line, error))
        return FALSE;
      if (line == NULL)
        return TRUE;
      if (*g_strstrip (line) == '\0')
        continue;

      /* A function row that is cut may have lost the group that says how it counts. */
      if (tl_source_line_was_cut (source) && self->in_functions
          && !g_str_has_suffix (line, " aggregates"))
        return TRUE;
      if (!parse_line (self, line))
        tl_oddity_note (&self->bad_lines, offset_bytes);
    }
}

TlTauProfile *
tl_tau_profile_read (const char *path, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlSource) source = tl_load_open (load, path, error);
  g_autoptr (TlTauProfile) self = g_new0 (TlTauProfile, 1);
  Parser parser = { .profile = self };

  self->strings = g_string_chunk_new (4096);
  self->metadata = g_ptr_array_new ();
  self->rows = g_array_new (FALSE, FALSE, sizeof (TlTauRow));
  self->events = g_array_new (FALSE, FALSE, sizeof (TlTauUserEvent));
  if (source == NULL || !parse (&parser, source, error))
    return NULL;

  self->name = g_string_chunk_insert (self->strings, tl_source_get_name (source));
  tl_source_report_damage (source, builder);
  tl_oddity_report (&parser.bad_lines, builder, self->name,
                    _ ("A line is not a name followed by numbers, and was skipped"));
  if (parser.has_bad_metadata)
    tl_builder_warn (
        builder, self->name, TL_NO_OFFSET,
        _ ("The metadata is not well-formed XML; what came before the fault is shown"));
  if (parser.n_found < parser.n_expected || !parser.has_aggregates)
    tl_report_cut (builder, source, tl_source_get_offset (source),
                   _ ("The file ends before all the rows that it announces"));

  return g_steal_pointer (&self);
}

void
tl_tau_profile_free (TlTauProfile *self)
{
  g_string_chunk_free (self->strings);
  g_ptr_array_unref (self->metadata);
  g_array_unref (self->rows);
  g_array_unref (self->events);
  g_free (self);
}
