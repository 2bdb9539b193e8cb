#include "tl-condition.h"

#include "tl-units.h"

#include <glib/gi18n-lib.h>

static void
clear_condition (gpointer data)
{
  TlCondition *self = data;

  g_free ((char *) self->text);
  g_clear_pointer (&self->groups, g_bytes_unref);
}

static char *
describe_times (gint64 begin_ns, gint64 end_ns)
{
  gboolean is_closed = end_ns != TL_NO_END && end_ns - begin_ns > 1;
  gint64 scale_ns = is_closed ? end_ns : begin_ns;
  gint64 step_ns = is_closed ? (end_ns - begin_ns) / 100 : begin_ns / 100;
  TlNumber begin = tl_format_time (begin_ns, step_ns, scale_ns),
           end = tl_format_time (end_ns, step_ns, scale_ns);

  if (end_ns == TL_NO_END)
    return g_strdup_printf (_ ("from %s on"), begin.text);
  if (!is_closed)
    return g_strdup_printf (_ ("at %s"), begin.text);
  if (begin_ns <= 0)
    return g_strdup_printf (_ ("before %s"), end.text);
  return g_strdup_printf (_ ("between %s and %s"), begin.text, end.text);
}

static char *
describe_amounts (const TlCondition *self)
{
  TlUnit unit = self->kind == TL_IF_SIZE ? TL_UNIT_BYTES : TL_UNIT_NANOSECONDS;
  TlNumber min = tl_format_value ((double) self->min, unit),
           end = tl_format_value ((double) self->end, unit);

  if (self->end == TL_NO_END)
    return g_strdup_printf (_ ("%s or more"), min.text);
  if (self->end - self->min == 1)
    return g_strdup (min.text);
  if (self->min == 0)
    return g_strdup_printf (_ ("less than %s"), end.text);
  return self->kind == TL_IF_SIZE ? tl_format_size_range (self->min, self->end)
                                  : g_strdup_printf ("%s – %s", min.text, end.text);
}

static char *
describe_pattern (const TlCondition *self)
{
  if (self->match == TL_MATCH_PART)
    return g_strdup_printf (_ ("with “%s” in its name"), self->text);
  if (self->match == TL_MATCH_REGEX)
    return g_strdup_printf (_ ("that matches /%s/"), self->text);
  return g_strdup_printf (_ ("named “%s”"), self->text);
}

static char *
describe_argument (const TlCondition *self)
{
  if (self->kind <= TL_IF_FREED)
    return describe_times (self->min, self->end);
  if (tl_condition_kind_has_range (self->kind))
    return describe_amounts (self);
  return tl_condition_kind_has_pattern (self->kind) ? describe_pattern (self)
                                                    : g_strdup (self->text);
}

TlCondition *
tl_condition_new (const TlCondition *fields)
{
  TlCondition *self = g_atomic_rc_box_new (TlCondition);

  *self = *fields;
  self->text = fields->text != NULL ? g_utf8_make_valid (fields->text, -1) : NULL;
  if (self->groups != NULL)
    g_bytes_ref (self->groups);
  return self;
}

TlCondition *
tl_condition_ref (TlCondition *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
tl_condition_unref (TlCondition *self)
{
  g_atomic_rc_box_release_full (self, clear_condition);
}

gboolean
tl_condition_equal (const TlCondition *self, const TlCondition *other)
{
  return self->kind == other->kind && self->is_negated == other->is_negated
         && self->min == other->min && self->end == other->end && self->match == other->match
         && self->split == other->split && g_strcmp0 (self->text, other->text) == 0
         && (self->kind != TL_IF_GROUP || g_bytes_equal (self->groups, other->groups));
}

char *
tl_condition_describe (const TlCondition *self)
{
  g_autofree char *what = describe_argument (self);
  gboolean no = self->is_negated;

  switch (self->kind)
    {
    case TL_IF_ALLOCATED:
      /* Translators: these clauses follow "Blocks". Here %s is like "between 1 s and 2 s". */
      return g_strdup_printf (no ? _ ("not allocated %s") : _ ("allocated %s"), what);
    case TL_IF_LIVE:
      return g_strdup_printf (no ? _ ("not live %s") : _ ("live %s"), what);
    case TL_IF_FREED:
      return g_strdup_printf (no ? _ ("not freed %s") : _ ("freed %s"), what);
    case TL_IF_SIZE:
      /* Translators: %s is a size, as in "Blocks of 1 KiB or more". */
      return g_strdup_printf (no ? _ ("not of %s") : _ ("of %s"), what);
    case TL_IF_LIFETIME:
      return g_strdup_printf (no ? _ ("that do not live %s") : _ ("that live %s"), what);
    case TL_IF_LIVE_AT_PEAK:
      return g_strdup (no ? _ ("not live at the peak") : _ ("live at the peak"));
    case TL_IF_LIVE_AT_END:
      return g_strdup (no ? _ ("freed before the end") : _ ("live at the end"));
    case TL_IF_PROMOTED:
      return g_strdup (no ? _ ("never promoted") : _ ("promoted"));
    case TL_IF_SPACE:
      /* Translators: here and below %s is like "named “main”". */
      return g_strdup_printf (no ? _ ("not in a space %s") : _ ("in a space %s"), what);
    case TL_IF_FUNCTION:
      return g_strdup_printf (no ? _ ("outside any function %s") : _ ("inside a function %s"),
                              what);
    case TL_IF_FILE:
      return g_strdup_printf (no ? _ ("outside any file %s") : _ ("inside a file %s"), what);
    case TL_IF_SITE:
      return g_strdup_printf (no ? _ ("not from a function %s") : _ ("from a function %s"), what);
    case TL_IF_HIDDEN:
      return g_strdup_printf (_ ("charged to the caller of any function %s"), what);
    default:
      if (self->split == TL_SPLIT_SPACE)
        /* Translators: %s names a memory space. */
        return g_strdup_printf (no ? _ ("not in %s") : _ ("in %s"), what);
      /* Translators: %s names the code that allocated them. */
      return g_strdup_printf (no ? _ ("not from %s") : _ ("from %s"), what);
    }
}

char *
tl_conditions_describe (const GPtrArray *conditions)
{
  g_autofree char *list = NULL;

  for (guint i = 0; i < conditions->len; i++)
    {
      g_autofree char *clause = tl_condition_describe (g_ptr_array_index (conditions, i));
      g_autofree char *before = list;

      if (i == 0)
        list = g_steal_pointer (&clause);
      else
        list = g_strdup_printf (i + 1 < conditions->len ? _ ("%s, %s") : _ ("%s and %s"), before,
                                clause);
    }

  return list != NULL ? g_strdup_printf (_ ("Blocks %s"), list) : g_strdup (_ ("All blocks"));
}
