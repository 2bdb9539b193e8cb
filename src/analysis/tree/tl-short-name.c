#include "tl-short-name.h"

#include <string.h>

#define ELLIPSIS "…"
#define ANONYMOUS "(anonymous namespace)"

/* The length of what starts here and has brackets or spaces that are not structure, or 0. */
static gsize
measure_word (const char *name, const char *at)
{
  gsize length = strlen ("operator");

  if (g_str_has_prefix (at, ANONYMOUS))
    return strlen (ANONYMOUS);
  if (strncmp (at, "operator", length) != 0
      || (at > name && (g_ascii_isalnum (at[-1]) || at[-1] == '_')))
    return 0;
  if (strncmp (at + length, "()", 2) == 0 || strncmp (at + length, "[]", 2) == 0)
    return length + 2;

  /* A space follows in "operator new" and in "operator<< <char>". */
  length += strspn (at + length, "<>=!+-*/%&|^~,");
  return length + (at[length] == ' ');
}

/* Replaces what is between the outermost brackets of a kind. NULL if they are not balanced. */
static char *
empty_brackets (const char *name, char opening, char closing)
{
  GString *text = g_string_new (NULL);
  guint depth = 0;

  for (const char *at = name; *at != '\0';)
    {
      gsize length = measure_word (name, at);
      gboolean closes = length == 0 && *at == closing && depth > 0;

      depth -= closes;
      if (depth == 0)
        g_string_append_len (text, at, (gssize) MAX (length, 1));
      if (length == 0 && *at == opening && depth++ == 0 && at[1] != closing)
        g_string_append (text, ELLIPSIS);
      at += MAX (length, 1);
    }

  return g_string_free (text, depth > 0);
}

/* The first `separator` that is outside all brackets and before the parameters, or NULL. */
static const char *
find_outside (const char *name, const char *separator)
{
  guint depth = 0;

  for (const char *at = name; *at != '\0';)
    {
      gsize length = measure_word (name, at);

      if (length == 0 && depth == 0 && strncmp (at, separator, strlen (separator)) == 0)
        return at;
      if (length == 0 && depth == 0 && *at == '(' && *separator == ' ')
        break;

      if (length == 0 && strchr ("<({[", *at) != NULL)
        depth++;
      else if (length == 0 && depth > 0 && strchr (">)}]", *at) != NULL)
        depth--;
      at += MAX (length, 1);
    }

  return NULL;
}

char *
tl_shorten_name (const char *name, guint most_characters)
{
  g_autofree char *text = g_strdup (name);
  gboolean is_cut = FALSE;
  const char *start, *next;
  glong length;

  /* Other languages' names, and remarks such as "<unknown procedure>", are not taken apart. */
  if (strstr (name, "::") == NULL && (*name == '<' || !g_str_has_suffix (name, ")")))
    return g_steal_pointer (&text);

  for (const char *pair = "()<>"; *pair != '\0'; pair += 2)
    {
      char *shorter = g_utf8_strlen (text, -1) > most_characters
                          ? empty_brackets (text, pair[0], pair[1])
                          : NULL;

      if (shorter != NULL)
        {
          g_free (text);
          text = shorter;
        }
    }

  start = text;
  length = g_utf8_strlen (text, -1);
  while (length > most_characters && (next = find_outside (start, " ")) != NULL
         && g_ascii_isalpha (next[1]) && find_outside (next + 1, "(") != NULL)
    {
      length -= g_utf8_strlen (start, next + 1 - start);
      start = next + 1;
    }

  while (length + is_cut > most_characters && (next = find_outside (start, "::")) != NULL
         && find_outside (next + 2, "::") != NULL)
    {
      length -= g_utf8_strlen (start, next + 2 - start);
      start = next + 2;
      is_cut = TRUE;
    }

  return g_strconcat (is_cut ? ELLIPSIS : "", start, NULL);
}
