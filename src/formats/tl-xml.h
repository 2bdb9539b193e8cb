#pragma once

#include "tl-source.h"

/* `attributes` is name, value, name, value..., ending with NULL. */
typedef struct
{
  void (*start) (gpointer user_data, const char *element, const char **attributes);
  void (*end) (gpointer user_data, const char *element);
} TlXmlHandlers;

/* Streams a file's elements; nothing outside the file is ever read. XML that is cut or malformed
 * ends there, with a warning. Fails only if reading does, or if the builder runs out of memory. */
gboolean tl_xml_read (TlSource *source,
                      const TlXmlHandlers *handlers,
                      gpointer user_data,
                      TlBuilder *builder,
                      GError **error);

/* An attribute's value, or NULL. */
const char *tl_xml_get (const char **attributes, const char *name);

/* The decimal number that an attribute starts with, or `fallback`. */
guint32 tl_xml_get_number (const char **attributes, const char *name, guint32 fallback);
