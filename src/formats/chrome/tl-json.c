#include "tl-json.h"

#include "tl-time.h"

#include <math.h>

static TlJsonValue
fail (TlJson *self, gboolean has_ended)
{
  self->is_faulty = TRUE;
  if (has_ended)
    self->next = self->end;
  return (TlJsonValue){ 0 };
}

/* Returns the closing quote of the string whose text starts here, or NULL. */
static inline const char *
find_quote (const char *text, const char *end)
{
  for (const char *quote = text; (quote = memchr (quote, '"', (gsize) (end - quote))) != NULL;
       quote++)
    {
      const char *escapes = quote;

      while (escapes > text && escapes[-1] == '\\')
        escapes--;
      if ((quote - escapes) % 2 == 0)
        return quote;
    }

  return NULL;
}

static const char *
find_closing_bracket (const char *next, const char *end)
{
  for (gsize depth = 0; next < end; next++)
    if (*next == '"' && (next = find_quote (next + 1, end)) == NULL)
      break;
    else if (*next == '{' || *next == '[')
      depth++;
    else if ((*next == '}' || *next == ']') && --depth == 0)
      return next;
  return NULL;
}

static inline TlJsonValue
read_value (TlJson *self)
{
  char kind = tl_json_peek (self);
  const char *start = self->next, *last = start;

  if (kind == '"' || kind == '{' || kind == '[')
    {
      last =
          kind == '"' ? find_quote (start + 1, self->end) : find_closing_bracket (start, self->end);
      if (last == NULL)
        return fail (self, TRUE);

      self->next = last + 1;
      return kind == '"' ? (TlJsonValue){ start + 1, (gsize) (last - start - 1), kind }
                         : (TlJsonValue){ start, (gsize) (last - start + 1), kind };
    }

  while (last < self->end && (guchar) *last > '"' && *last != ',' && (*last | 0x20) != '}')
    last++;
  if (last == start || last == self->end)
    return fail (self, last == self->end);

  self->next = last;
  return (TlJsonValue){ start, (gsize) (last - start), kind };
}

TlJsonValue
tl_json_read_value (TlJson *self)
{
  return read_value (self);
}

static inline gboolean
has_more (TlJson *self, char opening, char closing)
{
  if (self->is_faulty || tl_json_accept (self, closing))
    return FALSE;
  if (tl_json_accept (self, ',') || tl_json_accept (self, opening))
    return !tl_json_accept (self, closing);

  fail (self, FALSE);
  return FALSE;
}

gboolean
tl_json_next_member (TlJson *self, TlJsonValue *key, TlJsonValue *value)
{
  if (!has_more (self, '{', '}'))
    return FALSE;

  *key = tl_json_peek (self) == '"' ? read_value (self) : fail (self, FALSE);
  *value = !self->is_faulty && tl_json_accept (self, ':') ? read_value (self) : fail (self, FALSE);
  return !self->is_faulty;
}

gboolean
tl_json_next_element (TlJson *self, TlJsonValue *value)
{
  if (!has_more (self, '[', ']'))
    return FALSE;

  *value = read_value (self);
  return !self->is_faulty;
}

TlJsonValue
tl_json_get (TlJsonValue object, const char *wanted)
{
  TlJson json = tl_json_open (object);
  TlJsonValue key, value;

  while (object.kind == '{' && tl_json_next_member (&json, &key, &value))
    if (tl_json_is (key, wanted))
      return value;
  return (TlJsonValue){ 0 };
}

/* The code of the \uXXXX at `text`, or 0. */
static gunichar
read_code (const char *text, const char *end)
{
  gunichar code = 0;

  if (end - text < 6 || text[0] != '\\' || text[1] != 'u')
    return 0;

  for (guint i = 2; i < 6; i++)
    code = code << 4 | ((guint) g_ascii_xdigit_value (text[i]) & 0xF);
  return code;
}

char *
tl_json_dup_text (TlJsonValue value)
{
  static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
  GString *text = g_string_sized_new (value.length);
  TlJson json = tl_json_open (value);

  for (const char *next = json.next; next < json.end; next++)
    if (*next != '\\' || value.kind != '"' || next + 1 == json.end)
      {
        g_string_append_c (text, *next);
      }
    else if (next[1] == 'u' && json.end - next >= 6)
      {
        gunichar code = read_code (next, json.end), low = read_code (next + 6, json.end);
        gboolean is_pair = code >> 10 == 0x36 && low >> 10 == 0x37;

        g_string_append_unichar (text, is_pair ? 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF))
                                       : code != 0 && g_unichar_validate (code) ? code
                                                                                : 0xFFFD);
        next += is_pair ? 11 : 5;
      }
    else
      {
        next++;
        g_string_append_c (text, *next != '\0' && strchr (letters, *next) != NULL
                                     ? controls[strchr (letters, *next) - letters]
                                     : *next);
      }

  return g_string_free (text, FALSE);
}

double
tl_json_get_number (TlJsonValue value)
{
  char text[64], *end;
  double number;

  if (value.length == 0 || value.length >= sizeof text)
    return NAN;

  memcpy (text, value.text, value.length);
  text[value.length] = '\0';
  number = g_ascii_strtod (text, &end);
  return *end == '\0' && isfinite (number) ? number : NAN;
}

gboolean
tl_json_get_nanoseconds (TlJsonValue value, gint64 *time_ns)
{
  TlJson json = tl_json_open (value);
  gboolean is_negative = tl_json_accept (&json, '-'), is_fraction = FALSE;
  const char *next = json.next, *dropped = NULL;
  guint64 digits = 0;
  double exponent = 3;

  /* Nineteen digits are kept, as many as a time in range has. The next one rounds them. */
  for (; next < json.end && (g_ascii_isdigit (*next) || (*next == '.' && !is_fraction)); next++)
    if (*next == '.')
      is_fraction = TRUE;
    else if (digits < G_GUINT64_CONSTANT (1000000000000000000))
      digits = digits * 10 + (guint) (*next - '0'), exponent -= is_fraction;
    else
      exponent += !is_fraction, dropped = dropped != NULL ? dropped : next;

  if (next != json.end)
    exponent +=
        (*next | 0x20) == 'e'
            ? tl_json_get_number ((TlJsonValue){ next + 1, (gsize) (json.end - next - 1), '0' })
            : NAN;
  if (next == json.next || !(fabs (exponent) < 400))
    return FALSE;

  digits += exponent == 0 && dropped != NULL && *dropped >= '5';
  for (int i = (int) exponent; i < 0; i++)
    digits = (digits + (i == -1 ? 5 : 0)) / 10;
  for (int i = (int) exponent; i > 0; i--)
    digits = digits <= TL_TIME_MAX / 10 ? digits * 10 : G_MAXUINT64;

  *time_ns = (gint64) (is_negative ? 0 - digits : digits);
  return digits <= (guint64) (is_negative ? -TL_TIME_MIN : TL_TIME_MAX);
}
