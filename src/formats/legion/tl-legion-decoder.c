#include "tl-legion-decoder.h"

#include "tl-cursor.h"

#include <glib/gi18n-lib.h>

#define MOST_FIELDS 1024
#define MOST_DIMENSIONS 1024
#define LONGEST_RECORD_BYTES ((gsize) 16 << 20)
#define MODE_REDUCE 4

#define LOW_IDS 256

/* Chosen fields are loaded this many at a time. */
#define LOAD_GROUP 4
G_STATIC_ASSERT (TL_LEGION_MOST_CHOSEN % LOAD_GROUP == 0);

typedef struct
{
  GPtrArray *records;
  TlLegionRecord *low_records[LOW_IDS]; /* by id */
  TlIdMap indices;                      /* for the other ids */
  gsize max_dim;
} Decoder;

static void
free_record (gpointer data)
{
  TlLegionRecord *record = data;

  for (guint i = 0; i < record->n_fields; i++)
    g_free (record->fields[i].name);
  g_free (record->name);
  g_free (record->fields);
  g_free (record->values);
  g_free (record->user_data);
  g_free (record);
}

/* NAME:TYPE:SIZE, or in some builds NAME:SIZE. */
static gboolean
parse_field (const char *record, char *text, TlLegionField *field)
{
  char *type = strchr (text, ':'), *size = strrchr (text, ':');
  gint64 size_bytes;

  if (type == NULL || !g_ascii_string_to_signed (size + 1, 10, -1, G_MAXUINT16, &size_bytes, NULL))
    return FALSE;

  *type = *size = '\0';
  type = type < size ? type + 1 : size;
  *field = (TlLegionField){ .name = g_strdup (g_strstrip (text)),
                            .size_bytes = (gsize) MAX (size_bytes, 0),
                            .is_signed = g_str_equal (type, "long long") };

  /* Where the header does not give the bytes that are written. */
  if (size_bytes < 0 || g_str_equal (type, "string"))
    field->encoding = TL_LEGION_STRING;
  else if (g_str_equal (type, "point"))
    field->encoding = TL_LEGION_POINT;
  else if (g_str_equal (type, "array"))
    field->encoding = TL_LEGION_RECTANGLE;
  else if (g_str_equal (type, "uuid"))
    field->encoding = TL_LEGION_UUID;
  else if (g_str_equal (record, "PhysicalInstanceUsage") && g_str_equal (field->name, "redop"))
    field->encoding = TL_LEGION_REDOP;
  else if (g_str_equal (record, "SpawnInfo") && g_str_equal (field->name, "create"))
    field->size_bytes = 0;
  return TRUE;
}

/* "Name {id:N, field, ...}". Returns NULL for a line of another shape. */
static TlLegionRecord *
parse_record (char *line, guint64 *id)
{
  char *body = strstr (line, " {id:"), *end = strrchr (line, '}');
  g_auto (GStrv) parts = NULL;
  TlLegionRecord *record;

  if (body == NULL || end == NULL || end < body)
    return NULL;

  *body = *end = '\0';
  parts = g_strsplit (body + strlen (" {id:"), ",", MOST_FIELDS);
  if (parts[0] == NULL
      || !g_ascii_string_to_unsigned (g_strstrip (parts[0]), 10, 0, G_MAXUINT32, id, NULL))
    return NULL;

  record = g_new0 (TlLegionRecord, 1);
  record->name = g_strdup (line);
  record->fields = g_new0 (TlLegionField, g_strv_length (parts));
  record->values = g_new0 (guint64, g_strv_length (parts));

  for (char **part = parts + 1; *part != NULL; part++)
    {
      TlLegionField *field = &record->fields[record->n_fields];

      if (*g_strstrip (*part) == '\0')
        continue;
      if (!parse_field (record->name, *part, field))
        {
          free_record (record);
          return NULL;
        }

      record->n_fields++;
    }

  record->max_dim_field = g_str_equal (record->name, "MaxDimDesc")
                              ? tl_legion_record_find_field (record, "max_dim")
                              : TL_NONE;
  record->mode_field = tl_legion_record_find_field (record, "mode");
  return record;
}

static gboolean
refuse (TlSource *source, const char *first_line, GError **error)
{
  if (first_line == NULL)
    return tl_source_fail (source, error, TL_ERROR_INCOMPLETE,
                           _ ("The log is empty. Legion writes it at shutdown, so the run probably "
                              "crashed; with “-lg:prof_footprint 0” it writes as it goes"));

  return tl_source_fail (
      source, error, TL_ERROR_UNSUPPORTED,
      _ ("This is not Legion's binary log; its text log cannot be read. Record with “-lg:prof N "
         "-lg:prof_logfile prof_%%.gz”, without “-lg:serializer ascii”"));
}

static gboolean
read_header (Decoder *self, TlSource *source, GString *version, GError **error)
{
  char *line;

  if (!tl_source_read_line (source, &line, error))
    return FALSE;
  if (line == NULL || !g_str_has_prefix (line, TL_LEGION_MAGIC))
    return refuse (source, line, error);
  g_string_append (version, line + strlen (TL_LEGION_MAGIC));

  for (guint number = 2;; number++)
    {
      TlLegionRecord *record;
      guint64 id;

      if (!tl_source_read_line (source, &line, error))
        return FALSE;
      if (line == NULL || tl_source_line_was_cut (source))
        return tl_source_fail (source, error, TL_ERROR_INCOMPLETE,
                               _ ("The log ends inside its header, so nothing can be read"));

      /* The second line may be the release, and that may be empty. */
      if (number == 2 && strstr (line, " {id:") == NULL)
        g_string_append_printf (version, ", %s", line);
      else if (*line == '\0')
        return TRUE;

      record = parse_record (line, &id);
      if (record == NULL)
        continue;

      g_ptr_array_add (self->records, record);
      if (id < LOW_IDS)
        self->low_records[id] = record;
      else if (!tl_id_map_insert (&self->indices, id, self->records->len - 1))
        return tl_error_no_memory (error);
    }
}

/* The low 8 bytes, whatever the size. */
static inline guint64
load_integer (const guint8 *bytes, gsize size_bytes)
{
  guint64 value = 0;

  if (size_bytes >= 8)
    {
      memcpy (&value, bytes, 8);
      return GUINT64_FROM_LE (value);
    }

  while (size_bytes-- > 0)
    value = value << 8 | bytes[size_bytes];
  return value;
}

static void
decode_field (const Decoder *self, TlLegionRecord *record, guint index, TlCursor *cursor)
{
  TlLegionField *field = &record->fields[index];
  gboolean is_integer = field->encoding == TL_LEGION_INTEGER || field->encoding == TL_LEGION_REDOP;

  record->values[index] = 0;
  if (field->encoding == TL_LEGION_REDOP && record->values[record->mode_field] != MODE_REDUCE)
    return;

  if (field->encoding == TL_LEGION_STRING)
    {
      field->bytes = (const guint8 *) tl_cursor_read_string (cursor);
      return;
    }

  if (field->encoding == TL_LEGION_UUID)
    field->size_bytes = index > 0 ? (gsize) MIN (record->values[index - 1], G_MAXSIZE) : 0;
  else if (!is_integer)
    field->size_bytes = self->max_dim * (field->encoding == TL_LEGION_POINT ? 8 : 16);

  field->bytes = tl_cursor_take (cursor, field->size_bytes);
  if (field->bytes != NULL && is_integer)
    record->values[index] = load_integer (field->bytes, field->size_bytes);
}

static void
decode_all_fields (Decoder *self, TlLegionRecord *record, TlCursor *cursor)
{
  for (guint i = 0; i < record->n_fields && !cursor->overrun; i++)
    decode_field (self, record, i, cursor);
  for (guint i = 0; i < record->n_chosen; i++)
    record->chosen[i] = record->values[record->loads[i].field];

  if (record->max_dim_field != TL_NONE)
    self->max_dim = (gsize) MIN (record->values[record->max_dim_field], MOST_DIMENSIONS);
}

static inline void
decode_record (Decoder *self, TlLegionRecord *record, TlCursor *cursor)
{
  const guint8 *bytes = cursor->next;

  if (G_UNLIKELY (record->fixed_bytes == 0
                  || tl_cursor_get_remaining (cursor) < record->fixed_bytes + 8))
    {
      /* A copy, so that the caller's can stay in registers. */
      TlCursor copy = *cursor;

      decode_all_fields (self, record, &copy);
      *cursor = copy;
      return;
    }

  for (gsize first = 0, n_chosen = record->n_chosen; first < n_chosen; first += LOAD_GROUP)
    for (gsize i = 0; i < LOAD_GROUP; i++)
      record->chosen[first + i] = load_integer (bytes + record->loads[first + i].offset_bytes, 8)
                                  & record->loads[first + i].mask;
  cursor->next += record->fixed_bytes;
}

/* NULL for an id that the header lacks. */
static inline TlLegionRecord *
find_record (const Decoder *self, guint32 id)
{
  guint32 index;

  if (G_LIKELY (id < LOW_IDS))
    return self->low_records[id];

  index = tl_id_map_lookup (&self->indices, id);
  return index != TL_NONE ? g_ptr_array_index (self->records, index) : NULL;
}

typedef enum
{
  NEEDS_MORE,
  STOPPED,
  UNKNOWN_ID
} Outcome;

static Outcome
decode_buffer (Decoder *self,
               TlSource *source,
               TlCursor cursor,
               TlLegionFunc func,
               gpointer user_data)
{
  const guint8 *start = cursor.next, *done = start;
  Outcome outcome = NEEDS_MORE;

  while (outcome == NEEDS_MORE)
    {
      TlLegionRecord *record = find_record (self, tl_cursor_read_u32 (&cursor));

      if (record != NULL)
        decode_record (self, record, &cursor);
      if (cursor.overrun)
        break;

      outcome = record == NULL ? UNKNOWN_ID : func (record, user_data) ? NEEDS_MORE : STOPPED;
      done = record != NULL ? cursor.next : done;
    }

  tl_source_skip (source, (gsize) (done - start));
  return outcome;
}

static gboolean
read_records (Decoder *self,
              TlSource *source,
              TlBuilder *builder,
              TlLegionFunc func,
              gpointer user_data,
              GError **error)
{
  const char *fault = NULL;

  for (gsize wanted = 1, available; fault == NULL;)
    {
      guint64 offset = tl_source_get_offset (source);
      const guint8 *bytes = tl_source_peek (source, wanted, &available, error);
      Outcome outcome;

      if (bytes == NULL || !tl_builder_check (builder, error))
        return FALSE;

      outcome = available > 0 ? decode_buffer (
                    self, source, tl_cursor_make (bytes, available, FALSE), func, user_data)
                              : STOPPED;
      if (outcome == STOPPED)
        return TRUE;

      if (outcome == UNKNOWN_ID)
        fault = _ ("A record's id is not in the header, so the rest cannot be read");
      else if (tl_source_get_offset (source) == offset && available < wanted)
        fault = _ ("The file ends inside a record");
      else if (wanted > LONGEST_RECORD_BYTES)
        fault = _ ("A record is longer than the limit of 16 MiB, so the rest is not read");
      wanted = 2 * (available - (gsize) (tl_source_get_offset (source) - offset)) + 1;
    }

  tl_report_cut (builder, source, tl_source_get_offset (source), fault);
  return TRUE;
}

guint
tl_legion_record_find_field (const TlLegionRecord *self, const char *name)
{
  guint field = 0;

  while (field < self->n_fields && !g_str_equal (self->fields[field].name, name))
    field++;
  return field;
}

void
tl_legion_record_choose (TlLegionRecord *self, const guint *fields, guint n_fields)
{
  gboolean is_fixed = n_fields > 0 && self->max_dim_field == TL_NONE;
  gsize offset_bytes = 0;

  g_return_if_fail (self->n_chosen == 0 && n_fields <= TL_LEGION_MOST_CHOSEN);

  self->n_chosen = n_fields;
  for (guint i = 0; i < n_fields; i++)
    {
      self->loads[i].field = fields[i];
      self->chosen[i] = self->values[fields[i]];
    }

  for (guint field = 0; field < self->n_fields; field++)
    {
      gsize size_bytes = self->fields[field].size_bytes;
      guint64 mask = size_bytes < 8 ? ((guint64) 1 << 8 * size_bytes) - 1 : G_MAXUINT64;

      for (guint i = 0; i < n_fields; i++)
        if (fields[i] == field)
          self->loads[i] = (TlLegionLoad){ mask, (guint32) offset_bytes, field };
      offset_bytes += size_bytes;
      is_fixed &= self->fields[field].encoding == TL_LEGION_INTEGER;
    }

  self->fixed_bytes = is_fixed ? offset_bytes : 0;
}

const char *
tl_legion_record_get_text (const TlLegionRecord *self, guint field)
{
  return field < self->n_fields && self->fields[field].encoding == TL_LEGION_STRING
             ? (const char *) self->fields[field].bytes
             : NULL;
}

gboolean
tl_legion_record_get_coordinate (const TlLegionRecord *self,
                                 guint field,
                                 gsize index,
                                 gint64 *value)
{
  const TlLegionField *found = field < self->n_fields ? &self->fields[field] : NULL;

  if (found == NULL
      || (found->encoding != TL_LEGION_POINT && found->encoding != TL_LEGION_RECTANGLE)
      || index >= found->size_bytes / 8)
    return FALSE;

  *value = (gint64) load_integer (found->bytes + index * 8, 8);
  return TRUE;
}

gboolean
tl_legion_decode (TlSource *source,
                  TlBuilder *builder,
                  TlLegionFunc func,
                  gpointer user_data,
                  char **version,
                  GError **error)
{
  g_autoptr (GPtrArray) records = g_ptr_array_new_with_free_func (free_record);
  g_autoptr (GString) first_lines = g_string_new (NULL);
  Decoder self = { .records = records };
  gboolean succeeded = read_header (&self, source, first_lines, error)
                       && read_records (&self, source, builder, func, user_data, error);

  tl_source_report_damage (source, builder);
  tl_id_map_clear (&self.indices);
  if (version != NULL)
    *version = g_strdup (first_lines->str);
  return succeeded;
}
