/* Conditions from what people type, and back. */

#include "tl-condition.h"
#include "tl-pattern.h"
#include "tl-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#define NEGATION "not-"
#define RANGE_MARK ".."
#define OPERATORS ":=~" /* in the order of TlMatch */

static const char *const names[] = {
  [TL_IF_ALLOCATED] = "allocated",
  [TL_IF_LIVE] = "live",
  [TL_IF_FREED] = "freed",
  [TL_IF_SIZE] = "size",
  [TL_IF_LIFETIME] = "lifetime",
  [TL_IF_LIVE_AT_PEAK] = "live-at-peak",
  [TL_IF_LIVE_AT_END] = "live-at-end",
  [TL_IF_PROMOTED] = "promoted",
  [TL_IF_SPACE] = "space",
  [TL_IF_FUNCTION] = "function",
  [TL_IF_FILE] = "file",
  [TL_IF_SITE] = "site",
  [TL_IF_HIDDEN] = "hide",
  NULL,
};

static gboolean refuse (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

static gboolean
refuse (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
  va_end (arguments);
  return FALSE;
}

/* K and KiB are 1,024 bytes, and kB is 1,000. */
static gboolean
parse_size (const char *text, gint64 *size_bytes)
{
  static const char prefixes[] = "kmgt";
  char *unit;
  double value = g_ascii_strtod (text, &unit);
  const char *prefix;

  if (unit == text || !(value >= 0))
    return FALSE;

  unit += strspn (unit, " ");
  prefix = *unit != '\0' ? strchr (prefixes, g_ascii_tolower (*unit)) : NULL;
  if (prefix != NULL)
    {
      unit++;
      value *= pow (g_ascii_tolower (*unit) == 'b' ? 1000 : 1024, (double) (prefix - prefixes + 1));
      unit += g_ascii_strcasecmp (unit, "ib") == 0;
    }

  *size_bytes = (gint64) ceil (MIN (value, (double) TL_TIME_MAX));
  return *unit == '\0' || g_ascii_strcasecmp (unit, "b") == 0;
}

/* Leaves the value as it is if there is no text. */
static gboolean
read_bound (TlConditionKind kind, const char *text, gint64 *value, GError **error)
{
  g_autofree char *plain = g_strstrip (g_strdup (text));

  if (*plain == '\0')
    return TRUE;
  if (kind == TL_IF_SIZE)
    return parse_size (plain, value)
           || refuse (error, _ ("“%s” is not a size such as 64, 1.5 KiB or 2 MiB"), plain);
  return tl_parse_duration (plain, value)
         || refuse (error, _ ("“%s” is not a time such as 1.5 s, 200 ms or 30 us"), plain);
}

static gboolean
parse_argument (TlCondition *fields, const char *text, GError **error)
{
  const char *name = names[fields->kind];

  if (tl_condition_kind_has_range (fields->kind))
    {
      g_auto (GStrv) sides = *text == '=' ? g_strsplit (text + 1, RANGE_MARK, 2) : NULL;

      if (sides == NULL || sides[0] == NULL)
        return refuse (error, "Write %s=FROM..TO, where one side may be left out", name);
      return tl_condition_read_range (fields, sides[0], sides[sides[1] != NULL], error);
    }

  if (!tl_condition_kind_has_pattern (fields->kind))
    return *text == '\0' || refuse (error, "%s takes no value", name);
  if (*text == '\0')
    return refuse (error, "Write %s=NAME, %s:PART or %s~REGEX", name, name, name);

  fields->match = (TlMatch) (strchr (OPERATORS, *text) - OPERATORS);
  fields->text = text + 1;
  return tl_pattern_check (fields, error);
}

gboolean
tl_condition_read_range (TlCondition *fields, const char *min, const char *end, GError **error)
{
  fields->min = 0;
  fields->end = TL_NO_END;
  if (!read_bound (fields->kind, min, &fields->min, error)
      || !read_bound (fields->kind, end, &fields->end, error))
    return FALSE;

  if (*min == '\0' && *end == '\0')
    return refuse (error, _ ("The range needs a start or an end"));

  fields->end += *min != '\0' && fields->end == fields->min;
  return fields->end > fields->min || refuse (error, _ ("The range ends before it starts"));
}

TlCondition *
tl_condition_parse (const char *text, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  TlCondition fields = { .is_negated = g_str_has_prefix (valid, NEGATION) };
  const char *start = valid + (fields.is_negated ? strlen (NEGATION) : 0);
  g_autofree char *name = g_strndup (start, strcspn (start, OPERATORS));

  while (names[fields.kind] != NULL && !g_str_equal (names[fields.kind], name))
    fields.kind++;

  if (names[fields.kind] == NULL)
    {
      g_autofree char *list = g_strjoinv (", ", (char **) names);

      refuse (error, "There is no such condition; there are %s", list);
      return NULL;
    }

  if (fields.kind == TL_IF_HIDDEN && fields.is_negated)
    {
      refuse (error, "hide has no opposite");
      return NULL;
    }

  return parse_argument (&fields, start + strlen (name), error) ? tl_condition_new (&fields) : NULL;
}

char *
tl_condition_to_string (const TlCondition *self)
{
  GString *text = g_string_new (self->is_negated ? NEGATION : "");
  const char *unit = self->kind == TL_IF_SIZE ? "" : "ns";

  g_string_append (text, names[self->kind]);
  if (tl_condition_kind_has_pattern (self->kind))
    g_string_append_printf (text, "%c%s", OPERATORS[self->match], self->text);
  if (tl_condition_kind_has_range (self->kind))
    g_string_append_printf (text, "=%" G_GINT64_FORMAT "%s" RANGE_MARK, self->min, unit);
  if (tl_condition_kind_has_range (self->kind) && self->end != TL_NO_END)
    g_string_append_printf (text, "%" G_GINT64_FORMAT "%s", self->end, unit);
  return g_string_free (text, FALSE);
}
