#include "tl-output.h"

#include <math.h>
#include <string.h>

void
tl_write_text (FILE *stream, const char *text)
{
  while (*text != '\0')
    {
      gsize n_plain = 0;
      gunichar character;

      while (g_ascii_isprint (text[n_plain]))
        n_plain++;
      fwrite (text, 1, n_plain, stream);
      text += n_plain;
      if (*text == '\0')
        break;

      character = g_utf8_get_char_validated (text, -1);
      if (g_unichar_validate (character) && !g_unichar_iscntrl (character))
        {
          fwrite (text, 1, (gsize) (g_utf8_next_char (text) - text), stream);
          text = g_utf8_next_char (text);
        }
      else
        {
          fprintf (stream, "\\x%02x", (guchar) *text++);
        }
    }
}

void
tl_write_json_string (FILE *stream, const char *text)
{
  g_autofree char *repaired =
      g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);

  fputc ('"', stream);
  for (const char *next = repaired != NULL ? repaired : text; *next != '\0';
       next = g_utf8_next_char (next))
    {
      gunichar character = g_utf8_get_char (next);

      if (character == '"' || character == '\\')
        fprintf (stream, "\\%c", *next);
      else if (g_ascii_isprint (*next))
        fputc (*next, stream);
      else if (g_unichar_iscntrl (character))
        fprintf (stream, "\\u%04x", character);
      else
        fwrite (next, 1, (gsize) (g_utf8_next_char (next) - next), stream);
    }
  fputc ('"', stream);
}

void
tl_write_csv_string (FILE *stream, const char *text)
{
  g_auto (GStrv) pieces = g_strsplit (text, "\"", -1);
  char first = text[strspn (text, " ")];

  fputc ('"', stream);
  if (first != '\0' && strchr ("=+-@", first) != NULL)
    fputc ('\'', stream);

  for (guint i = 0; pieces[i] != NULL; i++)
    {
      fputs (i > 0 ? "\"\"" : "", stream);
      tl_write_text (stream, pieces[i]);
    }
  fputc ('"', stream);
}

void
tl_write_number (FILE *stream, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (fabs (value) < 9e18 && value == floor (value))
    fprintf (stream, "%lld", (long long) value);
  else
    fputs (isfinite (value) ? g_ascii_formatd (text, sizeof text, "%.15g", value) : "null", stream);
}

void
tl_write_cell (FILE *stream, const char *text, int width)
{
  fprintf (stream, "%*s", MAX (0, width - (int) g_utf8_strlen (text, -1)), "");
  tl_write_text (stream, text);
}
