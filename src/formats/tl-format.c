#include "tl-format.h"

TlSource *
tl_load_open (TlLoad *self, const char *path, GError **error)
{
  return tl_source_open (path, self->progress, self->cancellable, error);
}

void
tl_load_print (TlLoad *self, const char *format, ...)
{
  g_autofree char *line = NULL;
  va_list arguments;

  va_start (arguments, format);
  line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  self->line_func (line, self->line_data);
}

void
tl_oddity_report (const TlOddity *self, TlBuilder *builder, const char *file, const char *message)
{
  if (self->count > 0)
    tl_builder_add_warning (builder,
                            &(TlWarning){ file, message, self->first_offset_bytes, self->count });
}

void
tl_report_cut (TlBuilder *builder,
               const TlSource *source,
               guint64 offset_bytes,
               const char *message)
{
  tl_builder_warn (builder, tl_source_get_name (source), offset_bytes, message);
  tl_builder_mark_incomplete (builder);
}
