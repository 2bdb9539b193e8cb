#include "tl-pattern.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define ARROW " => "
#define GAP "*"

typedef struct
{
  char *text; /* case-folded if a part is to match */
  GRegex *regex;
  guint64 first_line;
  guint64 last_line;
} Step;

struct _TlPattern
{
  TlConditionKind kind;
  TlMatch match;
  Step steps[TL_MOST_STEPS];
  guint n_steps;
  guint8 gaps;
};

static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, message);
  return FALSE;
}

/* Cuts the lines off the end of `text`, if it has some. */
static void
take_lines (Step *step, char *text)
{
  char *colon = strrchr (text, ':'), *end;
  guint64 first, last;

  if (colon == NULL || !g_ascii_isdigit (colon[1]))
    return;

  first = last = g_ascii_strtoull (colon + 1, &end, 10);
  if (*end == '-' && g_ascii_isdigit (end[1]))
    last = g_ascii_strtoull (end + 1, &end, 10);
  if (*end != '\0')
    return;

  step->first_line = MIN (first, last);
  step->last_line = MAX (first, last);
  *colon = '\0';
}

static gboolean
add_step (TlPattern *self, char *text, GError **error)
{
  g_autoptr (GError) problem = NULL;
  Step *step;

  if (self->n_steps == TL_MOST_STEPS)
    return refuse (error, _ ("A chain can have at most 8 names"));

  step = &self->steps[self->n_steps++];
  step->last_line = G_MAXUINT64;
  if (self->kind != TL_IF_SPACE)
    take_lines (step, text);
  if (*text == '\0')
    return refuse (error, _ ("A name is missing"));

  step->text = self->match == TL_MATCH_PART ? g_utf8_casefold (text, -1) : g_strdup (text);
  if (self->match == TL_MATCH_REGEX)
    step->regex = g_regex_new (text, 0, 0, &problem);
  return problem == NULL || refuse (error, problem->message);
}

static gboolean
is_whole_name (const TlPattern *self, const Step *step, const char *name)
{
  gboolean is_path = self->kind == TL_IF_FILE || self->kind == TL_IF_SPACE;

  return g_str_equal (name, step->text)
         || (is_path && g_str_has_suffix (name, step->text)
             && name[strlen (name) - strlen (step->text) - 1] == '/');
}

TlPattern *
tl_pattern_new (const TlCondition *condition, GError **error)
{
  g_autoptr (TlPattern) self = g_new0 (TlPattern, 1);
  gboolean is_of_stack = condition->kind == TL_IF_FUNCTION || condition->kind == TL_IF_FILE;
  g_auto (GStrv) parts = g_strsplit (condition->text, ARROW, is_of_stack ? -1 : 1);

  self->kind = condition->kind;
  self->match = condition->match;
  for (char **part = parts; *part != NULL; part++)
    if (is_of_stack && g_str_equal (g_strstrip (*part), GAP))
      self->gaps |= tl_pattern_get_last (self);
    else if (!add_step (self, *part, error))
      return NULL;

  if (self->n_steps == 0)
    {
      refuse (error, _ ("A name is missing"));
      return NULL;
    }

  self->gaps |= tl_pattern_get_last (self);
  return g_steal_pointer (&self);
}

void
tl_pattern_free (TlPattern *self)
{
  for (guint i = 0; i < self->n_steps; i++)
    {
      g_free (self->steps[i].text);
      g_clear_pointer (&self->steps[i].regex, g_regex_unref);
    }
  g_free (self);
}

gboolean
tl_pattern_check (const TlCondition *condition, GError **error)
{
  g_autoptr (TlPattern) pattern = tl_pattern_new (condition, error);

  return pattern != NULL;
}

guint8
tl_pattern_get_last (const TlPattern *self)
{
  return (guint8) ((1U << self->n_steps) >> 1);
}

guint8
tl_pattern_get_gaps (const TlPattern *self)
{
  return self->gaps;
}

guint8
tl_pattern_match_name (const TlPattern *self, const char *name)
{
  g_autofree char *folded = NULL;
  guint8 steps = 0;

  if (name != NULL && self->match == TL_MATCH_PART)
    folded = g_str_is_ascii (name) ? g_ascii_strdown (name, -1) : g_utf8_casefold (name, -1);

  for (guint i = 0; i < self->n_steps && name != NULL; i++)
    {
      const Step *step = &self->steps[i];

      if (folded != NULL        ? strstr (folded, step->text) != NULL
          : step->regex != NULL ? g_regex_match (step->regex, name, 0, NULL)
                                : is_whole_name (self, step, name))
        steps |= 1U << i;
    }

  return steps;
}

guint8 *
tl_pattern_match_frames (const TlPattern *self, TlTrace *trace)
{
  const TlSymbols *symbols = tl_trace_get_symbols (trace);
  const TlFrame *frames = tl_symbols_get_frames (symbols);
  g_autofree guint8 *of_function = g_new0 (guint8, tl_symbols_get_n_functions (symbols));
  guint8 *of_frame = g_new0 (guint8, tl_symbols_get_n_frames (symbols));

  for (guint32 id = TL_ROOT + 1; id < tl_symbols_get_n_functions (symbols); id++)
    {
      const TlFunction *function = tl_trace_get_function (trace, id);

      of_function[id] =
          tl_pattern_match_name (self, self->kind == TL_IF_FILE ? function->file : function->label);
      if (self->kind != TL_IF_FILE && self->match == TL_MATCH_WHOLE)
        of_function[id] |= tl_pattern_match_name (self, function->name);
    }

  for (guint32 id = TL_ROOT + 1; id < tl_symbols_get_n_frames (symbols); id++)
    for (guint i = 0; i < self->n_steps; i++)
      if (frames[id].line >= self->steps[i].first_line
          && frames[id].line <= self->steps[i].last_line)
        of_frame[id] |= of_function[frames[id].function] & 1U << i;

  return of_frame;
}
