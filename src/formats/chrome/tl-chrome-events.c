#include "tl-chrome-events.h"

#include <glib/gi18n-lib.h>

/* An unclosed string would else swallow the whole file, and do so again for each event after it. */
#define LONGEST_EVENT_BYTES ((gsize) 256 << 20)
#define MOST_LONG_FAULTS 16

typedef struct
{
  TlSource *source;
  const char *start; /* of the bytes in hand */
  TlJson json;
  gboolean is_all; /* they reach the file's end */
  GError *error;
} Stream;

static guint64
get_offset (const Stream *self)
{
  return tl_source_get_offset (self->source) + (guint64) (self->json.next - self->start);
}

/* Drops what is before `keep`, and reads at least twice as much as is left. FALSE if there is no
 * more. */
static gboolean
extend (Stream *self, const char *keep)
{
  gsize wanted_bytes = 2 * (gsize) (self->json.end - keep) + 1, size_bytes = 0;
  const guint8 *bytes;

  if (self->is_all || self->error != NULL)
    return FALSE;

  tl_source_skip (self->source, (gsize) (keep - self->start));
  bytes = tl_source_peek (self->source, wanted_bytes, &size_bytes, &self->error);
  self->start = bytes != NULL ? (const char *) bytes : "";
  self->json = (TlJson){ self->start, self->start + size_bytes, FALSE };
  self->is_all = size_bytes < wanted_bytes;
  return TRUE;
}

static char
peek (Stream *self)
{
  while (tl_json_peek (&self->json) == '\0' && extend (self, self->json.next))
    continue;
  return tl_json_peek (&self->json);
}

static gboolean
accept (Stream *self, char character)
{
  return peek (self) == character && tl_json_accept (&self->json, character);
}

static TlJsonValue
read_value (Stream *self)
{
  for (;;)
    {
      const char *start = self->json.next;
      TlJsonValue value = tl_json_read_value (&self->json);

      if (!self->json.is_faulty || self->json.next < self->json.end || !extend (self, start))
        return value;
    }
}

static inline TlJsonValue *
find_field (TlChromeEvent *event, TlJsonValue key)
{
  if (key.length == 2)
    return tl_json_is (key, "ts")   ? &event->time
           : tl_json_is (key, "id") ? &event->id
           : tl_json_is (key, "bp") ? &event->binding_point
                                    : NULL;
  if (key.length == 3)
    return tl_json_is (key, "pid")   ? &event->process
           : tl_json_is (key, "tid") ? &event->thread
           : tl_json_is (key, "dur") ? &event->duration
           : tl_json_is (key, "cat") ? &event->category
           : tl_json_is (key, "id2") ? &event->id2
                                     : NULL;
  return tl_json_is (key, "name")       ? &event->name
         : tl_json_is (key, "args")     ? &event->arguments
         : tl_json_is (key, "bind_id")  ? &event->bind_id
         : tl_json_is (key, "flow_in")  ? &event->flow_in
         : tl_json_is (key, "flow_out") ? &event->flow_out
                                        : NULL;
}

static gboolean
parse_event (TlJson *json, TlChromeEvent *event)
{
  TlJsonValue key, value;

  *event = (TlChromeEvent){ .whole = { json->next, 0, '{' } };
  while (tl_json_next_member (json, &key, &value))
    {
      TlJsonValue *field = find_field (event, key);

      if (field != NULL)
        *field = value;
      else if (tl_json_is (key, "ph") && value.length > 0)
        event->phase = value.text[0];
    }

  event->whole.length = (gsize) (json->next - event->whole.text);
  return !json->is_faulty;
}

/* With "{" next. On failure the position is just after that. */
static gboolean
read_event (Stream *self, TlChromeEvent *event, gboolean *is_long)
{
  while (!parse_event (&self->json, event))
    {
      *is_long = self->json.next == self->json.end;
      if (!*is_long || event->whole.length > LONGEST_EVENT_BYTES
          || !extend (self, event->whole.text))
        {
          self->json = (TlJson){ event->whole.text + 1, self->json.end, FALSE };
          return FALSE;
        }
    }

  return TRUE;
}

/* Moves to what looks like the next event, and gives the last character before the end otherwise.
 */
static char
skip_to_event (Stream *self)
{
  char before[2] = { 0, 0 };

  for (char next; (next = peek (self)) != '\0'; self->json.next++)
    {
      if (next == '{' && before[0] == '}' && before[1] == ',')
        return next;
      before[0] = before[1];
      before[1] = next;
    }

  return before[1];
}

/* Returns whether the list ends as it should. `is_bare` lets it end after any event. */
static gboolean
read_list (Stream *self, gboolean is_bare, TlChromeFunc func, gpointer user_data, TlOddity *faults)
{
  guint n_long_faults = 0;

  for (;;)
    {
      TlChromeEvent event;
      guint64 offset_bytes;
      gboolean is_long = FALSE;
      char next;

      accept (self, ',');
      next = peek (self);
      offset_bytes = get_offset (self);
      if (next == '\0' || accept (self, ']'))
        return next == ']' || is_bare;

      if (next == '{' && read_event (self, &event, &is_long))
        {
          event.offset_bytes = offset_bytes;
          func (&event, user_data);
          continue;
        }

      n_long_faults += is_long != FALSE;
      next = skip_to_event (self);
      if (n_long_faults > MOST_LONG_FAULTS
          || (peek (self) == '\0' && (is_long || (next != '}' && next != ']'))))
        return FALSE;

      tl_oddity_note (faults, offset_bytes);
      if (peek (self) == '\0')
        return TRUE;
    }
}

static gboolean
read_object (Stream *self,
             TlChromeFunc func,
             gpointer user_data,
             TlOddity *faults,
             gboolean *has_list)
{
  do
    {
      gboolean is_list;

      if (peek (self) != '"')
        break;

      is_list = tl_json_is (read_value (self), "traceEvents");
      if (!accept (self, ':'))
        return FALSE;

      if (is_list && accept (self, '['))
        {
          *has_list = TRUE;
          if (!read_list (self, FALSE, func, user_data, faults))
            return FALSE;
          if (faults->count > 0)
            return TRUE;
        }
      else if (peek (self) == '\0' || read_value (self).text == NULL)
        {
          return FALSE;
        }
    }
  while (accept (self, ','));

  return accept (self, '}');
}

gboolean
tl_chrome_read_events (TlSource *source,
                       TlChromeFunc func,
                       gpointer user_data,
                       TlBuilder *builder,
                       GError **error)
{
  static const char nothing[] = "";
  Stream self = { source, nothing, { nothing, nothing, FALSE }, FALSE, NULL };
  TlOddity faults = { 0 };
  gboolean has_list, is_whole;

  for (const char *mark = "\xEF\xBB\xBF"; *mark != '\0'; mark++)
    accept (&self, *mark);

  has_list = accept (&self, '[');
  is_whole = has_list
                 ? read_list (&self, TRUE, func, user_data, &faults)
                 : accept (&self, '{') && read_object (&self, func, user_data, &faults, &has_list);
  if (self.error != NULL)
    {
      g_propagate_error (error, self.error);
      return FALSE;
    }

  if (!has_list)
    return tl_source_fail (
        source, error, TL_ERROR_NOT_A_TRACE,
        _ ("This JSON has no list of trace events, or is cut off or malformed before it"));
  if (!is_whole)
    tl_report_cut (builder, source, get_offset (&self), _ ("The JSON is cut off"));
  tl_oddity_report (&faults, builder, tl_source_get_name (source),
                    _ ("An event that is not valid JSON was skipped"));
  tl_source_report_damage (source, builder);
  return tl_builder_check (builder, error);
}

gboolean
tl_chrome_sniff (const guint8 *bytes, gsize size_bytes)
{
  gsize mark_bytes = size_bytes >= 3 && bytes[0] == 0xEF ? 3 : 0;
  TlJson json = { (const char *) bytes + mark_bytes, (const char *) bytes + size_bytes, FALSE };
  TlChromeEvent event;

  if (tl_json_peek (&json) == '{')
    return g_strstr_len (json.next, json.end - json.next, "\"traceEvents\"") != NULL;
  if (!tl_json_accept (&json, '['))
    return FALSE;

  /* Some writers start with an empty object. */
  while (tl_json_peek (&json) == '{' && parse_event (&json, &event) && event.whole.length <= 4)
    tl_json_accept (&json, ',');
  return json.next > (const char *) bytes
         && g_strstr_len ((const char *) bytes, json.next - (const char *) bytes, "\"ph\"") != NULL;
}
