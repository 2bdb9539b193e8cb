#pragma once

#include <glib.h>
#include <string.h>

/* Steps through JSON in memory without copying it. Strings may hold any bytes. */
typedef struct
{
  const char *next;
  const char *end;
  gboolean is_faulty; /* with `next` at `end`, the text merely ended */
} TlJson;

/* A value as it is written; of a string, what is between the quotes. `text` is NULL for none. */
typedef struct
{
  const char *text;
  gsize length;
  char kind; /* its first character */
} TlJsonValue;

static inline TlJson
tl_json_open (TlJsonValue value)
{
  return (TlJson){ value.text, value.text != NULL ? value.text + value.length : NULL, FALSE };
}

/* The next character that is not white space, or NUL at the end. */
static inline char
tl_json_peek (TlJson *self)
{
  while (self->next < self->end && (guchar) *self->next <= ' ')
    self->next++;
  return (char) (self->next < self->end ? *self->next : '\0');
}

static inline gboolean
tl_json_accept (TlJson *self, char character)
{
  if (tl_json_peek (self) != character)
    return FALSE;

  self->next++;
  return TRUE;
}

static inline gboolean
tl_json_is (TlJsonValue value, const char *text)
{
  return value.length == strlen (text) && value.text != NULL
         && memcmp (value.text, text, value.length) == 0;
}

/* An object or array is only checked for its brackets. */
TlJsonValue tl_json_read_value (TlJson *self);

/* Call these with the opening bracket next, and then until they return FALSE. */
gboolean tl_json_next_member (TlJson *self, TlJsonValue *key, TlJsonValue *value);
gboolean tl_json_next_element (TlJson *self, TlJsonValue *value);

/* An object's member, or none. */
TlJsonValue tl_json_get (TlJsonValue object, const char *key);

/* A string without its escapes, and any other value as it is written; "" for none. */
char *tl_json_dup_text (TlJsonValue value);

/* These take quoted numbers too. The first gives NaN for what is no number; the second reads
 * microseconds from the digits, since a double would lose nanoseconds. */
double tl_json_get_number (TlJsonValue value);
gboolean tl_json_get_nanoseconds (TlJsonValue value, gint64 *time_ns);
