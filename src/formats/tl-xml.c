#include "tl-xml.h"

#include "tl-format.h"

#include <expat.h>
#include <glib/gi18n-lib.h>

static void
report_fault (XML_Parser parser, TlSource *source, TlBuilder *builder, gboolean is_at_end)
{
  g_autofree char *message =
      is_at_end
          ? g_strdup (_ ("The XML is cut off"))
          : g_strdup_printf (_ ("The XML is malformed in line %lu (%s), and the rest was not read"),
                             (unsigned long) XML_GetCurrentLineNumber (parser),
                             XML_ErrorString (XML_GetErrorCode (parser)));

  tl_report_cut (builder, source, (guint64) MAX (XML_GetCurrentByteIndex (parser), 0), message);
}

static gboolean
feed (XML_Parser parser, TlSource *source, TlBuilder *builder, GError **error)
{
  gsize size_bytes;

  do
    {
      const guint8 *bytes = tl_source_peek (source, 1, &size_bytes, error);

      if (bytes == NULL || !tl_builder_check (builder, error))
        return FALSE;

      size_bytes = MIN (size_bytes, G_MAXINT / 2);
      if (XML_Parse (parser, (const char *) bytes, (int) size_bytes, size_bytes == 0)
          != XML_STATUS_OK)
        {
          if (XML_GetErrorCode (parser) == XML_ERROR_NO_MEMORY)
            return tl_error_no_memory (error);
          report_fault (parser, source, builder, size_bytes == 0);
          break;
        }

      tl_source_skip (source, size_bytes);
    }
  while (size_bytes > 0);

  tl_source_report_damage (source, builder);
  return TRUE;
}

gboolean
tl_xml_read (TlSource *source,
             const TlXmlHandlers *handlers,
             gpointer user_data,
             TlBuilder *builder,
             GError **error)
{
  XML_Parser parser = XML_ParserCreate (NULL);
  gboolean succeeded;

  if (parser == NULL)
    return tl_error_no_memory (error);

  XML_SetUserData (parser, user_data);
  XML_SetElementHandler (parser, handlers->start, handlers->end);
  succeeded = feed (parser, source, builder, error);
  XML_ParserFree (parser);
  return succeeded;
}

const char *
tl_xml_get (const char **attributes, const char *name)
{
  for (; attributes[0] != NULL; attributes += 2)
    if (g_str_equal (attributes[0], name))
      return attributes[1];
  return NULL;
}

guint32
tl_xml_get_number (const char **attributes, const char *name, guint32 fallback)
{
  const char *text = tl_xml_get (attributes, name);
  guint64 number =
      text != NULL && g_ascii_isdigit (*text) ? g_ascii_strtoull (text, NULL, 10) : G_MAXUINT64;

  return number < G_MAXUINT32 ? (guint32) number : fallback;
}
